// Numerical methods that several parts share. Libraries for them are large, and do work when they load.
import { computeExp, computeLog } from "./elementary.ts";

const MIN_SERIES_ARGUMENT = 20;
/** ln(2π) / 2. */
export const LOG_ROOT_TAU = 0.9189385332046727;

/** The exponent of the greatest power of two that is at most `value`. `Math.log2` rounds up just below a large one. */
export function computeFloorLog2(value: number): number {
  return value < 2 ** 32 ? 31 - Math.clz32(value) : 63 - Math.clz32(value / 2 ** 32);
}

export function computeXLogX(x: number): number {
  return x > 0 ? x * computeLog(x) : 0;
}

/** ln Γ(x + shift) - (x ln x - x), by Stirling's series. An `x` below 20 is first shifted up by the recurrence. */
export function computeStirlingRemainder(x: number, shift: 0.5 | 1): number {
  if (x < MIN_SERIES_ARGUMENT) {
    let product = 1;
    let shifted = x;
    for (; shifted < MIN_SERIES_ARGUMENT; shifted++) product *= shifted + shift;
    return (
      computeStirlingRemainder(shifted, shift) +
      computeXLogX(shifted) -
      shifted -
      computeLog(product) -
      computeXLogX(x) +
      x
    );
  }
  const y = 1 / (x * x);
  if (shift === 0.5) return LOG_ROOT_TAU - (1 / 24 - (7 / 2880 - (31 / 40320 - (127 / 215040) * y) * y) * y) / x;
  return LOG_ROOT_TAU + computeLog(x) / 2 + (1 / 12 - (1 / 360 - (1 / 1260 - y / 1680) * y) * y) / x;
}

export function computeLogGamma(x: number): number {
  return computeStirlingRemainder(x, 1) + computeXLogX(x) - x - computeLog(x);
}

/** ln of a sum, from the logarithms of its terms. */
export function computeLogSumExp(logs: ArrayLike<number>): number {
  let max = -Infinity;
  let sum = 0;
  for (let index = 0; index < logs.length; index++) max = Math.max(max, logs[index]);
  if (!Number.isFinite(max)) return max;
  for (let index = 0; index < logs.length; index++) sum += computeExp(logs[index] - max);
  return max + computeLog(sum);
}

/** Narrows [low, high] to the adjacent doubles between which `isAfterRoot` becomes true. */
export function bisectInterval(low: number, high: number, isAfterRoot: (x: number) => boolean): [number, number] {
  let before = low;
  let after = high;
  for (let middle = (low + high) / 2; before < middle && middle < after; middle = (before + after) / 2) {
    if (isAfterRoot(middle)) after = middle;
    else before = middle;
  }
  return [before, after];
}
