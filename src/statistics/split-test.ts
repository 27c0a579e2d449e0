// The split test: forecast the trials that a rule selects and the others apart, each by the Krichevsky-Trofimov
// mixture, and compare with the best single distribution. For i.i.d. trials the weighted ratio is an e-process.

import type { Counts } from "../core/counts.ts";
import { computeLog, computeLog1p } from "../core/elementary.ts";
import { computeLogSumExp, computeStirlingRemainder } from "../core/numerics.ts";

/** ln Γ(m + k/2) - (m ln m - m). */
function computeTotalRemainder(m: number, k: number): number {
  const shift = k % 2 === 0 ? 1 : 0.5;
  let remainder = computeStirlingRemainder(m, shift);
  for (let step = shift; step < k / 2; step++) remainder += computeLog(m + step);
  return remainder;
}

/** ln E, from a row of counts and -ln(weight) for each rule. The first row counts every trial. */
export function computeLogSplitEvidence(counts: Counts, penalties: Float64Array, outcomeCount: number): number {
  const width = counts.length / penalties.length;
  const overall = Float64Array.from(counts.subarray(0, outcomeCount));
  const trialCount = overall.reduce((sum, count) => sum + count);
  const zeroCountRemainder = computeStirlingRemainder(0, 0.5);
  const zeroTotalRemainder = computeTotalRemainder(0, outcomeCount);
  // As a divergence plus a regret, since differences of ln Γ cancel at 10^12 trials.
  const computeLogRatio = (partCounts: Float64Array): number => {
    const size = partCounts.reduce((sum, count) => sum + count);
    let ratio = zeroTotalRemainder - computeTotalRemainder(size, outcomeCount);
    for (let outcome = 0; outcome < outcomeCount; outcome++) {
      const count = partCounts[outcome];
      const expected = size * (overall[outcome] / trialCount);
      if (count > 0)
        ratio +=
          count * computeLog1p((count - expected) / expected) +
          computeStirlingRemainder(count, 0.5) -
          zeroCountRemainder;
    }
    return ratio;
  };
  const selected = new Float64Array(outcomeCount);
  const others = new Float64Array(outcomeCount);
  return computeLogSumExp(
    penalties.map((penalty, rule) => {
      for (let outcome = 0; outcome < outcomeCount; outcome++) {
        selected[outcome] = counts[rule * width + outcome];
        others[outcome] = overall[outcome] - selected[outcome];
      }
      return computeLogRatio(selected) + computeLogRatio(others) - penalty;
    }),
  );
}
