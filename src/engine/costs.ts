// Approximate costs of the kernels in nanoseconds, by which the planner chooses. Counts never depend on the choice.
import type { RuleGroup } from "../rules/group.ts";
import type { Block } from "../wasm/block.ts";
import type { PlannedGroup } from "./plan-types.ts";

/** The cost of calling a kernel, including the JavaScript around the call. */
const CALL_COST = 60;

/** Computing the mask of one rule of `group`. */
export function estimateMaskCost(group: RuleGroup, trialCount: number): number {
  return group.terms.reduce((cost, term) => cost + 2 * CALL_COST + trialCount * term.estimateMaskCost(), 2 * CALL_COST);
}

function estimateMaskCountCost(symbolCount: number, trialCount: number): number {
  return CALL_COST + 0.005 * symbolCount * trialCount;
}

/** Computing the keys of `group`, and counting by them. */
export function estimateKeyedCost(group: RuleGroup, trialCount: number): number {
  const digitCount = group.partitions.reduce((sum, { keyDigitCount }) => sum + keyDigitCount, 0);
  return 4 * CALL_COST + trialCount * (0.45 + 0.06 * digitCount);
}

/** The cheaper of the two kernels that accept any group: one mask for each rule, or one pass by keys. */
export function chooseGeneralKernel(
  block: Block,
  { group, ruleCount }: PlannedGroup,
  trialCount: number,
): { usesMasks: boolean; cost: number } {
  const maskCost = estimateMaskCost(group, trialCount);
  // Masks need every plane of the block.
  const costByMasks = block.cachesPlanes
    ? ruleCount * (maskCost + estimateMaskCountCost(block.symbolCount, trialCount))
    : Infinity;
  const costByKeys = maskCost + estimateKeyedCost(group, trialCount);
  return { usesMasks: costByMasks < costByKeys, cost: Math.min(costByMasks, costByKeys) };
}

/** Intersecting a plane with a mask, and clearing its padding. */
export function estimateIntersectionCost(trialCount: number): number {
  return 2 * CALL_COST + 0.004 * trialCount;
}

export function estimatePackCost(trialCount: number): number {
  return CALL_COST + 0.015 * trialCount;
}

/** Summing one plane in rows of `rowBytes`. Long rows defeat the prefetcher. */
export function estimateRowSumCost(rowBytes: number, trialCount: number): number {
  const rowCount = trialCount / 8 / rowBytes;
  const vectorCost = (9.5 + rowBytes / 400) * Math.ceil(rowCount / 16) + 20 * Math.ceil(rowCount / 240) + 4;
  return CALL_COST + Math.ceil(rowBytes / 16) * vectorCost;
}

/** Adding the row sums of one plane to the counters of one modulus. */
export function estimatePhaseFoldCost(modulus: number): number {
  return CALL_COST + 2 * modulus;
}

/** Reading the sums of one byte of a row, which each modulus of a shared pass does. */
export const ROW_FOLD_COST = 2;

/** Counting bytes by their phase in a cycle, and folding the table. */
export function estimateCycleCost(cycle: number, symbolCount: number, trialCount: number): number {
  return CALL_COST + 0.33 * trialCount + 0.4 * cycle * symbolCount;
}

/** Counting patterns through a histogram of `binCount` bytes, and draining it once. Increments miss the L1 cache. */
export function estimateHistogramCost(binCount: number, stride: number, trialCount: number): number {
  const incrementCost = binCount <= 2 ** 15 ? 0.42 : binCount <= 2 ** 17 ? 0.5 : binCount <= 2 ** 19 ? 0.58 : 1;
  return (binCount <= 2 ** 19 ? 0.3 : 0.5) * binCount + (trialCount / stride) * incrementCost;
}

/** Summing a histogram of patterns of `width` bits over supersets. */
export function estimateSupersetCost(width: number): number {
  return CALL_COST + 0.06 * width * (1 << width);
}

/** Deriving counters whose index has `digitCount` binary digits from those sums. */
export function estimateMarginalCost(digitCount: number): number {
  return 4 * CALL_COST + 2 * digitCount * (1 << digitCount);
}

/** Correlating two planes at every lag up to `maxLag`, and adding the products to `groupCount` groups. */
export function estimateCorrelationCost(maxLag: number, groupCount: number, trialCount: number): number {
  const rowCount = trialCount / 8;
  const columnCount = Math.ceil((maxLag + 8) / 128);
  const flushCount = Math.min(rowCount, 256) + rowCount / 240;
  return 20 * CALL_COST + rowCount + columnCount * (0.6 * rowCount + 100 * flushCount) + 4 * maxLag + 8 * groupCount;
}
