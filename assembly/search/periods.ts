// The extreme phases and the chi-squared statistic of every modulus. Repeated halving gives every modulus from those of
// the upper half. Of these, an even one that divides the bits in the row of an odd one is folded from that row's sums.
import { foldCounters } from "../counts";
import { sumRows } from "../periods";

/** Doubles for each modulus: the phase and the count with the lowest deviation, the same for the highest, and X². */
const SUMMARY_LENGTH: u32 = 5;

/** Returns the least and the greatest count, and the sum of squared deviations from `expected`, in three lanes. */
function scanCounts(from: usize, to: usize, expected: f32): v128 {
  let lows = i32x4.splat(i32.MAX_VALUE);
  let highs = i32x4.splat(-1);
  let squares = f32x4.splat(0);
  for (; from + 16 <= to; from += 16) {
    const counts = v128.load(from);
    const deviations = f32x4.sub(f32x4.convert_i32x4_s(counts), f32x4.splat(expected));
    lows = i32x4.min_s(lows, counts);
    highs = i32x4.max_s(highs, counts);
    squares = f32x4.add(squares, f32x4.mul(deviations, deviations));
  }
  lows = i32x4.min_s(lows, v128.shuffle<i32>(lows, lows, 2, 3, 0, 1));
  highs = i32x4.max_s(highs, v128.shuffle<i32>(highs, highs, 2, 3, 0, 1));
  squares = f32x4.add(squares, v128.shuffle<f32>(squares, squares, 2, 3, 0, 1));
  let low = min(i32x4.extract_lane(lows, 0), i32x4.extract_lane(lows, 1));
  let high = max(i32x4.extract_lane(highs, 0), i32x4.extract_lane(highs, 1));
  let sum = f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1);
  for (; from < to; from += 4) {
    const count = load<i32>(from);
    low = min(low, count);
    high = max(high, count);
    sum += (<f32>count - expected) * (<f32>count - expected);
  }
  return i32x4(low, high, reinterpret<i32>(sum), 0);
}

/** The first phase from `first` on that has `count`. There must be one. */
function findPhase(counts: usize, first: u32, count: i32): u32 {
  let matches = 0;
  for (; matches == 0; first += 4)
    matches = i32x4.bitmask(i32x4.eq(v128.load(counts + (first << 2)), i32x4.splat(count)));
  return first - 4 + ctz(matches);
}

/** The phases below `longCount` have one trial more than the others. */
function summarizeModulus(counts: usize, modulus: u32, trialCount: u32, q: f64, out: usize): void {
  const rowCount = trialCount / modulus;
  const longCount = trialCount - rowCount * modulus;
  const long = scanCounts(counts, counts + (longCount << 2), <f32>(q * (rowCount + 1)));
  const short = scanCounts(counts + (longCount << 2), counts + (modulus << 2), <f32>(q * rowCount));
  const low = min(i32x4.extract_lane(long, 0), i32x4.extract_lane(short, 0));
  const high = max(i32x4.extract_lane(long, 1), i32x4.extract_lane(short, 1));
  const sum = <f64>f32x4.extract_lane(long, 2) + f32x4.extract_lane(short, 2);
  out += (modulus * SUMMARY_LENGTH) << 3;
  v128.store(out, f64x2(findPhase(counts, 0, low), low));
  v128.store(out, f64x2(findPhase(counts, high == i32x4.extract_lane(short, 1) ? longCount : 0, high), high), 16);
  store<f64>(out, (sum * modulus) / (q * (1 - q) * trialCount), 32);
}

/** Summarizes `modulus` and its halves from the sums of a row of `rowBytes`. It overwrites `modulus` words of `counts`. */
function summarizeHalves(
  sums: usize,
  rowBytes: u32,
  modulus: u32,
  trialCount: u32,
  q: f64,
  counts: usize,
  out: usize,
): void {
  memory.copy(counts, sums, modulus << 2);
  foldCounters(sums + (modulus << 2), counts, 1, (rowBytes << 3) - modulus, modulus);
  for (; modulus >= 2; modulus >>= 1) {
    summarizeModulus(counts, modulus, trialCount, q, out);
    if (modulus & 1) break;
    foldCounters(counts + (modulus << 1), counts, 1, modulus >> 1, modulus >> 1);
  }
}

/** The length of the row that serves `modulus`: the least odd multiple of its own in the upper half, if it has one. */
function getRowBytes(modulus: u32, maxModulus: u32): u32 {
  const ownBytes = modulus >> min<u32>(ctz(modulus), 3);
  const sharedBytes = (((maxModulus >> 1) / ownBytes + 1) | 1) * ownBytes;
  return ownBytes & 1 && sharedBytes <= maxModulus ? sharedBytes : ownBytes;
}

/**
 * Writes a summary for each modulus from 2 to `maxModulus`. The plane is followed by 16 `maxModulus` + 16 zero bytes,
 * and `sums` has capacity for 36 (`maxModulus` + 16) bytes.
 */
export function summarizePeriods(
  plane: usize,
  trialCount: u32,
  q: f64,
  maxModulus: u32,
  sums: usize,
  out: usize,
): void {
  const counts = sums + ((maxModulus + 16) << 5);
  for (let modulus = (maxModulus >> 1) + 1; modulus <= maxModulus; modulus++) {
    const rowBytes = getRowBytes(modulus, maxModulus);
    if (rowBytes != modulus && rowBytes > maxModulus >> 1) continue;
    sumRows(plane, trialCount, rowBytes, sums);
    summarizeHalves(sums, rowBytes, modulus, trialCount, q, counts, out);
    for (let factor: u32 = 3; modulus & 1 && factor < 16; factor += 2) {
      if (modulus % factor != 0) continue;
      const oddPart = modulus / factor;
      const even = oddPart << (31 - clz(maxModulus / oddPart));
      if (getRowBytes(even, maxModulus) == modulus) summarizeHalves(sums, rowBytes, even, trialCount, q, counts, out);
    }
  }
}
