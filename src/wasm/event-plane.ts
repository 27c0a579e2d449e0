// Planes that mark the trials whose symbol is in an event. A `membership` has a 1 for each symbol of the event.
import type { Arena } from "./arena.ts";
import type { Block } from "./block.ts";
import { BlockCache } from "./block-cache.ts";

type EventPacker = (bytesAddress: number, length: number, planeAddress: number) => void;

/** Selects the fastest kernel for `membership`. */
function createEventPacker({ kernels }: Arena, membership: Uint8Array): EventPacker {
  const first = membership.indexOf(1);
  if (first >= 0 && first === membership.lastIndexOf(1)) {
    return (bytes, length, plane) => kernels.packPlane(bytes, length, first, plane);
  }
  const bit = 31 - Math.clz32(first);
  if (first > 0 && membership.every((isMember, symbol) => isMember === ((symbol >> bit) & 1))) {
    return (bytes, length, plane) => kernels.packSymbolBit(bytes, length, bit, plane);
  }
  const table = new Uint8Array(32);
  membership.forEach((isMember, symbol) => {
    table[(symbol & 15) + 16 * (symbol >> 7)] |= isMember << ((symbol >> 4) & 7);
  });
  const [a, b, c, d, e, f, g, h] = new Int32Array(table.buffer);
  return (bytes, length, plane) => kernels.packMembers(bytes, length, plane, a, b, c, d, e, f, g, h);
}

/** Writes a bit for each of `length` symbols, in whole 64-bit words. The bits past `length` may hold anything. */
export function packEventPlane(
  arena: Arena,
  bytesAddress: number,
  length: number,
  membership: Uint8Array,
  planeAddress: number,
): void {
  createEventPacker(arena, membership)(bytesAddress, length, planeAddress);
}

/** The plane of a coin's symbol 1, which the block already holds with its history. */
class CoinPlane extends BlockCache {
  readonly #block: Block;

  constructor(block: Block) {
    super(block, 0, () => {});
    this.#block = block;
  }

  override getAddress(): number {
    return this.#block.getPlaneAddress(1);
  }
}

/**
 * The address is that of the block's index 0, and `block.historyCapacity` bits precede it. The bits past the block's
 * length, and those of trials that the block's history does not hold, may hold anything.
 */
export function createEventPlane(block: Block, membership: Uint8Array): BlockCache {
  const { arena, historyCapacity, symbolCount } = block;
  if (symbolCount === 2 && membership[0] === 0 && membership[1] === 1) return new CoinPlane(block);
  const historyBytes = historyCapacity / 8;
  const packEvent = createEventPacker(arena, membership);
  const computePlane = (address: number): void => {
    const length = historyCapacity + block.length;
    const plane = address - historyBytes;
    if (symbolCount !== 2) packEvent(block.getBytesAddress() - historyCapacity, length, plane);
    else arena.kernels.mapPlane(block.getPlaneAddress(1) - historyBytes, length, membership[0], membership[1], plane);
  };
  return new BlockCache(block, block.capacity / 8, computePlane, historyBytes);
}
