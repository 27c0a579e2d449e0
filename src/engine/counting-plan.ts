import type { RuleGroup } from "../rules/group.ts";
import type { RuleLayout } from "../rules/layout.ts";
import type { Refinement } from "../rules/rule-set.ts";
import type { CellRange, Term } from "../rules/term.ts";
import { forEachCellRange } from "../rules/terms/timeline.ts";
import type { Block } from "../wasm/block.ts";
import { ContextHistogram } from "./context-histogram.ts";
import { chooseGeneralKernel } from "./costs.ts";
import { countHistoryRange, getDigitLags, planMarginals } from "./history-marginals.ts";
import { planLagProducts } from "./lag-products.ts";
import type { PeriodicBatch } from "./masked-periods.ts";
import { batchPeriodicGroups, planMaskedPeriods } from "./masked-periods.ts";
import { PackedMasks } from "./packed-masks.ts";
import { planPeriods } from "./period-plan.ts";
import type { PlanContext, PlannedGroup, RangeKernel, SharedPlan, Step } from "./plan-types.ts";
import { Scratch } from "./scratch.ts";
import type { RuleSelection } from "./selection.ts";

function isRange({ shape }: Term): boolean {
  return shape?.type === "range";
}

function sumHistoryDepths({ terms }: RuleGroup): number {
  return terms.reduce((sum, { historyDepth }) => sum + historyDepth, 0);
}

/** Gives each group the cheapest kernel, and no pass at all where a finer group has one. */
export class CountingPlan {
  /** These add the block to the counters. */
  readonly passes: Step[] = [];
  /** These complete the counters: they drain histograms, and add finer groups to the groups that have no pass. */
  readonly folds: Step[] = [];
  readonly #block: Block;
  readonly #layout: RuleLayout;
  readonly #context: PlanContext;
  /** Whether there are two outcomes and no missing trials. */
  readonly #isCoin: boolean;
  #packedMasks: PackedMasks | undefined;

  /** The plan is optimized for blocks of about `blockLength` trials, and for folds every `foldInterval` trials. */
  constructor(
    block: Block,
    layout: RuleLayout,
    selection: RuleSelection,
    countersAddress: number,
    blockLength: number,
    foldInterval: number,
  ) {
    this.#block = block;
    this.#layout = layout;
    this.#context = { block, selection, scratch: new Scratch(block.arena), blockLength, foldInterval };
    this.#isCoin = block.symbolCount === 2 && layout.ruleSet.outcomes.count === 2;
    this.#planGroups(countersAddress);
  }

  #planGroups(countersAddress: number): void {
    const { ruleSet, offsets } = this.#layout;
    const entries = ruleSet.groups.map((group, index) => ({
      group,
      ruleCount: offsets[index + 1] - offsets[index],
      address: countersAddress + 4 * offsets[index] * this.#block.symbolCount,
    }));
    const addresses = new Map<RuleGroup, number>();
    for (const entry of entries) addresses.set(entry.group, entry.address);
    // A finer group is complete before it is folded, since it has more rules or, with one outcome, reads more history.
    entries.sort((a, b) => b.ruleCount - a.ruleCount || sumHistoryDepths(b.group) - sumHistoryDepths(a.group));
    const periodic: PlannedGroup[] = [];
    let others: PlannedGroup[] = [];
    const coarseFolds: Step[] = [];
    for (const entry of entries) {
      const { group, address } = entry;
      const refinement = ruleSet.findRefinement(group);
      if (refinement)
        coarseFolds.push(this.#planFold(group, address, refinement, addresses.get(refinement.finer) as number));
      else if (group.partitions.some(({ shape }) => shape?.type === "phases")) periodic.push(entry);
      else others.push(entry);
    }
    if (this.#isCoin) others = this.#addSharedPlan(planMarginals(this.#context, others), others);
    others = this.#addSharedPlan(planLagProducts(this.#context, others, ruleSet.outcomes.count), others);
    for (const entry of others) this.#planGroup(entry);
    if (periodic.length > 0) for (const batch of batchPeriodicGroups(periodic)) this.#planPeriodicBatch(batch);
    for (const fold of coarseFolds) this.folds.push(fold);
  }

  #planGroup(entry: PlannedGroup): void {
    this.#planPass(entry.group, this.#selectKernel(entry));
  }

