import { findPartitionPoint } from "../../core/binary-search.ts";
import type { WindowPlan } from "../../engine/operators/windows.ts";
import { createEmptyRanges, mergeRanges } from "../../engine/ranges.ts";
import type { ScanPlan } from "../../engine/scan-plan.ts";
import { countObserved } from "../../engine/snapshot.ts";
import type { ScanState } from "./scan-state.ts";
export interface WindowRequest {
  readonly windows: WindowPlan;
  mergeResult(ranges: readonly Float64Array[]): void;
}

/** Gathers the parts of windows that segments find. They merge by minimum and maximum, so their order is irrelevant. */
export class WindowAccumulator {
  readonly #plan: ScanPlan;
  readonly #state: ScanState;
  readonly #starts: Float64Array;

  /** `starts` is the result of `plan.computeWindowStarts`. */
  constructor(plan: ScanPlan, state: ScanState, starts: Float64Array) {
    this.#plan = plan;
    this.#state = state;
    this.#starts = starts;
    while (state.ownRanges.length < plan.snapshotPositions.length) state.ownRanges.push(this.#createRanges());
  }

  #createRanges(): Float64Array {
    return createEmptyRanges(this.#plan.windowRuleCount * this.#plan.settings.tracks.count);
  }

  /** The last window after `first` whose starts pass `test`, or else `first`. Those that pass must come first. */
  #findLastWindow(first: number, test: (starts: Float64Array) => boolean): number {
    const ruleCount = this.#plan.windowRuleCount;
    const isPassing = (window: number): boolean =>
      test(this.#starts.subarray(window * ruleCount, (window + 1) * ruleCount));
    return findPartitionPoint(first + 1, this.#plan.snapshotPositions.length, isPassing) - 1;
  }

  /** The windows to find in `length` trials that follow `counts` and end by the snapshot at `snapshotIndex`. */
  createRequest(snapshotIndex: number, counts: Float64Array, length: number): WindowRequest {
    const { windowRuleCount: ruleCount, settings } = this.#plan;
    const { sharedRanges, ownRanges } = this.#state;
    const observed = countObserved(counts, ruleCount, settings.tracks.outcomes);
    // Windows that are open throughout have the same part here, so the last of them stands for all.
    const first = this.#findLastWindow(snapshotIndex, (starts) =>
      starts.every((start, rule) => start <= observed[rule]),
    );
    const last = this.#findLastWindow(first, (starts) =>
      starts.some((start, rule) => start <= observed[rule] + length),
    );
    return {
      windows: {
        gambles: settings.tracks.declaredPayoffs,
        ruleCount,
        starts: this.#starts.slice(first * ruleCount, (last + 1) * ruleCount),
        initialRanges: new Array(last - first + 1).fill(sharedRanges[snapshotIndex]),
      },
      mergeResult: (ranges) => {
        if (first === ownRanges.length - 1) mergeRanges(sharedRanges[snapshotIndex], ranges[0]);
        else {
          for (let window = snapshotIndex; window <= last; window++) {
            mergeRanges(ownRanges[window], ranges[Math.max(window - first, 0)]);
          }
        }
      },
    };
  }

  /** The ranges of each window, once every part has been merged. */
  collectWindows(): Float64Array[] {
    const { sharedRanges, ownRanges } = this.#state;
    const shared = this.#createRanges();
    return ownRanges.map((own, window) => mergeRanges(own.slice(), mergeRanges(shared, sharedRanges[window])));
  }
}
