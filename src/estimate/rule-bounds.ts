// Each rule's own confidence bounds and evidence, of which the certificate takes the extremes.

import { computeLog } from "../core/elementary.ts";
import { scaleGamble } from "../core/tracked-gambles.ts";
import type { ValueGrid } from "../core/value-grid.ts";
import { computeDotProduct } from "../core/vectors.ts";
import { computeUpperBound, createLogEvidence } from "../statistics/evalue.ts";
import { getCertificateAlpha } from "../statistics/verdict.ts";
import type { RuleCounts } from "./answers.ts";
import type { EstimateState } from "./state.ts";

/** One rule's statistics for one gamble. Under the split test, which has no bounds, only `mean` is present. */
export interface GambleBounds {
  /** Over the rule's observed trials, so it includes noise. Absent if there are none. */
  readonly mean?: number;
  /** L, a lower bound on the upper expectation, at the rule's share of the level. */
  readonly lowerBound?: number;
  /** U, an upper bound on the lower expectation, at the same level. */
  readonly upperBound?: number;
  /** ln e against the mean of all trials, before the rule's weight. Absent if e is 0. */
  readonly logE?: number;
}

export interface RuleBounds {
  readonly rule: RuleCounts;
  /** ln of the share of alpha that each of the rule's bounds gets. Absent under the split test. */
  readonly logWeight?: number;
  /** For each outcome (or for a real value in their place), then each declared event, then each declared gamble. */
  readonly gambles: readonly GambleBounds[];
}

/** A gamble that pays `min + span * x`, where x is in [0, 1] and `sumHits` adds it up over a rule's counts. */
interface ScaledSum {
  readonly min: number;
  readonly span: number;
  sumHits(counts: readonly number[]): number;
  /** The maximum rounding error of `sumHits`, for a quantised value. */
  sumErrors?(counts: readonly number[]): number;
}

function createValueSum({ midpoints, lowerEdges }: ValueGrid): ScaledSum {
  const { min, max, payoffs } = scaleGamble(midpoints);
  const errors = midpoints.map((midpoint, outcome) => (midpoint - lowerEdges[outcome]) / (max - min));
  return {
    min,
    span: max - min,
    sumHits: (counts) => computeDotProduct(counts, payoffs),
    sumErrors: (counts) => computeDotProduct(counts, errors),
  };
}

function listScaledSums({ settings: { tracks } }: EstimateState): ScaledSum[] {
  const { outcomes, events, gambles } = tracks;
  const indicators = events.map((event) => outcomes.labels.map((_, outcome) => Number(event.includes(outcome))));
  return [
    ...(outcomes.grid
      ? [createValueSum(outcomes.grid)]
      : outcomes.labels.map((_, outcome): ScaledSum => ({ min: 0, span: 1, sumHits: (counts) => counts[outcome] }))),
    ...[...indicators, ...gambles].map(scaleGamble).map(
      ({ min, max, payoffs }): ScaledSum => ({
        min,
        span: max - min,
        sumHits: (counts) => counts.reduce((sum, count, outcome) => sum + count * payoffs[outcome], 0),
      }),
    ),
  ];
}

/** -ln of the weight of each entry of the table. A rule that two families share has the greater of its weights. */
function computeTablePenalties({ snapshot: { layout }, settings: { tracks }, table }: EstimateState): number[] {
  const penalties = layout.computePenalties();
  for (const [duplicate, listed] of table.listDuplicates())
    penalties[listed] = Math.min(penalties[listed], penalties[duplicate]);
  // A single outcome has no tested side.
  return table.listIndices().map((rule) => penalties[rule] + Math.max(tracks.sidePenalty, 0));
}

function countObservedTrials({ selected, missing = 0 }: RuleCounts): number {
  return selected - missing;
}

/** `threshold` is -ln of the level of each bound. On each side, a missing trial is a hit, which weakens the bound. */
function computeGambleBounds(
  rule: RuleCounts,
  { min, span, sumHits, sumErrors }: ScaledSum,
  overallMean: number,
  threshold: number | undefined,
): GambleBounds {
  const { selected, missing = 0 } = rule;
  const hits = sumHits(rule.counts);
  const mean = selected > missing ? min + (span * hits) / (selected - missing) : undefined;
  if (threshold === undefined) return { mean };
  const error = sumErrors?.(rule.counts) ?? 0;
  const [lowHits, highHits] = [hits + missing + error, selected - hits + error].map((sum) => Math.min(sum, selected));
  const isBelow = hits / (selected - missing) < overallMean;
  const logE =
    mean === undefined || hits / (selected - missing) === overallMean
      ? -Infinity
      : createLogEvidence(selected, isBelow ? lowHits : highHits)(isBelow ? overallMean : 1 - overallMean);
  return {
    mean,
    lowerBound: min + span * (1 - computeUpperBound(selected, highHits, threshold)),
    upperBound: min + span * computeUpperBound(selected, lowHits, threshold),
    logE: logE > -Infinity ? logE : undefined,
  };
}

/** The bounds of each entry of the table, or of those in `names`, computed one rule at a time. */
export function* generateRuleBounds(
  state: EstimateState,
  names?: ReadonlySet<string>,
): Generator<RuleBounds, undefined> {
  const { settings, table } = state;
  const sums = listScaledSums(state);
  const allTrials = table.findRule("all");
  const overallMeans = sums.map(({ sumHits }) => sumHits(allTrials.counts) / countObservedTrials(allTrials));
  const penalties = settings.test === "split" ? undefined : computeTablePenalties(state);
  const logAlpha = computeLog(getCertificateAlpha(settings));
  let position = 0;
  for (const rule of table.iterateRules()) {
    const penalty = penalties?.[position++];
    if (names && !names.has(rule.name)) continue;
    const threshold = penalty === undefined ? undefined : penalty - logAlpha;
    const gambles = sums.map((sum, index) => computeGambleBounds(rule, sum, overallMeans[index], threshold));
    yield { rule, logWeight: penalty === undefined ? undefined : -penalty, gambles };
  }
}
