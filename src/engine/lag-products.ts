// Counts groups of one lag each from the products of bit planes, which one kernel finds for every lag at once.

import { sumValues } from "../core/vectors.ts";
import type { RuleGroup } from "../rules/group.ts";
import type { Block } from "../wasm/block.ts";
import type { Plane } from "../wasm/block-cache.ts";
import { createEventPlane } from "../wasm/event-plane.ts";
import { chooseGeneralKernel, estimateCorrelationCost, estimatePackCost } from "./costs.ts";
import type { PlanContext, PlannedGroup, SharedPlan } from "./plan-types.ts";

/** The lag, from 2 up, of a group that partitions trials by one earlier outcome, or 0. No two groups have the same. */
export function getSingleLag({ shape }: RuleGroup): number {
  return shape?.type === "pattern" && shape.length === 1 ? shape.lag : 0;
}

function getMaxLag(members: readonly PlannedGroup[]): number {
  return members.reduce((max, { group }) => Math.max(max, getSingleLag(group)), 0);
}

export function estimateLagProductsCost(block: Block, members: readonly PlannedGroup[], blockLength: number): number {
  const planeCount = block.symbolCount - 1;
  if (planeCount === 0) return Infinity;
  const pairCost = estimateCorrelationCost(getMaxLag(members), members.length, blockLength);
  return planeCount * (estimatePackCost(blockLength) + planeCount * pairCost);
}

/**
 * Symbol 0 has no plane. In a product it stands for every trial, and the other symbols are subtracted from it, so the
 * counters follow from the products by inclusion and exclusion.
 */
class LagProducts {
  readonly #block: Block;
  readonly #outcomeCount: number;
  /** The address of the counters of each lag, or 0 for a lag without a group. */
  readonly #addressesByLag: Uint32Array;
  readonly #historyBytes: number;
  /** The planes of symbols 1 and up, with their history. */
  readonly #planes: Plane[] = [];
  readonly #scratch: number;
  readonly #products: number;

  constructor(block: Block, members: readonly PlannedGroup[], outcomeCount: number) {
    const { arena, symbolCount } = block;
    const maxLag = getMaxLag(members);
    this.#block = block;
    this.#outcomeCount = outcomeCount;
    this.#addressesByLag = new Uint32Array(maxLag + 1);
    for (const { group, address } of members) this.#addressesByLag[getSingleLag(group)] = address;
    this.#historyBytes = Math.ceil(maxLag / 8);
    for (let symbol = 1; symbol < symbolCount; symbol++) {
      this.#planes.push(createEventPlane(block, new Uint8Array(symbolCount).with(symbol, 1)));
    }
    this.#scratch = arena.allocate(arena.kernels.getCorrelationScratchSize(this.#historyBytes));
    this.#products = arena.allocate(32 * (this.#historyBytes + 17)) + 32;
  }

  countBlock(): void {
    const { arena, length, position, symbolCount } = this.#block;
    const historyBits = 8 * this.#historyBytes;
    const planes = this.#planes.map((plane) => plane.getAddress());
    for (const plane of planes) {
      arena.kernels.clearBits(plane - this.#historyBytes, 0, Math.max(historyBits - position, 0));
      arena.kernels.clearBits(plane, length, length + 8);
    }
    const products = arena.viewWords(this.#products, historyBits + 1);
    for (let current = 1; current < symbolCount; current++) {
      for (let lagged = 1; lagged < symbolCount; lagged++) {
        const currentPlane = planes[current - 1];
        const laggedPlane = planes[lagged - 1];
        arena.kernels.correlatePlanes(
          currentPlane,
          laggedPlane,
          length,
          this.#historyBytes,
          this.#scratch,
          this.#products,
        );
        this.#addProducts(lagged, current, products);
        if (lagged === current) this.#addMarginals(current, currentPlane, products);
      }
    }
    for (let lag = 1; lag <= historyBits; lag++) products[historyBits - lag] = length - this.#block.clampPosition(lag);
    this.#addProducts(0, 0, products);
  }

  /** Adds the products of `symbol` with symbol 0. The last of `products`, for lag 0, is the count of `symbol`. */
  #addMarginals(symbol: number, plane: number, products: Uint32Array): void {
    const { arena, length, position } = this.#block;
    const historyBits = products.length - 1;
    const bytes = arena.viewBytes(plane - this.#historyBytes, this.#historyBytes + Math.ceil(length / 8));
    const getBit = (index: number): number => (bytes[(historyBits + index) >> 3] >> (index & 7)) & 1;
    // Each further lag moves the range of the earlier trials back by one.
    for (let lag = 1, index = historyBits - 1; index >= 0; lag++, index--) {
      products[index] = products[index + 1] + getBit(-lag) - getBit(length - lag);
    }
    this.#addProducts(symbol, 0, products);
    // It also excludes the trial at position `lag - 1`, which has no trial that far back.
    for (let lag = 1, index = historyBits - 1; index >= 0; lag++, index--) {
      const excluded = lag - 1 - position;
      products[index] = products[index + 1] - (excluded >= 0 && excluded < length ? getBit(excluded) : 0);
    }
    this.#addProducts(0, symbol, products);
  }

  #addProducts(lagged: number, current: number, products: Uint32Array): void {
    const { arena, symbolCount } = this.#block;
    const addresses = this.#addressesByLag;
    const words = arena.viewWords(0, arena.size / 4);
    // A missing trial has no rule, so its row is not stored.
    const rowOffset = lagged < this.#outcomeCount ? lagged * symbolCount : -1;
    for (let lag = 1; lag < addresses.length; lag++) {
      const first = addresses[lag] / 4;
      const count = products[products.length - 1 - lag];
      if (first === 0) continue;
      if (rowOffset >= 0) words[first + rowOffset + current] += count;
      if (rowOffset >= 0 && current > 0) words[first + rowOffset] -= count;
      if (lagged > 0) words[first + current] -= count;
      if (lagged > 0 && current > 0) words[first] += count;
    }
  }
}

/** Counts the groups of one lag among `entries` together, if that is cheapest. */
export function planLagProducts(
  { block, blockLength }: PlanContext,
  entries: readonly PlannedGroup[],
  outcomeCount: number,
): SharedPlan | undefined {
  const members = entries.filter(({ group }) => getSingleLag(group) > 0);
  if (members.length < 2) return undefined;
  const ownCost = sumValues(members.map((member) => chooseGeneralKernel(block, member, blockLength).cost));
  if (ownCost <= estimateLagProductsCost(block, members, blockLength)) return undefined;
  const products = new LagProducts(block, members, outcomeCount);
  return { members, pass: () => products.countBlock() };
}
