import { computeLog } from "../../core/elementary.ts";
import { selectBest } from "../../core/select-best.ts";
import { period, phases } from "../../rules/kinds/period.ts";
import { approximateLogEvidence } from "../../statistics/combined-test.ts";
import { getLogModulusWeight } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";

/** Even a constant phase is not significant unless its log likelihood ratio can reach this. */
const MIN_USEFUL_RATIO = 24;

function isRelated({ modulus: a }: { modulus: number }, { modulus: b }: { modulus: number }): boolean {
  return a !== b && (a % b === 0 || b % a === 0);
}

export function findPeriods({ analyzer, reach, periodProfile }: FinderContext, minScore: number): Proposal[] {
  const { trialCount, frequency } = analyzer;
  const maxRatio = -trialCount * computeLog(Math.min(frequency, 1 - frequency));
  const maxModulus = Math.min(reach.maxModulus, Math.floor(maxRatio / MIN_USEFUL_RATIO));
  if (maxModulus < 2) return [];
  const singles: { score: number; modulus: number; phase: number; logWeight: number }[] = [];
  const partitions: { score: number; modulus: number; logWeight: number }[] = [];
  analyzer.summarizePeriods(maxModulus, (modulus, { extremes, chiSquared }) => {
    const logModulusWeight = getLogModulusWeight(modulus);
    const logWeight = logModulusWeight - computeLog(modulus);
    let maxScore = approximateLogEvidence(chiSquared, modulus - 1) + logModulusWeight;
    if (maxScore > minScore) partitions.push({ score: maxScore, modulus, logWeight: logModulusWeight });
    for (const { phase, hits } of extremes) {
      const score = analyzer.computeSplitRatio(Math.ceil((trialCount - phase) / modulus), hits) + logWeight;
      if (score > minScore) singles.push({ score, modulus, phase, logWeight });
      maxScore = Math.max(maxScore, score);
    }
    periodProfile.addPoint(modulus, maxScore);
  });
  return [
    ...selectBest(singles, 4, isRelated).map((entry) => ({ ...entry, rules: [period(entry.modulus, entry.phase)] })),
    ...selectBest(partitions, 2, isRelated).map((entry) => ({ ...entry, rules: [phases(entry.modulus)] })),
  ].map((proposal) => ({ ...proposal, partitionName: `phases(${proposal.modulus})` }));
}
