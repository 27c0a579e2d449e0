import { selectBest } from "../../core/select-best.ts";
import { runSteps } from "../../engine/scan.ts";
import { frequency } from "../../rules/kinds/frequency.ts";
import { computeRuleRatio, createTerm, createTermLayout, sumEventHits } from "../candidate.ts";
import { countSample } from "../sample.ts";
import { getLogFrequencyWeight } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";

/** Nature may steer the frequency towards the simplest fraction within each of these numbers of standard errors. */
const TOLERANCES = [3, 1 / 4, 1 / 32];
const MAX_DENOMINATOR = 10 ** 6;

/** The fraction with the least denominator from `low` to `high`, where 0 < `low` < `high`. */
function findSimplestFraction(low: number, high: number): [numerator: number, denominator: number] {
  const whole = Math.floor(low);
  if (Math.ceil(low) <= high) return [Math.ceil(low), 1];
  const [numerator, denominator] = findSimplestFraction(1 / (high - whole), 1 / (low - whole));
  return [whole * numerator + denominator, numerator];
}

export function findFrequencies({ analyzer, event, outcomes, sample }: FinderContext, minScore: number): Proposal[] {
  const { trialCount, frequency: overall } = analyzer;
  const standardError = Math.sqrt((overall * (1 - overall)) / trialCount);
  const thresholds = new Map<string, number>();
  for (const tolerance of TOLERANCES) {
    const radius = Math.min(tolerance * standardError, overall / 2, (1 - overall) / 2);
    const [numerator, denominator] = findSimplestFraction(overall - radius, overall + radius);
    if (denominator <= MAX_DENOMINATOR) thresholds.set(`${numerator}/${denominator}`, denominator);
  }
  const proposals = Array.from(thresholds, ([threshold, denominator]) => ({
    logWeight: getLogFrequencyWeight(denominator),
    rules: (["<", ">"] as const).map((operator) => frequency(event.event, operator, threshold)),
  }));
  const terms = proposals.map(({ rules }) => createTerm(rules[0], outcomes));
  const counts = runSteps(countSample(sample, createTermLayout(terms, outcomes), trialCount));
  const [total, ...sides] = [undefined, ...terms].map((_, row) =>
    sumEventHits(counts, row, event.membership, outcomes),
  );
  const scored = proposals.map((proposal, index) => ({
    ...proposal,
    score: computeRuleRatio(sides[index], total) + proposal.logWeight + Math.LN2,
  }));
  return selectBest(scored, 1).filter(({ score }) => score > minScore);
}
