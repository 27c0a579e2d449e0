import type { RuleGroup } from "../../rules/group.ts";

import { estimateKeyedCost, estimateMaskCost } from "../costs.ts";
import type { Counter } from "../counter.ts";
import type { Operator } from "../operator.ts";
import { allocateTracks } from "../ranges.ts";
import { ContextRefiner } from "./context-refiner.ts";

export interface WindowPlan {
  /** The tracked gambles after the outcomes, with payoffs in [0, 1]. */
  readonly gambles: readonly (readonly number[])[];
  /** How many of the rules have windows: 1 for `all` alone, or every one. */
  readonly ruleCount: number;
  /** Where each window opens in each rule's own count, as [window][rule]. Later windows open no earlier. */
  readonly starts: Float64Array;
  /** For each window, ranges that lie within it and all later ones. */
  readonly initialRanges?: readonly Float64Array[];
}

/** The measured time of gathering contexts separately, relative to the estimates, which omit the scan of each mask. */
const SEPARATE_GATHER_FACTOR = 2.5;

/** The `rules` of a group of contexts whose windows a block may change. Rule `offset` is the group's first. */
interface GroupCandidates {
  readonly group: RuleGroup;
  readonly depth: number;
  readonly offset: number;
  readonly rules: Uint32Array;
}

/** Finds the ranges of running means over windows. A rule's trials are read only in blocks that could widen them. */
export class WindowOperator implements Operator<Float64Array> {
  readonly ruleCount: number;
  readonly windowCount: number;
  readonly #counter: Counter;
  /** The address of the kernels' `Windows`. */
  readonly #windows: number;
  /** The number of doubles in the ranges of one window. */
  readonly #length: number;
  readonly #results: number;
  readonly #candidates: number;
  readonly #cursors: number;
  readonly #gathered: number;
  readonly #isBinary: boolean;
  readonly #phaseScratch: number = 0;
  readonly #contexts: ContextRefiner | undefined;
  #closedCount = 0;

  constructor(counter: Counter, { gambles, ruleCount, starts, initialRanges = [] }: WindowPlan) {
    const { arena, capacity } = counter.block;
    const windowCount = starts.length / ruleCount;
    const { outcomes } = counter.layout.ruleSet;
    const length = 2 * ruleCount * (outcomes.count + gambles.length);
    this.ruleCount = ruleCount;
    this.windowCount = windowCount;
    this.#counter = counter;
    this.#windows = arena.allocate(arena.kernels.getWindowsSize());
    this.#length = length;
    this.#results = arena.allocate(8 * length * (windowCount + 2));
    this.#candidates = arena.allocate(4 * ruleCount);
    this.#cursors = arena.allocate(4 * ruleCount);
    this.#gathered = arena.allocate(capacity);
    const initial = arena.allocate(8 * length * windowCount);
    const table = arena.viewDoubles(initial, length * windowCount).fill(Infinity);
    for (let window = 0; window < initialRanges.length; window++) table.set(initialRanges[window], window * length);
    this.getState().fill(Infinity);
    const queues = arena.allocateZeroed(8 * ruleCount);
    const plane = arena.allocate(capacity / 8);
    arena.kernels.initializeWindows(
      this.#windows,
      allocateTracks(arena, outcomes, gambles),
      counter.totalsAddress,
      counter.countersAddress,
      ruleCount,
      windowCount,
      arena.allocateCopy(starts),
      initial,
      this.#results,
      queues,
      plane,
    );
    this.#isBinary = outcomes.symbolCount === 2 && outcomes.count === 2;
    if (ruleCount > 1) {
      this.#phaseScratch = arena.allocate(arena.kernels.getPhaseScratchSize(capacity, this.#isBinary));
      this.#contexts = new ContextRefiner(counter.block, counter.layout.ruleSet, this.#windows);
      counter.flushTotals();
    }
    arena.kernels.openWindows(this.#windows);
  }

  /** A view of the ranges since the latest window opened. */
  getState(): Float64Array {
    return this.#viewResult(this.windowCount);
  }

  /** Ends the oldest window, and returns a view of its ranges. */
  closeOldest(): Float64Array {
    this.#counter.block.arena.kernels.closeWindow(this.#windows);
    return this.#viewResult(this.#closedCount++);
  }

  #viewResult(index: number): Float64Array {
    return this.#counter.block.arena.viewDoubles(this.#results + 8 * this.#length * index, this.#length);
  }

