// Evidence that a probability is below q, from `hits` in `selected` trials: the likelihood ratio against q, averaged over
// a Beta(1/2, 1/2) prior. By Ville's inequality it ever reaches 1/δ with probability at most δ, under any strategy.
//
// ln e = m KL(c/m || q) + ln(mixture / maximum likelihood). Both terms are computed without differences of ln Γ, which
// cancel at 10^12 trials.

import { computeExp, computeExpm1, computeLog, computeLog1p } from "../core/elementary.ts";
import { computeStirlingRemainder, computeXLogX } from "../core/numerics.ts";

/** m KL(c/m || q), in a form whose two terms do not cancel when q is near c/m. */
export function computeLogLikelihoodRatio(selected: number, hits: number, q: number): number {
  const frequency = hits / selected;
  const difference = q - frequency;
  const missTerm = hits < selected ? (selected - hits) * computeLog1p(difference / (1 - q)) : 0;
  return missTerm - (hits > 0 ? hits * computeLog1p(difference / frequency) : 0);
}

/** ln(mixture / maximum likelihood), which is at most 0. */
function computeRegret(selected: number, hits: number): number {
  return (
    computeStirlingRemainder(hits, 0.5) +
    computeStirlingRemainder(selected - hits, 0.5) -
    computeStirlingRemainder(selected, 1) -
    computeLog(Math.PI)
  );
}

/** Above the regret of any number of hits, which is at most -ln(π m / 2) / 2, by more than rounding. */
export function computeRegretCeiling(selected: number): number {
  return -computeLog(1.5 * selected) / 2;
}

/** ln e as a function of q. It is -∞ up to the frequency, and rises from there. */
export function createLogEvidence(selected: number, hits: number): (q: number) => number {
  const regret = computeRegret(selected, hits);
  return (q) => (q > hits / selected ? regret + computeLogLikelihoodRatio(selected, hits, q) : -Infinity);
}

/**
 * U(m, c, δ): the q at which ln e reaches `threshold`, which is -ln δ. As a function of -ln(1 - q), ln e is convex, so Newton's method converges to the root from above.
 */
export function computeUpperBound(selected: number, hits: number, threshold: number): number {
  if (hits >= selected) return 1;
  const frequency = hits / selected;
  const requiredRatio = threshold - computeRegret(selected, hits);
  // Two bounds on the root: Pinsker's, and one that keeps only the misses' term and so stays below 1.
  const missBound =
    1 - (1 - frequency) * computeExp((selected * computeXLogX(frequency) - requiredRatio) / (selected - hits));
  let q = Math.min(
    frequency + Math.sqrt(requiredRatio / (2 * selected)),
    missBound + Number.EPSILON,
    1 - Number.EPSILON / 2,
  );
  for (let previous = 1; ;) {
    const excess = computeLogLikelihoodRatio(selected, hits, q) - requiredRatio;
    // Only rounding can pass the root, so the bound is rounded up here.
    if (excess < 0) return Math.min(q * (1 + 8 * Number.EPSILON), previous);
    const next = q - (1 - q) * computeExpm1((excess * q) / (selected * (q - frequency)));
    if (!(next < q)) return q;
    [previous, q] = [q, next];
  }
}
