// Ranges are tables indexed as [rule][track], of pairs (min, -max). An empty range is two infinities.
import type { Interval } from "../core/interval.ts";
import type { Outcomes } from "../core/outcomes.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import type { Arena } from "../wasm/arena.ts";
import { runWithArena } from "../wasm/arena-pool.ts";
import type { Counter } from "./counter.ts";

export function createEmptyRanges(pairCount: number): Float64Array {
  return new Float64Array(2 * pairCount).fill(Infinity);
}

/** The range at index `pair`, or null if it is empty. */
export function getRange(ranges: Float64Array, pair: number): Interval | null {
  return ranges[2 * pair] === Infinity ? null : { lower: ranges[2 * pair], upper: 0 - ranges[2 * pair + 1] };
}

/** Widens `target` to contain `ranges`, and returns it. */
export function mergeRanges(target: Float64Array, ranges: Float64Array): Float64Array {
  for (let index = 0; index < target.length; index++) if (ranges[index] < target[index]) target[index] = ranges[index];
  return target;
}

/** Returns the address of the kernels' `Tracks`: each outcome, and then `gambles`, whose payoffs are in [0, 1]. */
export function allocateTracks(arena: Arena, outcomes: Outcomes, gambles: readonly (readonly number[])[]): number {
  const { kernels } = arena;
  const tracks = arena.allocate(kernels.getTracksSize());
  const payoffs = arena.allocate(8 * outcomes.count * gambles.length);
  gambles.forEach((gamble, index) => {
    arena.viewDoubles(payoffs + 8 * outcomes.count * index, outcomes.count).set(gamble);
  });
  kernels.initializeTracks(tracks, outcomes.count, outcomes.symbolCount, payoffs, gambles.length);
  return tracks;
}

/** Widens `ranges` by the means of each of its rules that has observed at least `minCount` trials. */
export function sampleCounts(
  tracks: TrackedGambles,
  ranges: Float64Array,
  counts: Float64Array,
  minCount: number,
): void {
  runWithArena((arena) => {
    const ruleCount = ranges.length / (2 * tracks.count);
    const tracksAddress = allocateTracks(arena, tracks.outcomes, tracks.declaredPayoffs);
    const target = arena.allocateCopy(ranges);
    const totals = arena.allocateCopy(counts.subarray(0, ruleCount * tracks.outcomes.symbolCount));
    arena.kernels.sampleRanges(tracksAddress, target, totals, ruleCount, minCount);
    ranges.set(arena.viewDoubles(target, ranges.length));
  });
}

/** Samples the means at pauses of a counting pass. Under drift, they prune nearly all of the window pass's search. */
export class RangeSampler {
  readonly #counter: Counter;
  readonly #ruleCount: number;
  readonly #minCount: number;
  readonly #tracksAddress: number;
  readonly #address: number;
  readonly #length: number;

  /** No window of the first `ruleCount` rules starts after `minCount` observed trials. */
  constructor(counter: Counter, tracks: TrackedGambles, ruleCount: number, minCount: number) {
    const { arena } = counter.block;
    this.#tracksAddress = allocateTracks(arena, tracks.outcomes, tracks.declaredPayoffs);
    this.#counter = counter;
    this.#ruleCount = ruleCount;
    this.#minCount = minCount;
    this.#length = 2 * ruleCount * tracks.count;
    this.#address = arena.allocate(8 * this.#length);
    arena.viewDoubles(this.#address, this.#length).fill(Infinity);
  }

  /** Adds the current means, and returns a view of the ranges so far. */
  sampleMeans(): Float64Array {
    const { block, totalsAddress } = this.#counter;
    this.#counter.flushTotals();
    block.arena.kernels.sampleRanges(
      this.#tracksAddress,
      this.#address,
      totalsAddress,
      this.#ruleCount,
      this.#minCount,
    );
    return block.arena.viewDoubles(this.#address, this.#length);
  }
}
