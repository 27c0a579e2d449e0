// The two e-values of calibration. Each is evidence that a mean lies below what was stated, and its own mean is at most 1.

import { computeExpm1, computeLog, computeLog1p } from "../core/elementary.ts";
import { computeLogSumExp } from "../core/numerics.ts";
import { createLogEvidence } from "../statistics/evalue.ts";

const TILT_COUNT = 24;

/** One direction in which a statement can fail: ln e for each rule. */
export type Claim = (rule: number) => number;

/**
 * ln e for one outcome that had probability 0. A true forecast never has such an outcome, so any value is valid. This
 * one is finite, for JSON, and refutes at every `alpha` down to 1e-250.
 */
const LOG_IMPOSSIBLE_EVIDENCE = 690;

/**
 * ln e against lower forecasts that add up to `stated`: the mean over θ = 4, 2, 1, ... of a tilted likelihood ratio.
 * `impossibleCount` is the number of misses whose lower forecast was 1.
 */
export function computeLogForecastEvidence(
  selected: number,
  hits: number,
  stated: number,
  impossibleCount = 0,
): number {
  if (selected === 0) return 0;
  const mean = Math.min(stated / selected, 1);
  const logs = new Array<number>(TILT_COUNT);
  for (let j = 0, tilt = 4; j < TILT_COUNT; j++, tilt /= 2) {
    logs[j] = -tilt * hits - selected * computeLog1p(mean * computeExpm1(-tilt));
  }
  const logE = computeLogSumExp(logs) - computeLog(TILT_COUNT);
  return impossibleCount > 0 ? Math.max(logE, 0) + LOG_IMPOSSIBLE_EVIDENCE : logE;
}

/** The claim that every trial's expected payoff, on a scale from 0 to 1, is at least `lower`. */
export function createFixedClaim(selected: Float64Array, hits: Float64Array, lower: number): Claim {
  // Against a certainty, one exception is infinite evidence. This keeps it a number, and allows for rounding.
  const bound = Math.min(lower, 1 - Number.EPSILON);
  return (rule) => createLogEvidence(selected[rule], hits[rule])(bound);
}

export interface CalibrationEvidence {
  /** ln of the weighted sum over rules and claims. */
  readonly logE: number;
  /** The rule with the most weighted evidence. */
  readonly witness: number;
  /** For each rule, the claim that it most strongly refutes, and the ln e for that alone. */
  readonly strongest: Uint32Array;
  readonly logs: Float64Array;
}

/** `createClaim` builds each of `claimCount` claims, which share a rule's weight equally. `penalties` are -ln(weight). */
export function combineEvidence(
  penalties: Float64Array,
  claimCount: number,
  createClaim: (index: number) => Claim,
): CalibrationEvidence {
  const strongest = new Uint32Array(penalties.length);
  const logs = new Float64Array(penalties.length).fill(-Infinity);
  const totals = Array.from({ length: claimCount }, (_, index) => {
    const computeLogE = createClaim(index);
    const weighted = penalties.map((penalty, rule) => {
      const logE = computeLogE(rule);
      if (logE > logs[rule]) [logs[rule], strongest[rule]] = [logE, index];
      return logE - penalty;
    });
    return computeLogSumExp(weighted) - computeLog(claimCount);
  });
  const witness = logs.reduce(
    (best, log, rule) => (log - penalties[rule] > logs[best] - penalties[best] ? rule : best),
    0,
  );
  return { logE: computeLogSumExp(totals), witness, strongest, logs };
}
