// Counts groups that partition a coin's trials by a few recent outcomes, as marginals of one histogram of contexts.

import type { RuleGroup } from "../rules/group.ts";
import type { Arena } from "../wasm/arena.ts";
import type { Block } from "../wasm/block.ts";
import { ContextHistogram, chooseContextStride } from "./context-histogram.ts";
import { chooseGeneralKernel, estimateMarginalCost, estimateSupersetCost } from "./costs.ts";
import { estimateLagProductsCost, getSingleLag } from "./lag-products.ts";
import type { PlanContext, PlannedGroup, SharedPlan } from "./plan-types.ts";

/** A deeper histogram does not fit in the cache. */
const MAX_DEPTH = 20;

/** A group with the lag of each binary digit of a counter's index, from the least significant. The first lag is 0. */
interface HistoryGroup extends PlannedGroup {
  readonly lags: readonly number[];
}

/** The `lags` of a `HistoryGroup`, if each term of `group` partitions a coin's trials by a pattern of earlier outcomes. */
export function getDigitLags({ terms, partitions }: RuleGroup): number[] | undefined {
  if (partitions.length === 0 || partitions.length < terms.length) return undefined;
  const lags = [0];
  for (let digit = partitions.length - 1; digit >= 0; digit--) {
    const { shape } = partitions[digit];
    if (shape?.type !== "contexts" && shape?.type !== "pattern") return undefined;
    const lag = shape.type === "pattern" ? shape.lag : 1;
    const length = shape.type === "pattern" ? shape.length : shape.depth;
    for (let offset = 0; offset < length; offset++) lags.push(lag + offset);
  }
  return lags;
}

/** Counts one trial at a time. It is for the first few trials of a sequence, which a histogram does not count. */
export function countHistoryRange(
  block: Block,
  lags: readonly number[],
  address: number,
  from: number,
  to: number,
): void {
  const { arena, historyCapacity } = block;
  const bytes = arena.viewBytes(block.getPlaneAddress(1) - historyCapacity / 8, (historyCapacity + to + 7) >> 3);
  const counters = arena.viewWords(address, 1 << lags.length);
  for (let trial = historyCapacity + from; trial < historyCapacity + to; trial++) {
    let index = 0;
    for (let digit = 0; digit < lags.length; digit++) {
      const bit = trial - lags[digit];
      index |= ((bytes[bit >> 3] >> (bit & 7)) & 1) << digit;
    }
    counters[index]++;
  }
}

/** The depth at which one histogram saves most over the other kernels, or 0. */
function chooseMarginalDepth(
  { block, blockLength, foldInterval }: PlanContext,
  groups: readonly HistoryGroup[],
): number {
  const singleLags = groups.filter(({ group }) => getSingleLag(group) > 0);
  const productCost = estimateLagProductsCost(block, singleLags, blockLength) / singleLags.length;
  const getOwnCost = (member: PlannedGroup): number =>
    Math.min(
      chooseGeneralKernel(block, member, blockLength).cost,
      getSingleLag(member.group) > 0 ? productCost : Infinity,
    );
  const foldShare = blockLength / foldInterval;
  const savingsByDepth = new Array<number>(MAX_DEPTH + 1).fill(0);
  for (const member of groups) {
    if (member.group.start > MAX_DEPTH) continue;
    savingsByDepth[member.group.start] += getOwnCost(member) - foldShare * estimateMarginalCost(member.lags.length);
  }
  let bestDepth = 0;
  let bestSavings = 0;
  let savings = 0;
  for (let depth = 1; depth <= MAX_DEPTH; depth++) {
    savings += savingsByDepth[depth];
    // A histogram costs at least its sums over supersets.
    if (savingsByDepth[depth] <= 0 || savings <= foldShare * estimateSupersetCost(depth + 1)) continue;
    const cost = foldShare * (chooseContextStride(depth, foldInterval).cost + estimateSupersetCost(depth + 1));
    if (savings - cost <= bestSavings) continue;
    bestDepth = depth;
    bestSavings = savings - cost;
  }
  return bestDepth;
}

/** Adds the marginals of `patterns`, the counters of a `ContextHistogram` of `depth`, to the counters of `groups`. */
function addMarginals(arena: Arena, patterns: number, depth: number, groups: readonly HistoryGroup[]): void {
  arena.kernels.sumSupersets(patterns, depth + 1);
  const words = arena.viewWords(0, arena.size / 4);
  const counts = new Uint32Array(1 << groups.reduce((max, { lags }) => Math.max(max, lags.length), 0));
  for (const { lags, address } of groups) {
    const counterCount = 1 << lags.length;
    // The trials that have a 1 at least at the set digits of an index. Digits with equal lags need no special case.
    for (let index = 0; index < counterCount; index++) {
      let pattern = 0;
      for (let digit = 0; digit < lags.length; digit++) pattern |= ((index >> digit) & 1) << (depth - lags[digit]);
      counts[index] = words[patterns / 4 + pattern];
    }
    // Möbius inversion leaves the trials that have a 1 exactly at those digits.
    for (let bit = 1; bit < counterCount; bit *= 2) {
      for (let index = bit; index < counterCount; index = (index + 1) | bit) counts[index - bit] -= counts[index];
    }
    for (let index = 0; index < counterCount; index++) words[address / 4 + index] += counts[index];
  }
}

/** Counts those of a coin's `entries` together for which one histogram is cheapest. */
export function planMarginals(context: PlanContext, entries: readonly PlannedGroup[]): SharedPlan | undefined {
  const { block } = context;
  const candidates: HistoryGroup[] = [];
  for (const { group, ruleCount, address } of entries) {
    // A deep context has too many marginals, and gets a histogram of its own.
    const lags = group.shape?.type === "contexts" && ruleCount > 2 ? undefined : getDigitLags(group);
    if (lags) candidates.push({ group, ruleCount, address, lags });
  }
  const depth = candidates.length > 1 ? chooseMarginalDepth(context, candidates) : 0;
  if (depth === 0) return undefined;
  const members = candidates.filter(({ group }) => group.start <= depth);
  const histogram = new ContextHistogram(context, depth, context.foldInterval);
  const pass = (): void => {
    const first = block.clampPosition(depth);
    if (first < block.length) histogram.countRange(first, block.length);
    if (first === 0) return;
    for (const { group, lags, address } of members)
      countHistoryRange(block, lags, address, block.clampPosition(group.start), first);
  };
  return {
    members,
    pass,
    fold: () => histogram.drain((patterns) => addMarginals(block.arena, patterns, depth, members)),
  };
}
