// A plane holds one bit a trial: trial i is bit i % 8 of byte i / 8. Planes and masks are read in whole vectors.

export function getPlaneByteLength(trialCount: u32): usize {
  return ((trialCount + 127) >> 7) << 4;
}

export function getBit(plane: usize, index: u32): u32 {
  return (load<u8>(plane + (index >> 3)) >> <u8>(index & 7)) & 1;
}

/** A word whose lowest `count` bits are set, for a count below 64. */
export function createLowMask(count: u32): u64 {
  return ((<u64>1) << count) - 1;
}

export function addToCounter(counter: usize, amount: u32): void {
  store<u32>(counter, load<u32>(counter) + amount);
}

export function intersectVector(target: usize, bits: v128): void {
  v128.store(target, v128.and(v128.load(target), bits));
}

/** The 128 bits that start `shift` (0 to 7) bits into `source`. Where the two loads overlap, they agree. */
export function loadShifted(source: usize, shift: i32): v128 {
  return v128.or(i64x2.shr_u(v128.load(source), shift), i64x2.shl(v128.load(source, 1), 8 - shift));
}

/** One bit for each of 32 bytes: whether it equals `expected`. */
export function compareBytes(bytes: usize, expected: v128): u32 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(bytes), expected));
  return low | (i8x16.bitmask(i8x16.eq(v128.load(bytes, 16), expected)) << 16);
}

/** One bit for each of the first `count` 64-bit words, up to 64 of them: whether it has a bit set. */
export function findNonzeroWords(words: usize, count: u32): u64 {
  let occupied: u64 = 0;
  for (let word: u32 = 0; word < min<u32>(count, 64); word += 2) {
    occupied |= (<u64>(i64x2.bitmask(i64x2.eq(v128.load(words + (word << 3)), i64x2.splat(0))) ^ 3)) << word;
  }
  return count < 64 ? occupied & createLowMask(count) : occupied;
}
