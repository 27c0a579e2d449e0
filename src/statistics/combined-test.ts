// The combined test gives half of alpha to the certificate, and half to S = (Σ w E over rules + Σ w E over partitions)/2,
// where E is the Dirichlet evidence. Any whole term may be left out of S, so only those that pass a screen are computed.
import type { Counts } from "../core/counts.ts";
import { computeLog } from "../core/elementary.ts";
import { computeLogSumExp } from "../core/numerics.ts";
import type { Outcomes } from "../core/outcomes.ts";
import { selectBest } from "../core/select-best.ts";
import { sumValues } from "../core/vectors.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import { computePartitionEvidence, computeRuleEvidence } from "./dirichlet-evidence.ts";
import type { Verdict } from "./verdict.ts";

/** The numbers of fixed rules and fixed partitions whose evidence is computed. */
const MAX_RULE_TERMS = 6;
const MAX_PARTITION_TERMS = 4;
/** A term with a smaller ln(w E) cannot affect a p-value. */
export const MIN_LOG_TERM = -1;

/** ln E and ln(w E) for one rule of a layout, or for the partition that is one of its groups. */
export type EvidenceTerm = { readonly logE: number; readonly logEvidence: number } & (
  | { readonly rule: number }
  | { readonly group: number }
);

/** About the largest ln E that a chi-squared statistic with `degreeCount` degrees of freedom can give. */
export function approximateLogEvidence(chiSquared: number, degreeCount: number): number {
  if (!(chiSquared > degreeCount && degreeCount > 0)) return 0;
  return (chiSquared - degreeCount - degreeCount * computeLog(chiSquared / degreeCount)) / 2;
}

/** The counts of the outcomes, without the missing trials, in one row of a table. */
export function getOutcomeCounts(counts: Counts, { count, symbolCount }: Outcomes, row: number): number[] {
  return Array.from(counts.subarray(row * symbolCount, row * symbolCount + count));
}

interface ScoredIndex {
  readonly index: number;
  readonly score: number;
}

function listBestIndices(scored: readonly ScoredIndex[], count: number): number[] {
  return selectBest(scored, count).map(({ index }) => index);
}

/** The sum of the counts in a row, and of their squares times `weights`. */
function sumRow(counts: Counts, offset: number, weights: Float64Array, sums: Float64Array): void {
  let total = 0;
  let squares = 0;
  for (let outcome = 0; outcome < weights.length; outcome++) {
    const count = counts[offset + outcome];
    total += count;
    squares += count * count * weights[outcome];
  }
  sums[0] = total;
  sums[1] = squares;
}

/** Only a repeated outcome is evidence. This caps the chi-squared statistic of a rule with few trials for its outcomes. */
function computeRepeatCeiling(counts: Counts, offset: number, inverseFrequencies: Float64Array): number {
  let ceiling = 0;
  for (let outcome = 0; outcome < inverseFrequencies.length; outcome++) {
    const count = counts[offset + outcome];
    if (count > 1) ceiling += (count - 1) * computeLog(inverseFrequencies[outcome]);
  }
  return ceiling;
}

function screenTerms({ layout, counts }: Snapshot, penalties: Float64Array): { rules: number[]; groups: number[] } {
  const { groups, outcomes } = layout.ruleSet;
  const { symbolCount } = outcomes;
  const sums = new Float64Array(2);
  const overall = getOutcomeCounts(counts, outcomes, 0);
  const observedCount = sumValues(overall);
  const inverseFrequencies = Float64Array.from(overall, (total) => (total > 0 ? observedCount / total : 0));
  const degreeCount = overall.filter(Boolean).length - 1;
  const [rules, partitions]: ScoredIndex[][] = [[], []];
  for (let index = 1; index < groups.length; index++) {
    let groupChiSquared = 0;
    let occupiedCount = 0;
    for (let rule = layout.offsets[index]; rule < layout.offsets[index + 1]; rule++) {
      sumRow(counts, rule * symbolCount, inverseFrequencies, sums);
      const selected = sums[0];
      if (selected === 0 || selected === observedCount) continue;
      const chiSquared = sums[1] / selected - selected;
      const splitChiSquared = chiSquared / (1 - selected / observedCount);
      groupChiSquared += chiSquared;
      occupiedCount++;
      if (splitChiSquared < 2 * penalties[rule]) continue;
      const score = approximateLogEvidence(splitChiSquared, degreeCount) - penalties[rule];
      if (score <= 2) continue;
      // The unselected trials of a large rule have evidence of their own.
      const ceiling =
        8 * selected < observedCount ? computeRepeatCeiling(counts, rule * symbolCount, inverseFrequencies) : Infinity;
      if (ceiling - penalties[rule] > 2) rules.push({ index: rule, score: Math.min(score, ceiling - penalties[rule]) });
    }
    const score =
      approximateLogEvidence(groupChiSquared, (occupiedCount - 1) * degreeCount) + computeLog(groups[index].weight);
    if (score > 0 && occupiedCount > 1) partitions.push({ index, score });
  }
  return { rules: listBestIndices(rules, MAX_RULE_TERMS), groups: listBestIndices(partitions, MAX_PARTITION_TERMS) };
}

/** The single rules that deviate most for their weight, best first. */
export function screenRules(snapshot: Snapshot): number[] {
  return screenTerms(snapshot, snapshot.layout.computePenalties()).rules;
}

/** The terms of S from the rules of a snapshot that have any evidence. They are computed on the observed trials. */
export function computeEvidenceTerms(snapshot: Snapshot): EvidenceTerm[] {
  const { layout, counts } = snapshot;
  const { outcomes, groups } = layout.ruleSet;
  const penalties = layout.computePenalties();
  const screened = screenTerms(snapshot, penalties);
  const overall = getOutcomeCounts(counts, outcomes, 0);
  const ruleTerms = screened.rules.map((rule) => {
    const logE = computeRuleEvidence(getOutcomeCounts(counts, outcomes, rule), overall, MIN_LOG_TERM + penalties[rule]);
    return { rule, logE, logEvidence: logE - penalties[rule] };
  });
  const partitionTerms = screened.groups.map((group) => {
    const [from, to] = [group, group + 1].map((index) => layout.offsets[index] * outcomes.symbolCount);
    const penalty = -computeLog(groups[group].weight);
    const logE = computePartitionEvidence(
      counts.subarray(from, to),
      outcomes.symbolCount,
      outcomes.count,
      MIN_LOG_TERM + penalty,
    );
    return { group, logE, logEvidence: logE - penalty };
  });
  return [...ruleTerms, ...partitionTerms].filter(({ logEvidence }) => logEvidence > -Infinity);
}

/** ln of the p-value of the combined test from one ln(w E), or from the logarithm of a sum of such terms. */
export function computeTermLogPValue(logEvidence: number): number {
  return Math.min(2 * Math.LN2 - logEvidence, 0);
}

/** Completes the verdict of the certificate at level `alpha` / 2 with the terms of S, each given as ln(w E). */
export function combineVerdict(certificate: Verdict, logTerms: readonly number[], alpha: number): Verdict {
  const termsLogPValue = computeTermLogPValue(computeLogSumExp(logTerms));
  return {
    ...certificate,
    imprecise: certificate.imprecise || termsLogPValue <= computeLog(alpha),
    logPValue: Math.min(certificate.logPValue + Math.LN2, termsLogPValue),
  };
}
