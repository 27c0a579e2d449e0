import type { Block } from "../wasm/block.ts";
import { estimateHistogramCost } from "./costs.ts";
import type { PlanContext } from "./plan-types.ts";

/** The numbers of neighbouring trials that one increment of the histogram can count. */
const STRIDES = [1, 2, 4, 6, 8];
/** The kernels process at least one vector of byte counters. */
const MIN_WORD_BITS = 4;

/** The cheapest stride for contexts of `depth` that are drained every `foldInterval` trials, and its cost. */
export function chooseContextStride(depth: number, foldInterval: number): { stride: number; cost: number } {
  let best = { stride: 1, cost: Infinity };
  for (const stride of STRIDES) {
    const cost = estimateHistogramCost(1 << (depth + stride), stride, foldInterval);
    if (depth + stride >= MIN_WORD_BITS && cost < best.cost) best = { stride, cost };
  }
  return best;
}

/** Counts a coin's trials by their outcome and the `depth` outcomes before it. Counts accumulate until `drain`. */
export class ContextHistogram {
  readonly #block: Block;
  readonly #width: number;
  readonly #stride: number;
  readonly #address: number;
  readonly #scratch: number;
  #isEmpty = true;

  /** `trialCount` is the number of trials that are typically counted between two calls of `drain`. */
  constructor({ block, scratch }: PlanContext, depth: number, trialCount: number) {
    this.#block = block;
    this.#width = depth + 1;
    this.#stride = chooseContextStride(depth, trialCount).stride;
    const patternBytes = 4 * 2 ** this.#width;
    const wordCount = 2 ** (depth + this.#stride);
    this.#address = block.arena.allocateZeroed(patternBytes + wordCount);
    this.#scratch = scratch.reserve(4 * wordCount);
  }

  /** Adds the block's indices from `from` up to `to`, each of which must have `depth` earlier trials. */
  countRange(from: number, to: number): void {
    const block = this.#block;
    const history = block.getPlaneAddress(1) - block.historyCapacity / 8;
    const firstBit = block.historyCapacity + from - (this.#width - 1);
    block.arena.kernels.countContexts(history, firstBit, to - from, this.#width, this.#stride, this.#address);
    this.#isEmpty = false;
  }

  /** Passes the address of a counter for each pattern to `consume`, and clears them. The oldest trial is bit 0. */
  drain(consume: (patterns: number) => void): void {
    if (this.#isEmpty) return;
    const { arena } = this.#block;
    arena.kernels.reduceContexts(this.#address, this.#width, this.#stride, this.#scratch);
    consume(this.#address);
    arena.viewWords(this.#address, 2 ** this.#width).fill(0);
    this.#isEmpty = true;
  }
}
