import { computeLog } from "../core/elementary.ts";
import { bisectInterval } from "../core/numerics.ts";
import { computeLogLikelihoodRatio, computeRegretCeiling, computeUpperBound, createLogEvidence } from "./evalue.ts";

/** The counts of every rule for one gamble with payoffs in [0, 1]: one side of a certificate. */
export interface CertificateSide {
  readonly selected: Float64Array;
  readonly hits: Float64Array;
  /** -ln(weight) of each rule, and of this side among all that are tested. */
  readonly penalties: Float64Array;
  readonly sidePenalty: number;
}

/** A certified upper bound on the lower expectation, and the rule that gives it. */
export interface Bound {
  readonly value: number;
  readonly rule: number;
}

export interface Certificate {
  /** For the gamble and for 1 minus it. Null unless they add up to less than 1, which proves imprecision. */
  readonly bounds: readonly [Bound, Bound] | null;
  readonly logPValue: number;
}

function createWeightedEvidence(side: CertificateSide, rule: number): (q: number) => number {
  const computeLogEvidence = createLogEvidence(side.selected[rule], side.hits[rule]);
  const penalty = side.penalties[rule] + side.sidePenalty;
  return (q) => computeLogEvidence(q) - penalty;
}

/** The first rule from `from` on whose chi-squared, which is at least its ln e, reaches `maxEvidence` once it is weighted. */
function findNextCandidate(
  { selected, hits, penalties, sidePenalty }: CertificateSide,
  q: number,
  maxEvidence: number,
  from: number,
): number {
  const variance = q * (1 - q);
  let rule = from;
  for (; rule < selected.length; rule++) {
    // The square keeps its sign, which avoids an unpredictable branch.
    const shortfall = q * selected[rule] - hits[rule];
    const threshold = maxEvidence + penalties[rule] + sidePenalty;
    if (!(shortfall * Math.abs(shortfall) < threshold * variance * selected[rule]) && shortfall > 0) break;
  }
  return rule;
}

/** The earliest rule with the most weighted evidence against q. The search starts from the rule `hint`. */
function findStrongestRule(side: CertificateSide, q: number, hint: number): number {
  const { selected, hits, penalties, sidePenalty } = side;
  let best = hint;
  let maxEvidence = createWeightedEvidence(side, hint)(q);
  for (
    let rule = findNextCandidate(side, q, maxEvidence, 0);
    rule < selected.length;
    rule = findNextCandidate(side, q, maxEvidence, rule + 1)
  ) {
    const ceiling = computeLogLikelihoodRatio(selected[rule], hits[rule], q) + computeRegretCeiling(selected[rule]);
    if (ceiling < maxEvidence + penalties[rule] + sidePenalty) continue;
    const evidence = createWeightedEvidence(side, rule)(q);
    if (evidence > maxEvidence || (evidence === maxEvidence && rule < best)) [best, maxEvidence] = [rule, evidence];
  }
  return best;
}

/** The minimum bound over all rules. Each round moves to the rule that most strongly refutes the bound so far. */
export function findMinBound(side: CertificateSide, alpha: number, first = 0): Bound {
  const computeBound = (rule: number): Bound => {
    const threshold = side.penalties[rule] + side.sidePenalty - computeLog(alpha);
    return { value: computeUpperBound(side.selected[rule], side.hits[rule], threshold), rule };
  };
  for (let min = computeBound(first); ;) {
    const rule = findStrongestRule(side, Math.min(min.value, 1 - Number.EPSILON), min.rule);
    if (rule === min.rule) return min;
    const next = computeBound(rule);
    if (next.value >= min.value) return next.value === min.value && rule < min.rule ? next : min;
    min = next;
  }
}

/** ln of the minimum, over q, of the maximum evidence against q from either side. `start` is a pair that refutes every q. */
function computeMinEvidence(low: CertificateSide, high: CertificateSide, start: readonly Bound[]): number {
  let lowRule = start[0].rule;
  let highRule = start[1].rule;
  let min = 0;
  for (let round = 0; ; round++) {
    const computeLowEvidence = createWeightedEvidence(low, lowRule);
    const computeHighEvidence = createWeightedEvidence(high, highRule);
    const [before, after] = bisectInterval(0, 1, (q) => computeLowEvidence(q) >= computeHighEvidence(1 - q));
    const crossing = Math.max(computeLowEvidence(before), computeHighEvidence(1 - after));
    if (round > 0 && crossing <= min) return min;
    min = Math.max(crossing, min);
    [lowRule, highRule] = [findStrongestRule(low, after, lowRule), findStrongestRule(high, 1 - before, highRule)];
  }
}

/** The bounds at level `alpha` for a gamble and for 1 minus it, if they prove imprecision. `hints` speed the search. */
export function findCertifiedBounds(
  low: CertificateSide,
  high: CertificateSide,
  alpha: number,
  hints?: readonly [Bound, Bound],
): Certificate["bounds"] {
  const bounds = [findMinBound(low, alpha, hints?.[0].rule), findMinBound(high, alpha, hints?.[1].rule)] as const;
  return bounds[0].value + bounds[1].value < 1 ? bounds : null;
}

/** Tests one gamble. `high` is the side of 1 minus it. The p-value is the least alpha that gives bounds. */
export function certifyGamble(low: CertificateSide, high: CertificateSide, alpha: number): Certificate {
  const loosest = findCertifiedBounds(low, high, 1);
  if (!loosest) return { bounds: null, logPValue: 0 };
  return {
    bounds: findCertifiedBounds(low, high, alpha, loosest),
    logPValue: 0 - computeMinEvidence(low, high, loosest),
  };
}
