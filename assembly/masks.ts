// A mask is a plane of selected trials. It starts full, and each condition of a rule clears the trials that fail it.
import { compareBytes, createLowMask, getPlaneByteLength, intersectVector, loadShifted } from "./bits";

export function clearBits(plane: usize, from: u32, to: u32): void {
  if (from >= to) return;
  const first = plane + (from >> 3);
  const last = plane + (to >> 3);
  const before = load<u8>(first) & <u8>createLowMask(from & 7);
  const after = load<u8>(last) & ~(<u8>createLowMask(to & 7));
  memory.fill(first, 0, last - first);
  store<u8>(last, after);
  store<u8>(first, load<u8>(first) | before);
}

/** Selects the trials from `from` up to `to`, out of `trialCount`. */
export function fillMask(mask: usize, from: u32, to: u32, trialCount: u32): void {
  const size = getPlaneByteLength(trialCount);
  memory.fill(mask, 255, size);
  clearBits(mask, 0, from);
  clearBits(mask, to, <u32>(size << 3));
}

/** Keeps the trials whose bit in `plane` equals `bit`. */
export function restrictToPlane(mask: usize, trialCount: u32, plane: usize, bit: i32): void {
  assert(<u32>bit <= 1, "restrictToPlane: bit must be 0 or 1");
  const flip = i32x4.splat(bit - 1);
  for (const end = mask + getPlaneByteLength(trialCount); mask < end; mask += 64, plane += 64) {
    inline.always(intersectVector(mask, v128.xor(v128.load(plane), flip)));
    inline.always(intersectVector(mask + 16, v128.xor(v128.load(plane, 16), flip)));
    inline.always(intersectVector(mask + 32, v128.xor(v128.load(plane, 32), flip)));
    inline.always(intersectVector(mask + 48, v128.xor(v128.load(plane, 48), flip)));
  }
}

/** Keeps the trials that are set in `source`, read from its bit `shift` (0 to 7) on. */
export function restrictToShiftedBits(mask: usize, trialCount: u32, source: usize, shift: i32): void {
  const size = getPlaneByteLength(trialCount);
  for (let cursor: usize = 0; cursor < size; cursor += 16)
    intersectVector(mask + cursor, inline.always(loadShifted(source + cursor, shift)));
}

/** Keeps the trials where a binary sequence had `pattern` (one bit a byte, oldest first), ending `lag` trials before. */
export function restrictToLaggedBits(
  mask: usize,
  trialCount: u32,
  plane: usize,
  lag: i32,
  pattern: usize,
  length: i32,
): void {
  const size = getPlaneByteLength(trialCount);
  for (let cursor: usize = 0; cursor < size; cursor += 64) {
    let a = v128.load(mask + cursor);
    let b = v128.load(mask + cursor, 16);
    let c = v128.load(mask + cursor, 32);
    let d = v128.load(mask + cursor, 48);
    for (let i = 0; i < length; i++) {
      const offset = i + 1 - length - lag;
      const source = plane + cursor + <usize>(offset >> 3);
      const flip = i32x4.splat(<i32>load<u8>(pattern + i) - 1);
      a = v128.and(a, v128.xor(inline.always(loadShifted(source, offset & 7)), flip));
      b = v128.and(b, v128.xor(inline.always(loadShifted(source + 16, offset & 7)), flip));
      c = v128.and(c, v128.xor(inline.always(loadShifted(source + 32, offset & 7)), flip));
      d = v128.and(d, v128.xor(inline.always(loadShifted(source + 48, offset & 7)), flip));
    }
    v128.store(mask + cursor, a);
    v128.store(mask + cursor, b, 16);
    v128.store(mask + cursor, c, 32);
    v128.store(mask + cursor, d, 48);
  }
}

/** Keeps the trials whose byte is `symbol`, or, if not `expected`, those whose byte is not. */
export function restrictToSymbol(mask: usize, trialCount: u32, bytes: usize, symbol: u32, expected: bool): void {
  const symbolCount = i8x16.splat(<i8>symbol);
  const flip: u32 = expected ? 0 : ~0;
  for (const end = bytes + trialCount; bytes < end; bytes += 32, mask += 4) {
    store<u32>(mask, load<u32>(mask) & (inline.always(compareBytes(bytes, symbolCount)) ^ flip));
  }
}

/** Keeps the trials whose 32-bit value in `column` is at least `minimum` and below `minimum + span`. */
export function restrictToColumn(mask: usize, trialCount: u32, column: usize, minimum: u32, span: u32): void {
  const leasts = i32x4.splat(minimum);
  const spans = i32x4.splat(span);
  for (const end = column + (trialCount << 2); column < end; column += 32, mask++) {
    const low = i32x4.lt_u(i32x4.sub(v128.load(column), leasts), spans);
    const high = i32x4.lt_u(i32x4.sub(v128.load(column, 16), leasts), spans);
    store<u8>(mask, load<u8>(mask) & i16x8.bitmask(i16x8.narrow_i32x4_s(low, high)));
  }
}

/** Keeps the trials `first`, `first + step`, and so on, where `first` is below `step`. */
export function restrictToPeriod(mask: usize, trialCount: u32, first: u32, step: u32): void {
  let comb: u64 = 0;
  for (let bit: u32 = 0; bit < 64; bit += step) comb |= (<u64>1) << bit;
  const slip = <u32>64 % step;
  for (const end = mask + getPlaneByteLength(trialCount); mask < end; mask += 8) {
    store<u64>(mask, load<u64>(mask) & select<u64>(comb << first, 0, first < 64));
    first += select(step, 0, first < slip) - slip;
  }
}
