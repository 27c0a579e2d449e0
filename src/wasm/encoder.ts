import type { Arena } from "./arena.ts";
import type { Block } from "./block.ts";

/** In a table of symbols: a byte that stands for no outcome. */
export const NO_SYMBOL = 256;

/** Turns users' bytes and packed bits into symbols. */
export class ByteEncoder {
  readonly symbolsByByte: Uint16Array;
  /** Bytes below this are their own symbols, and need only be checked. */
  readonly #identityCount: number;

  constructor(symbolsByByte: Uint16Array) {
    let identityCount = 0;
    while (identityCount < symbolsByByte.length && symbolsByByte[identityCount] === identityCount) identityCount++;
    this.symbolsByByte = symbolsByByte;
    this.#identityCount = identityCount;
  }

  /** Works in place. Returns the index of the first byte that is no outcome, which is left as it was, or the length. */
  encodeBytes(arena: Arena, { byteOffset, length }: Uint8Array): number {
    const { kernels } = arena;
    if (this.#identityCount > 0 && kernels.findMaxByte(byteOffset, length, 0) < this.#identityCount) return length;
    arena.writeArray(kernels.getSymbolTableAddress(), this.symbolsByByte);
    return kernels.translateBytes(byteOffset, length);
  }

  /** Whether packed bits are a coin's plane without translation. */
  keepsBits(block: Block): boolean {
    return block.symbolCount === 2 && this.#identityCount >= 2;
  }
}

/** Fills a block with the packed bits that `read` writes, which start at a whole byte. */
export function acceptPackedBits(block: Block, length: number, read: (target: Uint8Array) => void): void {
  block.acceptPlane(length, (plane) => {
    const count = Math.ceil(length / 8);
    read(block.arena.viewBytes(plane, count));
    block.arena.kernels.reverseBits(plane, count);
  });
}

type ChunkReader = (chunk: Uint8Array, offset: number) => void;

/**
 * Fills a coin's block with the symbols that `readSymbols` writes. Every chunk uses the same bytes, which stay in the
 * cache. If `readUnchecked` writes only zeros and ones for a chunk, those are its symbols, and one pass checks and packs them.
 */
export function packChunks(
  block: Block,
  length: number,
  size: number,
  readSymbols: ChunkReader,
  readUnchecked?: ChunkReader,
): void {
  const { kernels } = block.arena;
  const scratch = block.viewInput(0, size);
  const address = scratch.byteOffset;
  block.acceptPlane(length, (plane) => {
    for (let offset = 0; offset < length; offset += size) {
      const chunk = length - offset < size ? scratch.subarray(0, length - offset) : scratch;
      if (readUnchecked && chunk === scratch) {
        readUnchecked(chunk, offset);
        if (kernels.packBinaryBytes(address, size, plane + offset / 8)) continue;
      }
      readSymbols(chunk, offset);
      kernels.packPlane(address, chunk.length, 1, plane + offset / 8);
    }
  });
}

const SCAN_CHUNK_BYTES = 2 ** 16;

/** The values that occur among the first `count` bytes that `read` gives. */
export function findDistinctBytes(
  arena: Arena,
  count: number,
  read: (target: Uint8Array, offset: number) => void,
): number[] {
  const scratch = arena.allocate(SCAN_CHUNK_BYTES);
  const observedFlags = arena.allocateZeroed(256);
  for (let offset = 0; offset < count; offset += SCAN_CHUNK_BYTES) {
    const length = Math.min(SCAN_CHUNK_BYTES, count - offset);
    read(arena.viewBytes(scratch, length), offset);
    arena.kernels.markObservedBytes(scratch, length, observedFlags);
  }
  const values: number[] = [];
  const flags = arena.viewBytes(observedFlags, 256);
  for (let byte = 0; byte < 256; byte++) if (flags[byte]) values.push(byte);
  return values;
}

/** A copy of a coin's block, whose length is a multiple of 8, as packed bits with the first trial in the high bit. */
export function copyPackedBits(block: Block): Uint8Array<ArrayBuffer> {
  const { arena } = block;
  const plane = block.getPlaneAddress(1);
  const byteCount = block.length / 8;
  arena.kernels.reverseBits(plane, byteCount);
  const bits = arena.viewBytes(plane, byteCount).slice();
  // The second reversal restores the plane.
  arena.kernels.reverseBits(plane, byteCount);
  return bits;
}
