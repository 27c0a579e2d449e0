import { selectBest } from "../../core/select-best.ts";
import { after, contexts } from "../../rules/kinds/after.ts";
import { approximateLogEvidence } from "../../statistics/combined-test.ts";
import { getLogDepthWeight } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";

/** A partition of contexts is proposed only if its table has at most this many counts, and this depth. */
const MAX_PARTITION_COUNTS = 2 ** 20;
const MAX_PARTITION_DEPTH = 14;

export function findContexts({ analyzer, event, outcomes }: FinderContext, minScore: number): Proposal[] {
  const singles: Proposal[] = [];
  const partitions: Proposal[] = [];
  analyzer.summarizeContexts().forEach(({ context, selected, hits, chiSquared, occupiedCount }, index) => {
    const depth = index + 1;
    // The rules of depth 1 are lags.
    if (depth === 1) return;
    const partitionName = `contexts(${depth})`;
    const logDepthWeight = getLogDepthWeight(depth);
    const logWeight = logDepthWeight - depth * Math.LN2;
    const score = analyzer.computeSplitRatio(selected, hits) + logWeight;
    if (score > minScore) {
      const pattern = Array.from({ length: depth }, (_, age) =>
        (context >> age) & 1 ? event.event : event.complement,
      );
      singles.push({ score, logWeight, rules: [after(...pattern)], partitionName });
    }
    const partitionScore = approximateLogEvidence(chiSquared, occupiedCount - 1) + logDepthWeight;
    const fitsLimits = depth <= MAX_PARTITION_DEPTH && 2 ** depth * outcomes.symbolCount <= MAX_PARTITION_COUNTS;
    if (partitionScore > minScore && fitsLimits) {
      const family = outcomes.count === 2 ? contexts(depth) : contexts(depth, event.event);
      partitions.push({ score: partitionScore, logWeight: logDepthWeight, rules: [family], partitionName });
    }
  });
  return [...selectBest(singles, 2), ...selectBest(partitions, 1)];
}
