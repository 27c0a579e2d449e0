// Counts a plane by position modulo m. The plane is cut into rows of a whole number of bytes and periods, so that a
// column of bits is one phase. Carry-save adders (Harley and Seal) sum the rows, 128 columns at once:
//
//   row 0   1 0 1 1 ...        ones   1 1 0 1 ...
//   row 1   1 1 0 1 ...   ->   twos   1 0 1 1 ...
//   row 2   1 0 1 1 ...
//
// The digits are then transposed into one 32-bit sum for each column.
import { addToCounter, getPlaneByteLength } from "./bits";
import { interleaveHigh, interleaveLow, swapHighBits, swapLowBits } from "./transpose";

/** The most rows, in groups of 16, that eight digits can count. */
export const BATCH: u32 = 240;

function computeSumBit(a: v128, b: v128, c: v128): v128 {
  return v128.xor(a, v128.xor(b, c));
}

function computeCarryBit(a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.and(b, c), v128.and(a, v128.xor(b, c)));
}

const ZERO_DIGITS = memory.data(128, 16);
const MAX_ROW_BYTES: u32 = 4096;
/** Scratch memory for eight digits of each column. */
const DIGITS = memory.data(8 * MAX_ROW_BYTES, 16);
/** A column is read down at most about this many bytes at a time, which keeps its pages in the first-level TLB. */
const MAX_STRIP_BYTES: u32 = 160 << 10;

function storeLanes(sums: usize, counts: v128, isAdded: bool): void {
  v128.store(sums, isAdded ? i32x4.add(v128.load(sums), counts) : counts);
}

function storeBytes(sums: usize, counts: v128, isAdded: bool): void {
  const zero = i32x4.splat(0);
  const low = interleaveLow<u8>(counts, zero);
  const high = interleaveHigh<u8>(counts, zero);
  inline.always(storeLanes(sums, interleaveLow<u16>(low, zero), isAdded));
  inline.always(storeLanes(sums + 16, interleaveHigh<u16>(low, zero), isAdded));
  inline.always(storeLanes(sums + 32, interleaveLow<u16>(high, zero), isAdded));
  inline.always(storeLanes(sums + 48, interleaveHigh<u16>(high, zero), isAdded));
}

/** Each vector holds the counters of two bits, for eight bytes of the row. */
function storeBitPairs(sums: usize, a: v128, b: v128, c: v128, d: v128, isAdded: bool): void {
  const firstLow = interleaveLow<u16>(a, b);
  const firstHigh = interleaveLow<u16>(c, d);
  inline.always(storeBytes(sums, interleaveLow<u32>(firstLow, firstHigh), isAdded));
  inline.always(storeBytes(sums + 64, interleaveHigh<u32>(firstLow, firstHigh), isAdded));
  const lastLow = interleaveHigh<u16>(a, b);
  const lastHigh = interleaveHigh<u16>(c, d);
  inline.always(storeBytes(sums + 128, interleaveLow<u32>(lastLow, lastHigh), isAdded));
  inline.always(storeBytes(sums + 192, interleaveHigh<u32>(lastLow, lastHigh), isAdded));
}

/** The first two steps of the transpose, on the four digits at `digits`. */
function transposeNibbles(digits: usize): void {
  const bitMask = i8x16.splat(0x55);
  const pairMask = i8x16.splat(0x33);
  const d0 = v128.load(digits);
  const d1 = v128.load(digits, 16);
  const d2 = v128.load(digits, 32);
  const d3 = v128.load(digits, 48);
  const a = inline.always(swapLowBits(d0, d1, 1, bitMask));
  const b = inline.always(swapHighBits(d0, d1, 1, bitMask));
  const c = inline.always(swapLowBits(d2, d3, 1, bitMask));
  const d = inline.always(swapHighBits(d2, d3, 1, bitMask));
  v128.store(digits, inline.always(swapLowBits(a, c, 2, pairMask)));
  v128.store(digits, inline.always(swapLowBits(b, d, 2, pairMask)), 16);
  v128.store(digits, inline.always(swapHighBits(a, c, 2, pairMask)), 32);
  v128.store(digits, inline.always(swapHighBits(b, d, 2, pairMask)), 48);
}

