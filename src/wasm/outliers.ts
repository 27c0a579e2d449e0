import type { Counts } from "../core/counts.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import { runWithArena } from "./arena-pool.ts";

/** A table is copied in tiles of about this many bytes, which stay in the cache. */
const TILE_BYTES = 2 ** 15;

/** A value for each rule. `forEachOutlier` writes `selected` and reads `penalties`. */
interface RuleColumns {
  readonly selected: Float64Array;
  readonly penalties: Float64Array;
}

/**
 * Calls `visitOutlier` for each count whose log likelihood ratio against the overall frequency may exceed `minRatio` plus
 * its rule's penalty. By then, `selected` holds that rule's number of trials.
 */
export function forEachOutlier(
  counts: Counts,
  { outcomes: { count: outcomeCount, symbolCount }, firstTested }: TrackedGambles,
  { selected, penalties }: RuleColumns,
  minRatio: number,
  visitOutlier: (rule: number, outcome: number) => void,
): void {
  runWithArena((arena) => {
    const { kernels } = arena;
    const countBytes = counts.BYTES_PER_ELEMENT;
    const tileLength = Math.min(Math.ceil(TILE_BYTES / countBytes / symbolCount), selected.length);
    const table = arena.allocate(8 * tileLength * symbolCount);
    const list = arena.allocate(4 * tileLength * symbolCount);
    const tilePenalties = arena.allocate(8 * tileLength);
    const sums = arena.allocate(8 * tileLength);
    const filter = arena.allocate(kernels.getOutlierFilterSize());
    const overall = arena.viewDoubles(table, outcomeCount);
    for (let outcome = 0; outcome < outcomeCount; outcome++) overall[outcome] = counts[outcome];
    kernels.initializeOutlierFilter(filter, table, firstTested, outcomeCount, symbolCount);
    for (let first = 0; first < selected.length; first += tileLength) {
      const ruleCount = Math.min(tileLength, selected.length - first);
      // A view of a short array moves its elements out of the heap, which is slow.
      const isWhole = ruleCount === selected.length;
      arena.writeArray(
        table,
        isWhole ? counts : counts.subarray(first * symbolCount, (first + ruleCount) * symbolCount),
      );
      arena.writeArray(tilePenalties, isWhole ? penalties : penalties.subarray(first, first + ruleCount));
      const outlierCount = kernels.listOutliers(
        filter,
        table,
        countBytes,
        ruleCount,
        tilePenalties,
        minRatio,
        sums,
        list,
      );
      selected.set(arena.viewDoubles(sums, ruleCount), first);
      if (outlierCount === 0) continue;
      for (const index of arena.viewWords(list, outlierCount))
        visitOutlier(first + ((index / symbolCount) | 0), index % symbolCount);
    }
  });
}