  /** Adds the steps of `plan`, if there is one, and returns the `entries` that it does not count. */
  #addSharedPlan(plan: SharedPlan | undefined, entries: PlannedGroup[]): PlannedGroup[] {
    if (!plan) return entries;
    this.passes.push(plan.pass);
    if (plan.fold) this.folds.push(plan.fold);
    const planned = new Set(plan.members.map(({ group }) => group));
    return entries.filter(({ group }) => !planned.has(group));
  }

  #planPeriodicBatch(batch: PeriodicBatch): void {
    const { cofactor, members } = batch;
    const countRange = cofactor.terms.every(isRange)
      ? planPeriods(this.#context, batch.tables)
      : planMaskedPeriods(this.#context, batch, this.#layout.trialCount);
    if (countRange) this.#planPass(cofactor, countRange);
    else for (const member of members) this.#planGroup(member);
  }

  #planFold(group: RuleGroup, address: number, { finer, digit }: Refinement, finerAddress: number): Step {
    const block = this.#block;
    const { trialCount } = this.#layout;
    const outerCount = group.partitions
      .slice(0, digit)
      .reduce((count, partition) => count * partition.countCells(trialCount), 1);
    const fineLength = (finer.countRules(trialCount) * block.symbolCount) / outerCount;
    const coarseLength = (group.countRules(trialCount) * block.symbolCount) / outerCount;
    // The finer group does not select the first trials, where its history is incomplete.
    if (finer.start > group.start) {
      const lags = this.#isCoin && getDigitLags(group);
      this.#planPass(
        { start: group.start, end: finer.start },
        lags
          ? (from, to) => countHistoryRange(block, lags, address, from, to)
          : this.#createKeyedKernel(group, address),
      );
    }
    return () => block.arena.kernels.foldCounters(finerAddress, address, outerCount, fineLength, coarseLength);
  }

  #planPass({ start, end }: Pick<RuleGroup, "start" | "end">, countRange: RangeKernel): void {
    const block = this.#block;
    this.passes.push(() => {
      const from = block.clampPosition(start);
      const to = block.clampPosition(end);
      if (from < to) countRange(from, to);
    });
  }

  #selectKernel(entry: PlannedGroup): RangeKernel {
    const { group, ruleCount, address } = entry;
    const { block, blockLength } = this.#context;
    const { symbolCount } = block;
    // A range only narrows the indices that the kernel receives.
    const terms = group.terms.filter((term) => !isRange(term));
    if (terms.length === 0) return (from, to) => block.countRange(from, to, address);
    const shape = terms.length === 1 ? terms[0].shape : undefined;
    if (shape?.type === "timeline") return this.#createTimelineKernel(shape.getCellRange, address);
    const hasNoMissing = symbolCount === this.#layout.ruleSet.outcomes.count;
    if (shape?.type === "contexts" && hasNoMissing && symbolCount > 1) {
      if (symbolCount === 2) return this.#createContextKernel(group, shape.depth, address);
      const binCount = ruleCount * symbolCount ** 2;
      if (binCount <= 2 ** 16 && 4 * binCount < Math.min(blockLength, group.end - group.start))
        return this.#createPairKernel(shape.depth, binCount, address);
    }
    if (shape?.type === "packedMask" && group.terms.length === 1 && symbolCount === 2) {
      this.#packedMasks ??= new PackedMasks(block);
      const packedMasks = this.#packedMasks;
      return () =>
        packedMasks.isAligned
          ? packedMasks.countMask(shape.selected, address)
          : this.#countMasked(group.terms, address);
    }
    return chooseGeneralKernel(block, entry, blockLength).usesMasks
      ? this.#createMaskKernel(group, ruleCount, address)
      : this.#createKeyedKernel(group, address);
  }

  #createTimelineKernel(getCellRange: (position: number) => CellRange, address: number): RangeKernel {
    const block = this.#block;
    const countCell = (cell: number, from: number, to: number): void =>
      block.countRange(from, to, address + 4 * cell * block.symbolCount);
    return (from, to) => forEachCellRange(block, getCellRange, from, to, countCell);
  }

  #createContextKernel({ start, end }: RuleGroup, depth: number, address: number): RangeKernel {
    const block = this.#block;
    const histogram = new ContextHistogram(
      this.#context,
      depth,
      Math.min(this.#context.foldInterval, Math.max(end - start, 0)),
    );
    this.folds.push(() => histogram.drain((patterns) => block.arena.kernels.addContexts(patterns, depth + 1, address)));
    return (from, to) => histogram.countRange(from, to);
  }

  #createPairKernel(depth: number, binCount: number, address: number): RangeKernel {
    const block = this.#block;
    const histogram = this.#context.scratch.reserve(4 * binCount);
    return (from, to) => {
      const oldest = block.getBytesAddress() + from - depth;
      block.arena.kernels.countPairs(oldest, to - from, depth + 1, block.symbolCount, histogram, address);
    };
  }

  #createMaskKernel(group: RuleGroup, ruleCount: number, address: number): Step {
    const rules: (readonly Term[])[] = [];
    for (let rule = 0; rule < ruleCount; rule++) rules.push(group.getConditions(rule));
    const rowSize = 4 * this.#block.symbolCount;
    return () => {
      for (let rule = 0; rule < ruleCount; rule++) this.#countMasked(rules[rule], address + rule * rowSize);
    };
  }

  /** Adds the trials that satisfy `conditions` to the counters at `row`. */
  #countMasked(conditions: readonly Term[], row: number): void {
    const block = this.#block;
    const planes = block.getPlanesAddress();
    const mask = this.#context.selection.computeMask(conditions);
    block.arena.kernels.countMasked(mask, block.length, planes, block.planeStride, block.symbolCount, row);
  }

  #createKeyedKernel(group: RuleGroup, address: number): RangeKernel {
    const { arena, symbolCount } = this.#block;
    return (from, to) =>
      this.#context.selection.forEachKeyTile(group, from, to, (keys, mask, trialCount, symbols) =>
        arena.kernels.countKeyed(keys, mask, trialCount, symbols, symbolCount, address),
      );
  }
}