/** Turns `digits` into eight vectors of byte counters, one for each bit, and interleaves those into 128 sums. */
function storeDigits(digits: usize, sums: usize, isAdded: bool): void {
  inline.always(transposeNibbles(digits));
  inline.always(transposeNibbles(digits + 64));
  const mask = i8x16.splat(0x0f);
  const low0 = v128.load(digits);
  const high0 = v128.load(digits, 64);
  const low1 = v128.load(digits, 16);
  const high1 = v128.load(digits, 80);
  const low2 = v128.load(digits, 32);
  const high2 = v128.load(digits, 96);
  const low3 = v128.load(digits, 48);
  const high3 = v128.load(digits, 112);
  const bit0 = inline.always(swapLowBits(low0, high0, 4, mask));
  const bit4 = inline.always(swapHighBits(low0, high0, 4, mask));
  const bit1 = inline.always(swapLowBits(low1, high1, 4, mask));
  const bit5 = inline.always(swapHighBits(low1, high1, 4, mask));
  const bit2 = inline.always(swapLowBits(low2, high2, 4, mask));
  const bit6 = inline.always(swapHighBits(low2, high2, 4, mask));
  const bit3 = inline.always(swapLowBits(low3, high3, 4, mask));
  const bit7 = inline.always(swapHighBits(low3, high3, 4, mask));
  inline.always(
    storeBitPairs(
      sums,
      interleaveLow<u8>(bit0, bit1),
      interleaveLow<u8>(bit2, bit3),
      interleaveLow<u8>(bit4, bit5),
      interleaveLow<u8>(bit6, bit7),
      isAdded,
    ),
  );
  inline.always(
    storeBitPairs(
      sums + 256,
      interleaveHigh<u8>(bit0, bit1),
      interleaveHigh<u8>(bit2, bit3),
      interleaveHigh<u8>(bit4, bit5),
      interleaveHigh<u8>(bit6, bit7),
      isAdded,
    ),
  );
}

function addDigits(digits: usize, sums: usize): void {
  inline.always(storeDigits(digits, sums, true));
}

function setDigits(digits: usize, sums: usize): void {
  inline.always(storeDigits(digits, sums, false));
}

/** If `isListed`, `cursor` points to the address of the row, and otherwise to the row. */
function loadRow(cursor: usize, column: usize, isListed: bool): v128 {
  return v128.load(isListed ? load<usize>(cursor) + column : cursor);
}

/**
 * Writes to `digits` the sums of the rows from `cursor` up to `end`, plus the digits at `initial`. The adders are unrolled
 * to stay in registers.
 */
function sumColumn(
  cursor: usize,
  end: usize,
  step: usize,
  column: usize,
  isListed: bool,
  initial: usize,
  digits: usize,
): void {
  let ones = v128.load(initial);
  let twos = v128.load(initial, 16);
  let fours = v128.load(initial, 32);
  let eights = v128.load(initial, 48);
  let d16 = v128.load(initial, 64);
  let d32 = v128.load(initial, 80);
  let d64 = v128.load(initial, 96);
  let d128 = v128.load(initial, 112);
  while (cursor < end) {
    let a: v128;
    let b: v128;
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos1 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos2 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    const fours1 = inline.always(computeCarryBit(twos, twos1, twos2));
    twos = inline.always(computeSumBit(twos, twos1, twos2));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos3 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos4 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    const fours2 = inline.always(computeCarryBit(twos, twos3, twos4));
    twos = inline.always(computeSumBit(twos, twos3, twos4));
    const eights1 = inline.always(computeCarryBit(fours, fours1, fours2));
    fours = inline.always(computeSumBit(fours, fours1, fours2));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos5 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos6 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    const fours3 = inline.always(computeCarryBit(twos, twos5, twos6));
    twos = inline.always(computeSumBit(twos, twos5, twos6));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos7 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    a = inline.always(loadRow(cursor, column, isListed));
    b = inline.always(loadRow(cursor + step, column, isListed));
    cursor += step << 1;
    const twos8 = inline.always(computeCarryBit(ones, a, b));
    ones = inline.always(computeSumBit(ones, a, b));
    const fours4 = inline.always(computeCarryBit(twos, twos7, twos8));
    twos = inline.always(computeSumBit(twos, twos7, twos8));
    const eights2 = inline.always(computeCarryBit(fours, fours3, fours4));
    fours = inline.always(computeSumBit(fours, fours3, fours4));
    const sixteens = inline.always(computeCarryBit(eights, eights1, eights2));
    eights = inline.always(computeSumBit(eights, eights1, eights2));
    const c32 = v128.and(d16, sixteens);
    const c64 = v128.and(d32, c32);
    d128 = v128.xor(d128, v128.and(d64, c64));
    d64 = v128.xor(d64, c64);
    d32 = v128.xor(d32, c32);
    d16 = v128.xor(d16, sixteens);
  }
  v128.store(digits, ones);
  v128.store(digits, twos, 16);
  v128.store(digits, fours, 32);
  v128.store(digits, eights, 48);
  v128.store(digits, d16, 64);
  v128.store(digits, d32, 80);
  v128.store(digits, d64, 96);
  v128.store(digits, d128, 112);
}

