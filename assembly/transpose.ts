// Extracts many phases of a period at once. The trials form a matrix with rows of `modulus` bytes, whose columns are the
// phases, and a vector holds 16 columns. Both kernels read whole tiles of rows, up to 64 rows past `rowCount`.

export function interleaveLow<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() == 1) return v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  if (sizeof<T>() == 2) return v128.shuffle<u16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
  return v128.shuffle<u32>(a, b, 0, 4, 1, 5);
}

export function interleaveHigh<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() == 1) return v128.shuffle<u8>(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  if (sizeof<T>() == 2) return v128.shuffle<u16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
  return v128.shuffle<u32>(a, b, 2, 6, 3, 7);
}

/** The bits in which `high` and `low >> shift` differ, within `mask`. One step of a transpose of bits swaps them. */
function computeSwapMask(low: v128, high: v128, shift: i32, mask: v128): v128 {
  return v128.and(v128.xor(i64x2.shr_u(low, shift), high), mask);
}

export function swapLowBits(low: v128, high: v128, shift: i32, mask: v128): v128 {
  return v128.xor(low, i64x2.shl(inline.always(computeSwapMask(low, high, shift, mask)), shift));
}

export function swapHighBits(low: v128, high: v128, shift: i32, mask: v128): v128 {
  return v128.xor(high, inline.always(computeSwapMask(low, high, shift, mask)));
}

/** Stores four columns, of which `top` holds the first four bytes and `bottom` the last four. */
function storeFourColumns(top: v128, bottom: v128, output: usize, stride: usize): void {
  const low = interleaveLow<u32>(top, bottom);
  const high = interleaveHigh<u32>(top, bottom);
  v128.store64_lane(output, low, 0);
  v128.store64_lane(output + stride, low, 1);
  v128.store64_lane(output + 2 * stride, high, 0);
  v128.store64_lane(output + 3 * stride, high, 1);
}

/** Stores eight columns, of which each vector holds two bytes. */
function storeEightColumns(a: v128, b: v128, c: v128, d: v128, output: usize, stride: usize): void {
  inline.always(storeFourColumns(interleaveLow<u16>(a, b), interleaveLow<u16>(c, d), output, stride));
  inline.always(storeFourColumns(interleaveHigh<u16>(a, b), interleaveHigh<u16>(c, d), output + 4 * stride, stride));
}

/** One row or, if `isPacked`, eight rows of zeros and ones as the bits of each byte. */
function loadRows(source: usize, modulus: usize, isPacked: bool): v128 {
  if (!isPacked) return v128.load(source);
  let bits = v128.load(source + 7 * modulus);
  bits = i8x16.add(i8x16.add(bits, bits), v128.load(source + 6 * modulus));
  bits = i8x16.add(i8x16.add(bits, bits), v128.load(source + 5 * modulus));
  bits = i8x16.add(i8x16.add(bits, bits), v128.load(source + 4 * modulus));
  bits = i8x16.add(i8x16.add(bits, bits), v128.load(source + 3 * modulus));
  bits = i8x16.add(i8x16.add(bits, bits), v128.load(source + 2 * modulus));
  bits = i8x16.add(i8x16.add(bits, bits), v128.load(source + modulus));
  return i8x16.add(i8x16.add(bits, bits), v128.load(source));
}

/** Writes eight bytes of each of 16 columns, or of the first 8 if `modulus` is at most 8. */
function transposeTile(source: usize, modulus: usize, output: usize, stride: usize, isPacked: bool): void {
  const step = isPacked ? modulus << 3 : modulus;
  const a = inline.always(loadRows(source, modulus, isPacked));
  const b = inline.always(loadRows(source + step, modulus, isPacked));
  const c = inline.always(loadRows(source + 2 * step, modulus, isPacked));
  const d = inline.always(loadRows(source + 3 * step, modulus, isPacked));
  const e = inline.always(loadRows(source + 4 * step, modulus, isPacked));
  const f = inline.always(loadRows(source + 5 * step, modulus, isPacked));
  const g = inline.always(loadRows(source + 6 * step, modulus, isPacked));
  const h = inline.always(loadRows(source + 7 * step, modulus, isPacked));
  inline.always(
    storeEightColumns(
      interleaveLow<u8>(a, b),
      interleaveLow<u8>(c, d),
      interleaveLow<u8>(e, f),
      interleaveLow<u8>(g, h),
      output,
      stride,
    ),
  );
  if (modulus <= 8) return;
  inline.always(
    storeEightColumns(
      interleaveHigh<u8>(a, b),
      interleaveHigh<u8>(c, d),
      interleaveHigh<u8>(e, f),
      interleaveHigh<u8>(g, h),
      output + 8 * stride,
      stride,
    ),
  );
}

/** Copies the 16 columns from `bytes` on to `output`, `stride` bytes apart. */
export function transposeBytes(bytes: usize, modulus: u32, rowCount: u32, output: usize, stride: usize): void {
  assert(stride >= ((rowCount + 7) & ~7), "transposeBytes: stride must hold rowCount bytes, in whole words");
  for (const end = output + rowCount; output < end; output += 8, bytes += modulus << 3)
    inline.always(transposeTile(bytes, modulus, output, stride, false));
}

/** Like `transposeBytes`, but the symbols are 0 or 1, and each column becomes a plane. */
export function transposeBits(bytes: usize, modulus: u32, rowCount: u32, output: usize, stride: usize): void {
  assert(stride >= ((rowCount + 63) >> 6) << 3, "transposeBits: stride must hold rowCount bits, in whole words");
  for (const end = output + ((rowCount + 7) >> 3); output < end; output += 8, bytes += modulus << 6)
    inline.always(transposeTile(bytes, modulus, output, stride, true));
}
