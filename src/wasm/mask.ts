import type { PackedBits } from "../core/packed-bits.ts";
import type { Block } from "./block.ts";
import type { Column, Plane } from "./block-cache.ts";

/** The first index, in a block at `position`, of a trial with this `phase`. */
export function getFirstPhaseIndex(position: number, modulus: number, phase: number): number {
  return (phase - (position % modulus) + modulus) % modulus;
}

/** A bit plane of the selected trials of a block. Each `keep` method clears the trials that fail a test. */
export class Mask {
  readonly block: Block;
  readonly address: number;
  readonly #scratch: number;

  constructor(block: Block) {
    this.block = block;
    this.address = block.arena.allocate(block.capacity / 8);
    this.#scratch = block.arena.allocate(Math.max(block.capacity / 8, block.historyCapacity));
  }

  /** Selects exactly the indices from `from` up to `to`. */
  selectRange(from: number, to: number): void {
    this.block.arena.kernels.fillMask(this.address, from, to, this.block.length);
  }

  clearRange(from: number, to: number): void {
    this.block.arena.kernels.clearBits(this.address, from, to);
  }

  keepPhase(modulus: number, phase: number): void {
    const { arena, length, position } = this.block;
    arena.kernels.restrictToPeriod(this.address, length, getFirstPhaseIndex(position, modulus, phase), modulus);
  }

  /** Keeps the trials for which `pattern`, with its oldest symbol first, ends `lag` trials earlier. */
  keepPattern(lag: number, pattern: readonly number[]): void {
    const { block, address } = this;
    const { arena, length } = block;
    if (block.symbolCount === 2) {
      this.#keepBits(block.getPlaneAddress(1), lag, pattern);
      return;
    }
    const oldest = block.getBytesAddress() - lag - pattern.length + 1;
    pattern.forEach((symbol, index) => {
      arena.kernels.restrictToSymbol(address, length, oldest + index, symbol, true);
    });
  }

  /** Keeps the trials for which `plane` has `bits`, with the oldest first, ending `lag` trials earlier. */
  keepPlanePattern(plane: Plane, lag: number, bits: readonly number[]): void {
    this.#keepBits(plane.getAddress(), lag, bits);
  }

  #keepBits(planeAddress: number, lag: number, bits: readonly number[]): void {
    const { arena, length } = this.block;
    arena.viewBytes(this.#scratch, bits.length).set(bits);
    arena.kernels.restrictToLaggedBits(this.address, length, planeAddress, lag, this.#scratch, bits.length);
  }

  /** Keeps the trials for which the symbol `lag` trials earlier is not `symbol`. */
  keepOtherSymbols(lag: number, symbol: number): void {
    const { block } = this;
    block.arena.kernels.restrictToSymbol(this.address, block.length, block.getBytesAddress() - lag, symbol, false);
  }

  /** Keeps the trials whose value in `column` is one of the `valueCount` integers from `min` on. */
  keepColumnRange(column: Column, min: number, valueCount: number): void {
    this.block.arena.kernels.restrictToColumn(this.address, this.block.length, column.getAddress(), min, valueCount);
  }

  keepPlane(plane: Plane, bit = 1): void {
    this.block.arena.kernels.restrictToPlane(this.address, this.block.length, plane.getAddress(), bit);
  }

  /** Keeps the trials that are set in `selected`, which has a bit for each trial of the sequence. */
  keepPackedBits(selected: PackedBits): void {
    const { arena, length, position } = this.block;
    const bits = selected.bits.subarray(Math.floor(position / 8), Math.ceil((position + length) / 8));
    arena.viewBytes(this.#scratch, bits.length).set(bits);
    arena.kernels.reverseBits(this.#scratch, bits.length);
    arena.kernels.restrictToShiftedBits(this.address, length, this.#scratch, position % 8);
  }
}