  processBlock(): void {
    const { block, layout } = this.#counter;
    const candidateCount = block.arena.kernels.findCandidateRules(this.#windows, this.#candidates);
    const candidates = block.arena.viewWords(this.#candidates, candidateCount);
    const contextGroups: GroupCandidates[] = [];
    for (let first = 0, end = 0; first < candidateCount; first = end) {
      const index = layout.findGroupIndex(candidates[first]);
      while (end < candidateCount && candidates[end] < layout.offsets[index + 1]) end++;
      const group = layout.ruleSet.groups[index];
      const offset = layout.offsets[index];
      const { shape } = group;
      if (shape?.type === "phases") this.#refinePhases(shape.modulus, offset, first, end);
      else if (shape?.type === "contexts" && this.#contexts?.supportsDepth(shape.depth))
        contextGroups.push({ group, offset, rules: candidates.subarray(first, end), depth: shape.depth });
      else this.#refineGroup(group, offset, candidates.subarray(first, end));
    }
    if (this.#contexts && contextGroups.length > 0) this.#refineContexts(this.#contexts, contextGroups);
  }

  /** Refines the candidates from index `first` up to `end`. Rule `offset` is phase 0 of `modulus`. */
  #refinePhases(modulus: number, offset: number, first: number, end: number): void {
    const { block } = this.#counter;
    const firstRule = offset + (block.position % modulus);
    block.arena.kernels.refinePhases(
      this.#windows,
      this.#candidates + 4 * first,
      end - first,
      firstRule,
      modulus,
      block.getBytesAddress(),
      block.length,
      this.#phaseScratch,
    );
  }

  /** One sort serves every depth, but a few rules cost less through their masks. */
  #refineContexts(refiner: ContextRefiner, contextGroups: readonly GroupCandidates[]): void {
    const { length } = this.#counter.block;
    let ruleCount = 0;
    let separateCost = 0;
    for (const { group, rules } of contextGroups) {
      ruleCount += rules.length;
      separateCost += Math.min(rules.length * estimateMaskCost(group, length), 2 * estimateKeyedCost(group, length));
      separateCost += (length * rules.length) / group.countRules(0);
    }
    const isSorted = refiner.estimateCost(ruleCount) < SEPARATE_GATHER_FACTOR * separateCost;
    for (const { group, offset, rules, depth } of contextGroups) {
      if (isSorted) refiner.addRules(rules, offset, depth);
      else this.#refineGroup(group, offset, rules);
    }
    refiner.refineRules();
  }

  #refineGroup(group: RuleGroup, offset: number, candidates: Uint32Array): void {
    const { block, selection } = this.#counter;
    const { arena, length } = block;
    const gathered = this.#gathered;
    if (group.terms.length === 0) {
      const symbols = this.#isBinary ? block.getPlaneAddress(1) : block.getBytesAddress();
      arena.kernels.refineRule(this.#windows, 0, symbols, this.#isBinary, gathered);
    } else if ((candidates.length - 1) * estimateMaskCost(group, length) < 2 * estimateKeyedCost(group, length)) {
      for (const rule of candidates) {
        const mask = selection.computeMask(group.getConditions(rule - offset));
        arena.kernels.gatherMasked(block.getBytesAddress(), length, mask, gathered);
        arena.kernels.refineRule(this.#windows, rule, gathered, false, gathered);
      }
    } else this.#refineByKeys(group, offset, candidates);
  }

  /** Sorts the block by rule, in one pass for the whole group. */
  #refineByKeys(group: RuleGroup, offset: number, candidates: Uint32Array): void {
    const { block, layout, selection, countersAddress } = this.#counter;
    const { arena, symbolCount } = block;
    const ruleCount = group.countRules(layout.trialCount);
    const rows = countersAddress + 4 * offset * symbolCount;
    arena.kernels.initializeCursors(rows, ruleCount, symbolCount, this.#gathered, this.#cursors);
    selection.forEachKeyTile(group, 0, block.length, (keys, mask, trialCount, symbols) =>
      arena.kernels.scatterByKey(keys, mask, trialCount, symbols, this.#cursors),
    );
    const ends = arena.viewWords(this.#cursors, ruleCount);
    for (const rule of candidates) {
      const start = rule === offset ? this.#gathered : ends[rule - offset - 1];
      arena.kernels.refineRule(this.#windows, rule, start, false, start);
    }
  }
}
