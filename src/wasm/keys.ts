import type { Block } from "./block.ts";
import type { Column, Plane } from "./block-cache.ts";

/** Keys are computed for this many trials at a time, so that they stay in the L1 cache. */
export const KEY_TILE_LENGTH = 2048;

/**
 * A 32-bit key for each trial of a tile of a block. Each `append` method adds a least significant digit, as
 * key = key * radix + digit.
 */
export class Keys {
  readonly block: Block;
  readonly address: number;
  /** The tile, as an index in the block and a number of trials. */
  start = 0;
  length = 0;

  constructor(block: Block) {
    this.block = block;
    this.address = block.arena.allocate(4 * KEY_TILE_LENGTH);
  }

  resetTile(start: number, length: number): void {
    this.start = start;
    this.length = length;
    this.block.arena.kernels.clearBits(this.address, 0, 32 * KEY_TILE_LENGTH);
  }

  appendPhase(modulus: number): void {
    const { arena, position } = this.block;
    arena.kernels.mixPhase(this.address, this.length, modulus, (position + this.start) % modulus);
  }

  /** Appends the `patternLength` symbols that end `lag` trials earlier, oldest first. */
  appendHistory(lag: number, patternLength: number, radix: number): void {
    const oldest = this.block.getBytesAddress() + this.start - lag - patternLength + 1;
    this.block.arena.kernels.mixHistory(this.address, this.length, oldest, patternLength, radix);
  }

  /** Appends the bits that `plane` has for the last `depth` trials, oldest first. */
  appendPlaneHistory(plane: Plane, depth: number): void {
    this.block.arena.kernels.mixPlaneHistory(this.address, this.length, plane.getAddress() + this.start / 8, depth);
  }

  appendColumn(column: Column, radix: number): void {
    this.block.arena.kernels.mixColumn(this.address, this.length, column.getAddress() + 4 * this.start, radix);
  }

  /** Appends `digit` for the block's indices from `from` up to `to`. */
  appendConstant(from: number, to: number, digit: number, radix: number): void {
    this.block.arena.kernels.mixConstant(this.address, from - this.start, to - this.start, digit, radix);
  }
}
