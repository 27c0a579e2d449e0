import { selectBest } from "../../core/select-best.ts";
import { lag } from "../../rules/kinds/lag.ts";
import { getNextBinStart } from "../profile.ts";
import { getLogLagWeight } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";
export function findLags(
  { analyzer, event, reach, loadSpectrum, lagProfile }: FinderContext,
  minScore: number,
): Proposal[] {
  const { trialCount, frequency } = analyzer;
  const spectrum = loadSpectrum();
  spectrum.invertPower();
  const entries: { score: number; distance: number }[] = [];
  for (let from = 1, to = 1; from <= reach.maxLag; from = to) {
    to = Math.min(getNextBinStart(from), reach.maxLag + 1, spectrum.sampleCount / 2);
    if (to <= from) break;
    for (const { lag: distance, covariance } of spectrum.findLagExtremes(from, to)) {
      // The products that wrap around add only noise.
      const pairCount = trialCount - distance + Math.max(trialCount + distance - spectrum.sampleCount, 0);
      const selected = pairCount * frequency;
      const hits = Math.min(Math.max(covariance + selected * frequency, 2 * selected - pairCount, 0), selected);
      const score = analyzer.computeSplitRatio(selected, hits, pairCount) + getLogLagWeight(distance) + Math.LN2;
      lagProfile.addPoint(distance, score);
      if (score > minScore) entries.push({ score, distance });
    }
  }
  return selectBest(
    entries,
    3,
    (entry, better) => entry.distance % better.distance === 0 && (better.distance > 1 || entry.distance < 64),
  ).map(({ score, distance }) => ({
    score,
    logWeight: getLogLagWeight(distance),
    rules: [lag(distance, event.complement), lag(distance, event.event)],
    partitionName: distance === 1 ? "contexts(1)" : undefined,
  }));
}
