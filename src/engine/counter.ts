import type { Counts } from "../core/counts.ts";
import { allocateCodes } from "../core/counts.ts";
import type { RuleLayout } from "../rules/layout.ts";
import type { Block } from "../wasm/block.ts";
import { CountingPlan } from "./counting-plan.ts";
import type { Operator } from "./operator.ts";
import { RuleSelection } from "./selection.ts";

/** Counters are flushed after this many trials, so that they stay below 2^31. */
const FLUSH_INTERVAL = 2 ** 30;

/** Counts blocks for every rule. Kernels add to 32-bit counters, which `flushTotals` moves into exact doubles. */
export class Counter {
  readonly block: Block;
  readonly layout: RuleLayout;
  readonly selection: RuleSelection;
  /** Both tables are indexed as [rule][symbol]. */
  readonly countersAddress: number;
  readonly totalsAddress: number;
  readonly #plan: CountingPlan;
  #unflushedCount = 0;
  /** Folds add, so the counters must be flushed before they are folded again. */
  #isFolded = false;
  /** Until the first flush, only `all` has totals. A short job thus never touches the rest of that table. */
  #hasTotals = false;

  /** The plan is optimized for blocks of about `blockLength` trials, and counts that are read every `foldInterval`. */
  constructor(block: Block, layout: RuleLayout, blockLength: number, foldInterval: number = blockLength) {
    const { arena, symbolCount } = block;
    this.block = block;
    this.layout = layout;
    this.countersAddress = arena.allocateZeroed(4 * layout.counterCount);
    this.totalsAddress = arena.allocate(8 * layout.counterCount);
    arena.viewDoubles(this.totalsAddress, symbolCount).fill(0);
    this.selection = new RuleSelection(block, layout, () => arena.viewDoubles(this.totalsAddress, symbolCount));
    this.#plan = new CountingPlan(block, layout, this.selection, this.countersAddress, blockLength, foldInterval);
  }

  /** Counts the block, and runs `operators` on it. The caller then advances the block. */
  countBlock(operators: readonly Operator[]): void {
    const readsEveryRule = operators.some(({ ruleCount }) => ruleCount > 1);
    if (this.#isFolded || this.#unflushedCount >= FLUSH_INTERVAL) this.flushTotals();
    for (const runPass of this.#plan.passes) runPass();
    this.#unflushedCount += this.block.length;
    if (readsEveryRule) this.#foldCounters();
    for (const operator of operators) operator.processBlock();
    if (readsEveryRule) this.flushTotals();
    else this.#moveCounters(1);
    this.selection.advanceStates();
  }

  #foldCounters(): void {
    if (!this.#isFolded) for (const runFold of this.#plan.folds) runFold();
    this.#isFolded = true;
  }

  #moveCounters(ruleCount: number): void {
    this.block.arena.kernels.flushCounters(
      this.countersAddress,
      this.totalsAddress,
      ruleCount * this.block.symbolCount,
    );
  }

  /** Brings the totals up to date, and returns a view of them. */
  flushTotals(): Float64Array {
    const totals = this.block.arena.viewDoubles(this.totalsAddress, this.layout.counterCount);
    if (!this.#hasTotals) totals.fill(0, this.block.symbolCount);
    if (this.#unflushedCount > 0) {
      this.#foldCounters();
      this.#moveCounters(this.layout.ruleCount);
    }
    this.#hasTotals = true;
    this.#isFolded = false;
    this.#unflushedCount = 0;
    return totals;
  }

  copyCounts(): Counts {
    if (this.#hasTotals) return this.flushTotals().slice();
    this.#foldCounters();
    const { arena, symbolCount } = this.block;
    const overall = arena.viewDoubles(this.totalsAddress, symbolCount);
    // No rule counts more of a symbol than `all`. With many outcomes, a narrow copy saves most of a short job's time.
    let maxCount = 0;
    for (let symbol = 0; symbol < symbolCount; symbol++) maxCount = Math.max(maxCount, overall[symbol]);
    const counts = allocateCodes(maxCount, this.layout.counterCount);
    const width = counts.BYTES_PER_ELEMENT;
    const otherCount = counts.length - symbolCount;
    // The rules after `all` have no totals yet, so that part of the table serves as scratch.
    const counters = this.countersAddress + 4 * symbolCount;
    const scratch = this.totalsAddress + 8 * symbolCount;
    if (width < 4) arena.kernels.narrowCounters(counters, otherCount, width, scratch);
    counts.set(arena.viewLike(counts, width < 4 ? scratch : counters, otherCount), symbolCount);
    counts.set(overall);
    return counts;
  }
}
