import { screenHistogram } from "../../engine/operators/histogram.ts";
import { sampleCounts } from "../../engine/ranges.ts";
import { getWindowStart, type ScanPlan } from "../../engine/scan-plan.ts";
import { RNG_BLOCK_SIZE, roundUp } from "../../wasm/block.ts";
import type { ScanState } from "./scan-state.ts";
import type { Segment, SegmentResult } from "./segment.ts";

const MIN_WINDOW_SEGMENTS = 32;
/** The starting counts of all window segments together hold at most about this many numbers. */
const MAX_STORED_COUNTS = 2 ** 22;
/** Reading across a gap of this many trials costs less than starting another window segment. */
const MAX_BRIDGED_GAP = 2 ** 20;
/** Bounds the size of the reply to a long segment. */
const MAX_HISTOGRAM_ROWS = 1024;

/** Merges the counts of segments in order, and records the ranges of positions that the windows will need. */
export class CountPass {
  readonly #plan: ScanPlan;
  readonly #state: ScanState;
  readonly #keepsCarry: boolean;
  readonly #maxWindowSegmentLength: number;

  /** `keepsCarry` says that a segment cannot start from its position alone. */
  constructor(plan: ScanPlan, state: ScanState, keepsCarry: boolean, concurrency: number) {
    const segmentCount = Math.max(MIN_WINDOW_SEGMENTS, 4 * concurrency);
    this.#plan = plan;
    this.#state = state;
    this.#keepsCarry = keepsCarry;
    this.#maxWindowSegmentLength =
      plan.trialCount / Math.min(segmentCount, MAX_STORED_COUNTS / plan.windowLayout.counterCount);
  }

  /** The resolution of a segment's histogram. The frequency moves ever more slowly, so later steps can be longer. */
  getHistogramStep(from: number, to: number): number | undefined {
    if (this.#plan.windowRuleCount > 1) return undefined;
    return roundUp(Math.max(4 * Math.sqrt(from), 2 ** 14, (to - from) / MAX_HISTOGRAM_ROWS), RNG_BLOCK_SIZE);
  }

  mergeSegment(segment: Segment, result: SegmentResult): void {
    const state = this.#state;
    const { snapshotPositions, settings, maxWindowStart, needsCountPass } = this.#plan;
    const snapshotIndex = state.snapshotCounts.length;
    if (result.histogram) this.#screenSegment(segment, result.histogram);
    else if (needsCountPass) this.#addWindowSegment(segment.from, segment.to, state.totals);
    state.totals = segment.counts ? result.counts : result.counts.map((count, index) => count + state.totals[index]);
    state.position = segment.to;
    if (this.#keepsCarry) state.carry = result.carry;
    sampleCounts(settings.tracks, state.sharedRanges[snapshotIndex], state.totals, maxWindowStart);
    if (segment.to < snapshotPositions[snapshotIndex]) return;
    state.snapshotCounts.push(state.totals);
    if (snapshotIndex + 1 < snapshotPositions.length)
      state.sharedRanges.push(state.sharedRanges[snapshotIndex].slice());
  }

  #screenSegment({ from, to, histogramStep: step = 1 }: Segment, histogram: Float64Array): void {
    const { settings, snapshotPositions, maxWindowStart, needsCountPass } = this.#plan;
    const { symbolCount } = settings.tracks.outcomes;
    const snapshotIndex = this.#state.snapshotCounts.length;
    const totals = this.#state.totals.slice(0, symbolCount);
    const minWindowStart = needsCountPass ? 0 : getWindowStart(settings, snapshotPositions[snapshotIndex]);
    const ranges = this.#state.sharedRanges[snapshotIndex];
    const flags = screenHistogram(settings.tracks, ranges, totals, histogram, [minWindowStart, maxWindowStart]);
    if (this.#keepsCarry) {
      // The state is known only at the start of the segment.
      const rowCount = flags.findLastIndex(Boolean) + 1;
      if (rowCount > 0) this.#addWindowSegment(from, Math.min(from + rowCount * step, to), this.#state.totals);
      return;
    }
    for (let row = 0; row < flags.length; row++) {
      if (flags[row]) this.#addWindowSegment(from + row * step, Math.min(from + (row + 1) * step, to), totals);
      for (let symbol = 0; symbol < symbolCount; symbol++) totals[symbol] += histogram[row * symbolCount + symbol];
    }
  }

  #addWindowSegment(from: number, to: number, totals: Float64Array): void {
    const { windowSegments, snapshotCounts, carry } = this.#state;
    const last = windowSegments.at(-1);
    if (last && from - last.to <= MAX_BRIDGED_GAP && from - last.from < this.#maxWindowSegmentLength) last.to = to;
    else {
      const counts = totals.slice(0, this.#plan.windowLayout.counterCount);
      windowSegments.push({ from, to, snapshotIndex: snapshotCounts.length, counts, carry });
    }
  }
}
