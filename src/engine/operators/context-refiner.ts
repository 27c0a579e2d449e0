import type { RuleSet } from "../../rules/rule-set.ts";
import type { Block } from "../../wasm/block.ts";

/** The bits of a record, which holds a trial and its context. */
const RECORD_BITS = 16;
/** The approximate nanoseconds for a trial in one level of the sort. */
const LEVEL_COST = 0.2;

/** Refines the windows of contexts of every depth in one radix sort of the block. */
export class ContextRefiner {
  readonly #block: Block;
  readonly #symbolBits: number;
  readonly #maxDepth: number = 0;
  /** The address of the kernels' `ContextTree`. */
  readonly #tree: number = 0;

  /** `windows` is the address of the kernels' `Windows`. */
  constructor(block: Block, { groups, outcomes }: RuleSet, windows: number) {
    const { arena, capacity, symbolCount } = block;
    this.#block = block;
    this.#symbolBits = 32 - Math.clz32(symbolCount - 1);
    if (symbolCount === 1 || symbolCount > outcomes.count) return;
    for (const { shape } of groups) {
      if (shape?.type !== "contexts" || (shape.depth + 1) * this.#symbolBits > RECORD_BITS) continue;
      this.#maxDepth = Math.max(this.#maxDepth, shape.depth);
    }
    if (this.#maxDepth === 0) return;
    this.#tree = arena.allocate(arena.kernels.getContextTreeSize(this.#symbolBits, this.#maxDepth, capacity));
    arena.kernels.initializeContextTree(this.#tree, windows, this.#symbolBits, this.#maxDepth, capacity);
  }

  supportsDepth(depth: number): boolean {
    return depth <= this.#maxDepth;
  }

  /** The approximate nanoseconds for `ruleCount` rules, whose paths share about log2(`ruleCount`) levels of the tree. */
  estimateCost(ruleCount: number): number {
    const levelCount = Math.min(this.#maxDepth * this.#symbolBits, Math.log2(ruleCount) + 1);
    return this.#block.length * LEVEL_COST * (2 + levelCount);
  }

  #getSourceAddress(): number {
    return this.#symbolBits === 1 ? this.#block.getPlaneAddress(1) : this.#block.getBytesAddress();
  }

  /** Adds contexts of `depth`, a view in the arena, to the next `refineRules`. Rule `offset` is context 0. */
  addRules(rules: Uint32Array, offset: number, depth: number): void {
    const { arena, length } = this.#block;
    const source = this.#getSourceAddress();
    arena.kernels.addContextRules(this.#tree, rules.byteOffset, rules.length, offset, depth, source, length);
  }

  /** Refines the rules that were added, and removes them. */
  refineRules(): void {
    const { arena, length } = this.#block;
    arena.kernels.refineContexts(this.#tree, this.#getSourceAddress(), length);
  }
}
