// The weight of every rule within its kind. Each kind's weights sum to at most 1, and none depends on the trials.

import { computeLog, computeLog1p } from "../core/elementary.ts";
import { MAX_RANGE_CELLS } from "../engine/range-summary.ts";

function computeLogIndexWeight(index: number): number {
  return computeLog((Math.LN2 * computeLog1p(1 / (index + 1))) / (computeLog(index + 1) * computeLog(index + 2)));
}

/** A short search spends much of its time on the weights of small indices. No weight is 1, so 0 marks an empty entry. */
let cachedLogWeights: Float64Array | undefined;

/** ln W(j), where W(j) = 1/log2(j + 1) - 1/log2(j + 2) sums to 1 over j from 1. */
export function getLogIndexWeight(index: number): number {
  cachedLogWeights ??= new Float64Array(2 ** 13);
  if (index >= cachedLogWeights.length) return computeLogIndexWeight(index);
  cachedLogWeights[index] ||= computeLogIndexWeight(index);
  return cachedLogWeights[index];
}

/** For all phases of `modulus` together. */
export function getLogModulusWeight(modulus: number): number {
  return getLogIndexWeight(modulus - 1);
}

/** A cycle's arc starts at a sixteenth, and has one of these widths in sixteenths. */
export const ARC_WIDTHS = [1, 2, 4, 8] as const;
export const ARC_START_COUNT = 16;

/** For one arc of a period with `digitCount` significant digits, `integerDigitCount` of them before the point. */
export function getLogCycleWeight(integerDigitCount: number, digitCount: number): number {
  const ruleCount = 9 * 10 ** (digitCount - 1) * ARC_WIDTHS.length * ARC_START_COUNT;
  return getLogIndexWeight(integerDigitCount) + getLogIndexWeight(digitCount) - computeLog(ruleCount);
}

/** For one of the two rules at `lag`. */
export function getLogLagWeight(lag: number): number {
  return getLogIndexWeight(lag) - Math.LN2;
}

/** For all contexts of `depth` together. */
export function getLogDepthWeight(depth: number): number {
  return getLogIndexWeight(depth);
}

/** For one remainder of one set of `lagCount` lags, at least 2, whose largest is `maxLag`. */
export function getLogParityWeight(lagCount: number, maxLag: number): number {
  let setCount = 1;
  for (let index = 1; index < lagCount; index++) setCount *= (maxLag - index) / index;
  return getLogIndexWeight(lagCount - 1) + getLogIndexWeight(maxLag - lagCount + 1) - computeLog(2 * setCount);
}

/** The widths 4, 6, 8, 12, 16, 24, ... for `widthIndex` from 1. */
export function getRecentWidth(widthIndex: number): number {
  return (widthIndex % 2 === 1 ? 2 : 3) * 2 ** Math.ceil(widthIndex / 2);
}

/** For one side of one threshold. */
export function getLogRecentWeight(widthIndex: number): number {
  return getLogIndexWeight(widthIndex) - computeLog(2 * getRecentWidth(widthIndex));
}

/** For one side of one fraction with this `denominator`. */
export function getLogFrequencyWeight(denominator: number): number {
  return getLogIndexWeight(denominator - 1) - computeLog(2 * (denominator - 1));
}

/** For one range whose cells have `level`, and whose first cell has the index `firstCell`. */
export function getLogRangeWeight(level: number, firstCell: number): number {
  return getLogIndexWeight(level + 1) + getLogIndexWeight(firstCell + 1) - computeLog(MAX_RANGE_CELLS);
}
