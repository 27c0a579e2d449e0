// Joint histograms over families of byte-coded columns.
import { ArenaLease, runWithArena } from "./arena-pool.ts";

/** The base-2 logarithm of the counters per cell. Small histograms have four, which avoids store-to-load stalls. */
function getReplicaShift(cellCount: number): number {
  return cellCount <= 1024 ? 2 : 0;
}

/** Writes `table[b + 1] - 1` to `codes` for each byte b. Returns false unless every b is in [-1, 14] with a nonzero entry. */
export function recodeBytes(bytes: Uint8Array | Int8Array, table: Uint8Array, codes: Uint8Array): boolean {
  return runWithArena((arena) => {
    const tableAddress = arena.allocateCopy(table);
    const address = arena.allocate(codes.length);
    const buffer = arena.viewBytes(address, codes.length + 16);
    buffer.set(bytes);
    // The kernel reads whole vectors, so the padding must hold a valid byte.
    buffer.fill(buffer[0], codes.length);
    const isRecoded = arena.kernels.recodeSmallBytes(address, codes.length, tableAddress);
    if (isRecoded) codes.set(buffer.subarray(0, codes.length));
    return isRecoded;
  });
}

/** One histogram for each family of columns, in 32-bit counters that the caller drains before they overflow. */
export class FamilyHistograms {
  readonly #families: readonly (readonly number[])[];
  readonly #lease = new ArenaLease();
  readonly #arena = this.#lease.arena;
  #blockAddress = 0;
  #scratchAddress = 0;
  #layouts: { membersAddress: number; countersAddress: number; shift: number }[] = [];

  constructor(families: readonly (readonly number[])[]) {
    this.#families = families;
  }

  /** Allocates zeroed counters, for blocks of `blockLength` bytes in which column c has codes below `radices[c]`. */
  resetCounters(radices: readonly number[], blockLength: number): void {
    const arena = this.#arena;
    const stride = blockLength / radices.length;
    arena.reset();
    this.#blockAddress = arena.allocate(blockLength);
    this.#scratchAddress = arena.allocate(4 * stride);
    this.#layouts = this.#families.map((family) => {
      const cellCount = family.reduce((count, column) => count * radices[column], 1);
      const shift = getReplicaShift(cellCount);
      const members = family.flatMap((column) => [this.#blockAddress + column * stride, radices[column]]);
      return {
        membersAddress: arena.allocateCopy(new Uint32Array(members)),
        countersAddress: arena.allocateZeroed((4 * cellCount) << shift),
        shift,
      };
    });
  }

  /** Counts the first `recordCount` records of a column-major block. */
  countBlock(block: Uint8Array, recordCount: number): void {
    const arena = this.#arena;
    arena.viewBytes(this.#blockAddress, block.length).set(block);
    this.#layouts.forEach(({ membersAddress, countersAddress, shift }, family) => {
      const memberCount = this.#families[family].length;
      arena.kernels.countFamily(membersAddress, memberCount, recordCount, shift, this.#scratchAddress, countersAddress);
    });
  }

  /** Adds each family's counters to `tables[family]`, which has one entry per cell, and zeroes them. */
  drainCounters(tables: readonly Float64Array[]): void {
    this.#layouts.forEach(({ countersAddress, shift }, family) => {
      const totals = tables[family];
      const counters = this.#arena.viewWords(countersAddress, totals.length << shift);
      for (let index = 0; index < counters.length; index++) totals[index >> shift] += counters[index];
      counters.fill(0);
    });
  }

  [Symbol.dispose](): void {
    this.#lease[Symbol.dispose]();
  }
}