/** Sums the rows of a plane that is followed by at least 16 rows of zeros. */
export function sumRows(plane: usize, trialCount: u32, rowBytes: u32, sums: usize): void {
  assert(rowBytes >= 1 && rowBytes <= MAX_ROW_BYTES, "sumRows: rowBytes must be from 1 to MAX_ROW_BYTES");
  assert((sums & 15) == 0, "sumRows: sums must be aligned to 16 bytes");
  const end = plane + ((trialCount + 7) >> 3);
  const stripBytes = min(BATCH, (MAX_STRIP_BYTES / rowBytes) & ~15) * rowBytes;
  for (let isAdded = false; plane < end || !isAdded; plane += BATCH * rowBytes, isAdded = true) {
    const batchEnd = min(end, plane + BATCH * rowBytes);
    for (let strip = plane; strip == plane || strip < batchEnd; strip += stripBytes) {
      const stripEnd = min(strip + stripBytes, batchEnd);
      for (let column: usize = 0; column < rowBytes; column += 16) {
        const digits = DIGITS + (column << 3);
        const initial = strip == plane ? ZERO_DIGITS : digits;
        inline.always(sumColumn(strip + column, stripEnd + column, rowBytes, 0, false, initial, digits));
        if (stripEnd < batchEnd) continue;
        if (isAdded) addDigits(digits, sums + (column << 5));
        else setDigits(digits, sums + (column << 5));
      }
    }
  }
}

/** Writes 128 sums, of the 16 bytes at `column` of each row whose address is in the list from `list` up to `end`. */
export function sumListedColumn(list: usize, end: usize, column: usize, sums: usize): void {
  assert(((end - list) & 63) == 0, "sumListedColumn: the list must have a multiple of 16 rows");
  assert(end - list <= 4 * BATCH, "sumListedColumn: the list must have at most BATCH rows");
  inline.always(sumColumn(list, end, 4, column, true, ZERO_DIGITS, DIGITS));
  setDigits(DIGITS, sums);
}

/** Writes the bits that are set in both planes, in whole vectors. */
export function intersectPlanes(first: usize, second: usize, trialCount: u32, target: usize): void {
  const size = getPlaneByteLength(trialCount);
  for (let cursor: usize = 0; cursor < size; cursor += 16)
    v128.store(target + cursor, v128.and(v128.load(first + cursor), v128.load(second + cursor)));
}

/**
 * Adds the sums of one symbol's plane to the rows, `rowSize` bytes apart, of a modulus that divides the bits in a row.
 * Symbol 0 has no plane, so it is credited with every selected trial, and the call for each other symbol subtracts its
 * own. The credit is either `creditCount` consecutive trials, or the sums of a mask in a call for symbol 0.
 * `scratch` must hold `modulus` 32-bit words, rounded up to a multiple of 8.
 */
export function countPeriod(
  sums: usize,
  rowBytes: u32,
  creditCount: u32,
  modulus: u32,
  firstPhase: u32,
  symbol: u32,
  rowSize: u32,
  rows: usize,
  scratch: usize,
): void {
  // A remainder can trap, so the optimizer would keep it in the release build.
  if (!ASC_NO_ASSERT)
    assert(modulus >= 1 && (rowBytes << 3) % modulus == 0, "countPeriod: modulus must divide the bits in a row");
  assert(firstPhase < modulus, "countPeriod: firstPhase must be below modulus");
  assert(symbol << 2 < rowSize, "countPeriod: the counter of symbol must lie within rowSize");
  const end = sums + (rowBytes << 5);
  const cycle = modulus << 2;
  for (let cursor: usize = 0; cursor < cycle; cursor += 32) {
    let low = i32x4.splat(0);
    let high = low;
    for (let source = sums + cursor; source < end; source += cycle) {
      low = i32x4.add(low, v128.load(source));
      high = i32x4.add(high, v128.load(source, 16));
    }
    v128.store(scratch + cursor, low);
    v128.store(scratch + cursor, high, 16);
  }
  const rounds = creditCount / modulus;
  const extra = creditCount % modulus;
  const last = rows + (modulus - 1) * rowSize;
  for (
    let i: u32 = 0, row = rows + firstPhase * rowSize;
    i < modulus;
    i++, row = select(rows, row + rowSize, row == last)
  ) {
    const count = load<u32>(scratch + (i << 2));
    addToCounter(row + (symbol << 2), count);
    if (symbol > 0) addToCounter(row, rounds + <u32>(i < extra) - count);
  }
}
