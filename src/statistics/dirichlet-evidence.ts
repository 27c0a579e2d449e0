// Evidence against i.i.d. trials from counts in disjoint cells. For a distribution q, a concentration κ and the counts v
// of one cell with total m,
//
//   D(v; κ, q) = Π_i Π_(j < v_i) (1 + j / (κ q_i)) / Π_(j < m) (1 + j / κ)
//
// is the likelihood ratio of a Dirichlet(κq) mixture against q. A factor is the mean over κ of the product of D over
// some cells. Under q, a product of factors on disjoint cells is a martingale of mean 1, and its logarithm is convex in
// q. The evidence is its minimum over q.

import { computeExp, computeLog } from "../core/elementary.ts";
import { createFilledVector, findMax, normalizeVector, subtractVectors, sumValues } from "../core/vectors.ts";
import { runWithArena } from "../wasm/arena-pool.ts";
import { DirichletFactor } from "../wasm/dirichlet.ts";

const CONCENTRATIONS = /* @__PURE__ */ Float64Array.from({ length: 24 }, (_, index) => 4 ** index);
/** A concentration whose term is this far below the largest is dropped, which can only lower the evidence. */
const NEGLIGIBLE_LOG_RATIO = 40;
const MAX_EVALUATIONS = 80;

/** The value at `q`. Its derivative in q_i is -slopes[i] / q_i, and slopes[i] falls like q_i^(-curvatures[i] / slopes[i]). */
interface Evaluation {
  readonly q: readonly number[];
  log: number;
  readonly slopes: number[];
  readonly curvatures: number[];
}

function evaluateFactors(
  factors: readonly DirichletFactor[],
  q: readonly number[],
  dropsNegligible = false,
): Evaluation {
  const result = { q, log: 0, slopes: q.map(() => 0), curvatures: q.map(() => 0) };
  for (const factor of factors) {
    const logSum = factor.sumRatios(q, result.slopes, result.curvatures);
    result.log += logSum - computeLog(CONCENTRATIONS.length);
    if (dropsNegligible) factor.dropConcentrations(logSum - NEGLIGIBLE_LOG_RATIO);
  }
  return result;
}

/** By convexity, the minimum over the simplex is at most this far below the value. */
function computeFrankWolfeGap({ q, slopes }: Evaluation): number {
  return Math.max(findMax(slopes.map((slope, outcome) => (slope > 0 ? slope / q[outcome] : 0))) - sumValues(slopes), 0);
}

/** A diagonal Newton step in ln q, shortened by `damping`. */
function stepDistribution({ q, slopes, curvatures }: Evaluation, damping: number): number[] {
  const total = sumValues(slopes);
  const scaleProbability = (probability: number, outcome: number): number => {
    const slope = slopes[outcome];
    if (slope <= 0) return probability;
    return (
      probability *
      computeExp((computeLog(slope / (total * probability)) * damping) / (1 + curvatures[outcome] / slope))
    );
  };
  return normalizeVector(q.map(scaleProbability));
}

/** A lower bound on ln of the minimum over q, or -∞ once that minimum is known to be below `minLog`. */
function minimizeFactors(factors: readonly DirichletFactor[], pooled: readonly number[], minLog: number): number {
  // An outcome that no cell has twice does not affect the value, so the minimum gives it no probability.
  const start = pooled.map((count, outcome) => (factors.some((factor) => factor.isRepeated(outcome)) ? count : 0));
  if (sumValues(start) === 0) return -Infinity;
  let current = evaluateFactors(factors, normalizeVector(start), true);
  let lowerBound = current.log - computeFrankWolfeGap(current);
  for (let count = 1, damping = 1; count < MAX_EVALUATIONS && damping > 1e-3; count++) {
    if (current.log < minLog) return -Infinity;
    const tolerance = 1e-10 + 1e-14 * sumValues(current.slopes);
    if (current.log - lowerBound < tolerance) break;
    const next = evaluateFactors(factors, stepDistribution(current, damping));
    lowerBound = Math.max(lowerBound, next.log - computeFrankWolfeGap(next));
    // Near the minimum the value is flat to rounding, and only the gap shows progress.
    const isProgress =
      next.log < current.log - tolerance || computeFrankWolfeGap(next) < 0.7 * computeFrankWolfeGap(current);
    if (isProgress) current = next;
    else damping /= 2;
  }
  return lowerBound;
}

/** ln E for the cells of a partition, given as `rows` of `width` counts. */
export function computePartitionEvidence(
  rows: ArrayLike<number>,
  width: number,
  outcomeCount: number,
  minLog = -Infinity,
): number {
  const pooled = createFilledVector(outcomeCount, 0);
  for (let row = 0; row < rows.length; row += width) {
    for (let outcome = 0; outcome < outcomeCount; outcome++) pooled[outcome] += rows[row + outcome];
  }
  return runWithArena((arena) =>
    minimizeFactors([new DirichletFactor(arena, rows, width, outcomeCount, CONCENTRATIONS)], pooled, minLog),
  );
}

/** ln E for one rule that selects `counts` out of the `overall` counts. */
export function computeRuleEvidence(counts: readonly number[], overall: readonly number[], minLog = -Infinity): number {
  const cells = [counts, subtractVectors(overall, counts)];
  return runWithArena((arena) => {
    const factors = cells.map((cell) => new DirichletFactor(arena, cell, cell.length, cell.length, CONCENTRATIONS));
    return minimizeFactors(factors, overall, minLog);
  });
}
