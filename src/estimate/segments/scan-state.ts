import { createEmptyRanges } from "../../engine/ranges.ts";
import type { ScanPlan } from "../../engine/scan-plan.ts";
import type { CarryState } from "../../engine/scanner.ts";
/** A range of positions whose windows are still to be found. `from` advances as they are found. */
export interface WindowSegment {
  from: number;
  to: number;
  /** The index of the first snapshot after `from`. */
  snapshotIndex: number;
  /** The counts, before `from`, of the rules that have windows. */
  counts: Float64Array;
  carry?: CarryState;
}

/** Everything that a segmented scan has found. It does not depend on the number of threads. */
export interface ScanState {
  /** How far the count pass has come, with the counts and the carry state there. */
  position: number;
  totals: Float64Array;
  carry?: CarryState;
  /** The counts at each snapshot position that the count pass has passed. */
  readonly snapshotCounts: Float64Array[];
  /** `sharedRanges[i]` holds extremes that belong to window i and to every later window. */
  readonly sharedRanges: Float64Array[];
  /** `ownRanges[i]` holds extremes that belong to window i, and perhaps to no other. */
  readonly ownRanges: Float64Array[];
  readonly windowSegments: WindowSegment[];
}

export function createScanState({ layout, windowRuleCount, settings }: ScanPlan): ScanState {
  return {
    position: 0,
    totals: new Float64Array(layout.counterCount),
    snapshotCounts: [],
    sharedRanges: [createEmptyRanges(windowRuleCount * settings.tracks.count)],
    ownRanges: [],
    windowSegments: [],
  };
}
