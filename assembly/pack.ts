// Between the forms of a block: the user's bytes, symbols (one a byte) and planes (one a bit).
import { compareBytes } from "./bits";

/** Marks the trials that have `symbol`. Writes whole 64-bit words, so the caller clears what follows. */
export function packPlane(bytes: usize, trialCount: u32, symbol: u32, plane: usize): void {
  const expected = i8x16.splat(<i8>symbol);
  for (const end = bytes + trialCount; bytes < end; bytes += 64, plane += 8) {
    store<u32>(plane, inline.always(compareBytes(bytes, expected)));
    store<u32>(plane, inline.always(compareBytes(bytes + 32, expected)), 4);
  }
}

function packLowBits(bytes: v128): u32 {
  return i8x16.bitmask(i16x8.shl(bytes, 7));
}

/** Packs bytes that are all 0 or 1, and returns whether they are. `trialCount` must be a multiple of 64. */
export function packBinaryBytes(bytes: usize, trialCount: u32, plane: usize): bool {
  assert((trialCount & 63) == 0, "packBinaryBytes: trialCount must be a multiple of 64");
  let union = i8x16.splat(0);
  for (const end = bytes + trialCount; bytes < end; bytes += 64, plane += 8) {
    const a = v128.load(bytes);
    const b = v128.load(bytes, 16);
    const c = v128.load(bytes, 32);
    const d = v128.load(bytes, 48);
    union = v128.or(union, v128.or(v128.or(a, b), v128.or(c, d)));
    store<u16>(plane, inline.always(packLowBits(a)));
    store<u16>(plane, inline.always(packLowBits(b)), 2);
    store<u16>(plane, inline.always(packLowBits(c)), 4);
    store<u16>(plane, inline.always(packLowBits(d)), 6);
  }
  return !v128.any_true(v128.and(union, i8x16.splat(-2)));
}

/** The byte of a plane for each of 16 lanes, and the bit of that byte. V8 would rebuild a constant in each iteration. */
const UNPACK_VECTORS = memory.data<u32>(
  [0, 0, 0x01010101, 0x01010101, 0x08040201, 0x80402010, 0x08040201, 0x80402010],
  16,
);

/** One byte for each bit. Writes whole groups of 32. */
export function unpackPlane(plane: usize, trialCount: u32, bytes: usize): void {
  const indices = v128.load(UNPACK_VECTORS);
  const bits = v128.load(UNPACK_VECTORS, 16);
  const one = v128.load64_splat(UNPACK_VECTORS, 8);
  for (const end = bytes + trialCount; bytes < end; bytes += 32, plane += 4) {
    v128.store(bytes, i8x16.min_u(v128.and(i8x16.swizzle(v128.load32_zero(plane), indices), bits), one));
    v128.store(bytes, i8x16.min_u(v128.and(i8x16.swizzle(v128.load32_zero(plane, 2), indices), bits), one), 16);
  }
}

/** Users' packed bits start at the high bit of a byte, and planes at the low one. */
export function reverseBits(bytes: usize, count: u32): void {
  const reversed = i8x16(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
  const raised = i8x16.shl(reversed, 4);
  const nibble = i8x16.splat(15);
  for (const end = bytes + count; bytes < end; bytes += 16) {
    const bits = v128.load(bytes);
    const low = i8x16.swizzle(raised, v128.and(bits, nibble));
    v128.store(bytes, v128.or(low, i8x16.swizzle(reversed, v128.and(i16x8.shr_u(bits, 4), nibble))));
  }
}

/** The largest of the bytes, after `offset` is taken from each modulo 256. */
export function findMaxByte(bytes: usize, count: u32, offset: u32): u32 {
  const end = bytes + count;
  const offsets = i8x16.splat(<i8>offset);
  let lanes = i8x16.splat(0);
  for (; bytes + 64 <= end; bytes += 64) {
    const a = i8x16.max_u(i8x16.sub(v128.load(bytes), offsets), i8x16.sub(v128.load(bytes, 16), offsets));
    const b = i8x16.max_u(i8x16.sub(v128.load(bytes, 32), offsets), i8x16.sub(v128.load(bytes, 48), offsets));
    lanes = i8x16.max_u(lanes, i8x16.max_u(a, b));
  }
  let maximum: u32 = 0;
  const halves = i64x2.extract_lane(lanes, 0);
  for (let shift: u64 = 0; shift < 64; shift += 8) {
    maximum = max(maximum, max<u32>(<u8>(halves >> shift), <u8>(i64x2.extract_lane(lanes, 1) >> shift)));
  }
  for (; bytes < end; bytes++) maximum = max(maximum, (<u32>load<u8>(bytes) - offset) & 255);
  return maximum;
}

function markEachByte(bytes: usize, count: u32, observedFlags: usize): void {
  for (let i: u32 = 0; i < count; i++) store<u8>(observedFlags + load<u8>(bytes + i), 1);
}

/** Sets `observedFlags[b]` for each byte b. */
export function markObservedBytes(bytes: usize, count: u32, observedFlags: usize): void {
  markEachByte(bytes, min<u32>(count, 256), observedFlags);
  // Labels are nearly always consecutive, and then one vector pass shows that the rest has nothing new.
  let first: u32 = 0;
  while (first < 256 && load<u8>(observedFlags + first) == 0) first++;
  let end = first;
  while (end < 256 && load<u8>(observedFlags + end) != 0) end++;
  if (findMaxByte(bytes, count, first) >= end - first) markEachByte(bytes, count, observedFlags);
}

const SYMBOLS = memory.data(2 * 256, 16);

/** Where `translateBytes` finds a 16-bit entry for each byte. */
export function getSymbolTableAddress(): usize {
  return SYMBOLS;
}

/** Translates whole vectors while each byte and its entry are below 16 and 255. Returns the number of bytes done. */
function translateSmallBytes(bytes: usize, count: u32): u32 {
  // The complement of an entry is zero where it saturates, as is the swizzle of a byte from 16 up.
  const complements = v128.not(i8x16.narrow_i16x8_u(v128.load(SYMBOLS), v128.load(SYMBOLS, 16)));
  let index: u32 = 0;
  for (; index + 16 <= count; index += 16) {
    const entries = i8x16.swizzle(complements, v128.load(bytes + index));
    if (!i8x16.all_true(entries)) break;
    v128.store(bytes + index, v128.not(entries));
  }
  return index;
}

/** Replaces bytes by their entries. Returns the index of the first entry above 255, or `count`. */
export function translateBytes(bytes: usize, count: u32): u32 {
  for (let i = translateSmallBytes(bytes, count); i < count; i++) {
    const symbol = load<u16>((<u32>load<u8>(bytes + i)) << 1, SYMBOLS);
    if (symbol > 255) return i;
    store<u8>(bytes + i, symbol);
  }
  return count;
}
