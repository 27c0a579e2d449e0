import type { Arena } from "./arena.ts";

/** Natures draw this many trials at a time, so blocks are fastest when they start at a multiple of it. */
export const RNG_BLOCK_SIZE = 4096;
/** The maximum number of trials in a block. Its plane then stays in a core's own cache. */
export const MAX_BLOCK_LENGTH = 2 ** 20;
/** The longest row, in bytes, that the periods kernel may sum. A plane has capacity for 16 such rows of padding. */
export const MAX_ROW_BYTES = 4096;
/** With at most this many, the planes of a block are all kept. */
const MAX_CACHED_PLANES = 8;

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/**
 * The trials being counted, after the history that rules may read. They arrive as symbols, one a byte, or for a coin
 * as a plane, one a bit. The other form is made only if a kernel asks for it.
 */
export class Block {
  readonly arena: Arena;
  readonly symbolCount: number;
  readonly capacity: number;
  /** How many earlier trials the rules read. */
  readonly historyDepth: number;
  /** How many trials of history lie before the bytes, and before a coin's plane. */
  readonly historyCapacity: number;
  /** The distance between planes. */
  readonly planeStride: number;
  position = 0;
  length = 0;
  /** Changes with the contents, so that derived buffers can be cached until then. */
  revision = 0;
  readonly #bytes: number;
  readonly #planes: number;
  /** The symbol that each plane now holds, or 0. */
  readonly #cachedSymbols: number[];
  #hasBytes = true;

  constructor(arena: Arena, symbolCount: number, historyDepth: number, trialCount: number) {
    this.arena = arena;
    this.symbolCount = symbolCount;
    this.historyDepth = historyDepth;
    this.capacity = Math.min(roundUp(Math.max(trialCount, 1), RNG_BLOCK_SIZE), MAX_BLOCK_LENGTH);
    this.historyCapacity = roundUp(Math.max(historyDepth, 1), 512);
    this.planeStride = this.capacity / 8 + 17 * MAX_ROW_BYTES;
    this.#cachedSymbols = new Array<number>(Math.min(symbolCount - 1, MAX_CACHED_PLANES)).fill(0);
    this.#bytes = arena.allocate(this.historyCapacity + this.capacity) + this.historyCapacity;
    this.#planes =
      arena.allocate(this.historyCapacity / 8 + this.#cachedSymbols.length * this.planeStride) +
      this.historyCapacity / 8;
  }

  /** Where to write symbols before `acceptBytes`. */
  viewInput(from: number, length: number): Uint8Array {
    return this.arena.viewBytes(this.#bytes + from, length);
  }

  acceptBytes(length: number): void {
    this.length = length;
    this.revision++;
    this.#hasBytes = true;
    this.#cachedSymbols.fill(0);
  }

  /** Takes a coin's trials from `write`, which gets the address of the plane. */
  acceptPlane(length: number, write: (plane: number) => void): void {
    write(this.#planes);
    this.length = length;
    this.revision++;
    this.#hasBytes = false;
    this.#cachedSymbols[0] = 1;
  }

  getBytesAddress(): number {
    if (!this.#hasBytes) this.arena.kernels.unpackPlane(this.#planes, this.length, this.#bytes);
    this.#hasBytes = true;
    return this.#bytes;
  }

  /** A view of the block's symbols. */
  viewSymbols(): Uint8Array {
    return this.arena.viewBytes(this.getBytesAddress(), this.length);
  }

  /** The plane of a symbol from 1 up. Bits past the block's length may hold anything. */
  getPlaneAddress(symbol: number): number {
    const slot = (symbol - 1) % MAX_CACHED_PLANES;
    const plane = this.#planes + slot * this.planeStride;
    if (this.#cachedSymbols[slot] !== symbol) this.arena.kernels.packPlane(this.#bytes, this.length, symbol, plane);
    this.#cachedSymbols[slot] = symbol;
    return plane;
  }

  /** Whether `getPlanesAddress` can be called. */
  get cachesPlanes(): boolean {
    return this.symbolCount - 1 <= MAX_CACHED_PLANES;
  }

  /** The planes of symbols 1 and up, `planeStride` apart. */
  getPlanesAddress(): number {
    for (let symbol = 1; symbol < this.symbolCount; symbol++) this.getPlaneAddress(symbol);
    return this.#planes;
  }

  /** Adds the trials from `from` up to `to` to a row of counters. */
  countRange(from: number, to: number, row: number): void {
    const { kernels } = this.arena;
    if (this.cachesPlanes)
      kernels.countBits(this.getPlanesAddress(), this.planeStride, from, to, this.symbolCount, row);
    else kernels.countBytes(this.getBytesAddress(), from, to, this.symbolCount, row);
  }

  /** Where a position lies in this block, or the nearer end. */
  clampPosition(position: number): number {
    return Math.min(Math.max(position - this.position, 0), this.length);
  }

  /** A view of the last symbols before the block. */
  viewHistory(historyDepth: number): Uint8Array {
    const length = Math.min(historyDepth, this.position);
    return this.viewInput(-length, length);
  }

  /** Moves to a position, given the symbols just before it. */
  seek(position: number, history: Uint8Array): void {
    this.position = position;
    const retainedHistory = history.length > this.historyCapacity ? history.subarray(-this.historyCapacity) : history;
    this.viewInput(-retainedHistory.length, retainedHistory.length).set(retainedHistory);
    this.#packHistory();
  }

  /** Makes the block history. */
  advance(): void {
    const { length, historyCapacity } = this;
    if (!this.#hasBytes) {
      const from = Math.max(length - historyCapacity, 0) & ~31;
      this.arena.kernels.unpackPlane(this.#planes + from / 8, length - from, this.#bytes + from);
    }
    this.viewInput(-historyCapacity, historyCapacity + length).copyWithin(0, length);
    this.#packHistory();
    this.position += length;
    this.acceptBytes(0);
  }

  #packHistory(): void {
    if (this.symbolCount !== 2) return;
    this.arena.kernels.packPlane(
      this.#bytes - this.historyCapacity,
      this.historyCapacity,
      1,
      this.#planes - this.historyCapacity / 8,
    );
  }
}
