import type { Counts } from "../../core/counts.ts";
import { selectBest } from "../../core/select-best.ts";
import type { RangeRecord, RangeState } from "../../engine/range-summary.ts";
import { describeSlot } from "../../engine/range-summary.ts";
import { RangeCondition, range } from "../../rules/kinds/range.ts";
import { formatAtom } from "../../rules/lookup.ts";
import type { CountedCandidate } from "../candidate.ts";
import { computeRuleRatio, sumEventHits } from "../candidate.ts";
import type { ProfilePoint } from "../profile.ts";
import type { SearchSettings } from "../settings.ts";
import { getLogRangeWeight } from "../weights.ts";

/** A range with a lower score cannot be significant. */
const MIN_RANGE_SCORE = 4;
const MAX_RANGES_PER_SIDE = 2;
const POSITION_BIN_COUNT = 128;

interface ScoredRange {
  readonly score: number;
  readonly record: RangeRecord;
  readonly event: number;
  readonly end: number;
  readonly logWeight: number;
}

/** `overall` starts with the counts of all trials. */
function scoreRanges(
  { events, outcomes }: SearchSettings,
  records: readonly RangeRecord[],
  overall: Counts,
): ScoredRange[] {
  const totals = events.map(({ membership }) => sumEventHits(overall, 0, membership, outcomes));
  return records.map((record) => {
    const { event, level, cellLength, cellCount } = describeSlot(record.slot);
    const logWeight = getLogRangeWeight(level, record.start / cellLength);
    const ratio = computeRuleRatio(sumEventHits(record.counts, 0, events[event].membership, outcomes), totals[event]);
    return { score: ratio + logWeight, record, event, end: record.start + cellCount * cellLength, logWeight };
  });
}

function selectRanges(scored: readonly ScoredRange[]): ScoredRange[] {
  const ranges = scored.filter(({ score }) => score > MIN_RANGE_SCORE);
  const isSameRange = (a: ScoredRange, b: ScoredRange): boolean => a.record.start === b.record.start && a.end === b.end;
  const best = [0, 1].flatMap((side) =>
    selectBest(
      ranges.filter(({ record }) => record.slot % 2 === side),
      MAX_RANGES_PER_SIDE,
      isSameRange,
    ),
  );
  return selectBest(best, best.length, isSameRange);
}

/** A state that gives the same candidates as `state`, and that no scan can continue. */
export function reduceRangeState(search: SearchSettings, { totals, records }: RangeState): RangeState {
  const kept = selectRanges(scoreRanges(search, records, totals)).map(({ record }) => record);
  return { totals, records: kept.sort((a, b) => a.slot - b.slot), heads: [], tails: [] };
}

/** The best recorded ranges with their exact counts, and for equal bins of positions the best score of a range there. */
export function findRanges(
  search: SearchSettings,
  { totals, records }: RangeState,
  trialCount: number,
): { candidates: CountedCandidate[]; profile: ProfilePoint[] } {
  const scored = scoreRanges(search, records, totals);
  const points: ProfilePoint[] = [];
  for (const { score, record, end } of scored) {
    const middle = (record.start + end) / 2;
    const bin = Math.floor((middle / trialCount) * POSITION_BIN_COUNT);
    if (score > (points[bin]?.[1] ?? -Infinity)) points[bin] = [middle, score];
  }
  const candidates = selectRanges(scored).map(({ record: { start, counts }, event, end, logWeight }) => ({
    kind: "ranges" as const,
    event,
    rules: [formatAtom(range(start, end))],
    logWeight,
    terms: [new RangeCondition(start, end)],
    counts,
  }));
  return { candidates, profile: points.filter(Boolean) };
}
