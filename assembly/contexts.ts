// Counts every binary pattern of one length. A word of `width + stride - 1` bits holds the patterns of `stride`
// neighbouring trials, so one increment in a histogram of words counts them all:
//
//   word      a b c d e f        width 4, stride 3
//   patterns  a b c d
//               b c d e
//                 c d e f
//
// A histogram is a 32-bit counter for each pattern, followed by an 8-bit counter for each word. Byte counters keep four
// times as many words in the cache.
import { addToCounter } from "./bits";
import { countOnes, foldCounters } from "./counts";

/** A plane is nearly constant if one outcome occurs fewer than `MIN_SAMPLED_COUNT` times in its first `SAMPLE_BITS`. */
const SAMPLE_BITS: u32 = 4096;
const MIN_SAMPLED_COUNT: u32 = 56;

/** The address of the byte counters. */
function getWordsAddress(histogram: usize, width: u32): usize {
  return histogram + (4 << width);
}

/** Adds the 256 words of a byte counter that has wrapped to the counters of their patterns. */
function carryWord(patterns: usize, word: u32, width: u32, stride: u32): void {
  for (; stride > 0; stride--, word >>= 1) addToCounter(patterns + ((word & ((1 << width) - 1)) << 2), 256);
}

function loadBits(plane: usize, offset: u32, mask: u32): u32 {
  return (load<u32>(plane + (offset >> 3)) >> (offset & 7)) & mask;
}

/** Counts the word that starts `offset` bits into `plane`, and returns whether its counter has wrapped. */
function countWord(plane: usize, offset: u32, mask: u32, words: usize): bool {
  const counter = words + inline.always(loadBits(plane, offset, mask));
  const count = <u32>load<u8>(counter) + 1;
  store<u8>(counter, count);
  return count == 256;
}

/** Counts `8 * groupCount` words, the first of which starts at bit 0 of `plane`. */
function countWords(plane: usize, groupCount: u32, width: u32, stride: u32, words: usize): void {
  const mask = (1 << (width + stride - 1)) - 1;
  for (const end = plane + groupCount * stride; plane < end; plane += stride) {
    // A wrap leaves the inner loop, so that the compiler lays out its eight increments without a taken branch.
    let offset: u32;
    while (true) {
      offset = 0;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = 2 * stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = 3 * stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = 4 * stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = 5 * stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = 6 * stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      offset = 7 * stride;
      if (inline.always(countWord(plane, offset, mask, words))) break;
      plane += stride;
      if (plane >= end) return;
    }
    completeGroup(plane, offset, width, stride, words);
  }
}

/** Carries the word at bit `offset`, whose counter has wrapped, and counts the later words of its group of eight. */
function completeGroup(plane: usize, offset: u32, width: u32, stride: u32, words: usize): void {
  const mask = (1 << (width + stride - 1)) - 1;
  for (const first = offset; offset < stride << 3; offset += stride) {
    if (offset == first || countWord(plane, offset, mask, words))
      carryWord(words - (4 << width), loadBits(plane, offset, mask), width, stride);
  }
}

/** Counts the patterns that start at the bits from `from` up to `to`, one at a time. */
function countPatterns(plane: usize, from: u32, to: u32, width: u32, patterns: usize): void {
  for (; from < to; from++) addToCounter(patterns + (loadBits(plane, from, (1 << width) - 1) << 2), 1);
}

function countGroups(plane: usize, groupCount: u32, width: u32, stride: u32, words: usize): void {
  // A constant stride makes the offsets and shifts immediate.
  if (stride == 8) inline.always(countWords(plane, groupCount, width, 8, words));
  else if (stride == 6) inline.always(countWords(plane, groupCount, width, 6, words));
  else if (stride == 4) inline.always(countWords(plane, groupCount, width, 4, words));
  else if (stride == 2) inline.always(countWords(plane, groupCount, width, 2, words));
  else inline.always(countWords(plane, groupCount, width, 1, words));
}

/** Whether the 96 bits from `plane` on, which cover any group of words, all equal those of `run`. */
function isRun(plane: usize, run: u64): bool {
  return ((load<u64>(plane) ^ run) | (load<u32>(plane, 8) ^ <u32>run)) == 0;
}

/** `countGroups` for a plane that is nearly constant. Increments of one counter wait for each other, so runs skip them. */
function countSparseGroups(
  plane: usize,
  groupCount: u32,
  width: u32,
  stride: u32,
  histogram: usize,
  isMostlyOnes: bool,
): void {
  const run: u64 = isMostlyOnes ? u64.MAX_VALUE : 0;
  let runGroupCount: u32 = 0;
  for (const end = plane + groupCount * stride; plane < end;) {
    for (; plane < end && inline.always(isRun(plane, run)); plane += stride) runGroupCount++;
    const first = plane;
    let mixedCount: u32 = 0;
    for (; plane < end && !inline.always(isRun(plane, run)); plane += stride) mixedCount++;
    countGroups(first, mixedCount, width, stride, getWordsAddress(histogram, width));
  }
  addToCounter(histogram + ((<u32>run & ((1 << width) - 1)) << 2), runGroupCount * (stride << 3));
}

/** Adds `trialCount` patterns of `width` bits, the first of which starts at bit `index`, to `histogram`. */
export function countContexts(
  plane: usize,
  index: u32,
  trialCount: u32,
  width: u32,
  stride: u32,
  histogram: usize,
): void {
  assert(
    stride == 1 || (stride >= 2 && stride <= 8 && (stride & 1) == 0),
    "countContexts: stride must be 1, 2, 4, 6 or 8",
  );
  assert(width >= 1 && width + stride <= 26, "countContexts: width must be from 1 to 26 - stride");
  const words = getWordsAddress(histogram, width);
  const end = index + trialCount;
  const aligned = min((index + 7) & ~7, end);
  const groupCount = (end - aligned) / (stride << 3);
  const first = plane + (aligned >> 3);
  countPatterns(plane, index, aligned, width, histogram);
  const sampledOnes = groupCount * stride < SAMPLE_BITS >> 3 ? SAMPLE_BITS >> 1 : countOnes(first, 0, SAMPLE_BITS);
  if (min(sampledOnes, SAMPLE_BITS - sampledOnes) >= MIN_SAMPLED_COUNT)
    countGroups(first, groupCount, width, stride, words);
  else countSparseGroups(first, groupCount, width, stride, histogram, sampledOnes > SAMPLE_BITS >> 1);
  countPatterns(plane, aligned + groupCount * (stride << 3), end, width, histogram);
}

/** Sums neighbouring counters, which forgets the oldest trial of each word. */
function dropOldestTrial(words: usize, size: u32): void {
  for (let from = words, to = words; from < words + (4 << size); from += 32, to += 16) {
    const a = v128.load(from);
    const b = v128.load(from, 16);
    v128.store(to, i32x4.add(v128.shuffle<u32>(a, b, 0, 2, 4, 6), v128.shuffle<u32>(a, b, 1, 3, 5, 7)));
  }
}

/** Writes each byte counter of `words` as 32 bits. */
function widenWords(words: usize, size: u32, target: usize): void {
  for (const end = words + (1 << size); words < end; words += 8, target += 32) {
    const counts = v128.load8x8_u(words);
    v128.store(target, i32x4.extend_low_i16x8_u(counts));
    v128.store(target, i32x4.extend_high_i16x8_u(counts), 16);
  }
}

/** Writes the sum of the words without their `dropCount` oldest trials, and of those without as many latest trials. */
function halveWords(words: usize, size: u32, dropCount: u32, target: usize): void {
  const end = words + (1 << size);
  for (let offset: usize = 0; offset < <usize>(1 << size); offset += 16) {
    const pairs = i16x8.extadd_pairwise_i8x16_u(v128.load(words + offset));
    v128.store(target + offset, i32x4.extadd_pairwise_i16x8_u(pairs));
  }
  for (let left = size - 2; left > size - dropCount; left--) dropOldestTrial(target, left);
  const sliceLength = 1 << (size - dropCount);
  for (let column = words; column < words + sliceLength; column += 16, target += 64) {
    let low = i16x8.splat(0);
    let high = low;
    for (let cursor = column; cursor < end; cursor += sliceLength) {
      low = i16x8.add(low, v128.load8x8_u(cursor));
      high = i16x8.add(high, v128.load8x8_u(cursor, 8));
    }
    v128.store(target, i32x4.add(v128.load(target), i32x4.extend_low_i16x8_u(low)));
    v128.store(target, i32x4.add(v128.load(target, 16), i32x4.extend_high_i16x8_u(low)), 16);
    v128.store(target, i32x4.add(v128.load(target, 32), i32x4.extend_low_i16x8_u(high)), 32);
    v128.store(target, i32x4.add(v128.load(target, 48), i32x4.extend_high_i16x8_u(high)), 48);
  }
}

/**
 * Moves the counts of words into those of patterns, in which the oldest trial is the lowest bit.
 * `scratch` must hold 32 bits for each word.
 */
export function reduceContexts(histogram: usize, width: u32, stride: u32, scratch: usize): void {
  const size = width + stride - 1;
  assert(size >= 4, "reduceContexts: a word must have at least 4 bits");
  const words = getWordsAddress(histogram, width);
  // The first half of a word's patterns and the second half each form a word of half the stride.
  const dropCount = stride >= 4 && size - (stride >> 1) >= 4 ? stride >> 1 : 0;
  if (dropCount > 0) halveWords(words, size, dropCount, scratch);
  else widenWords(words, size, scratch);
  memory.fill(words, 0, 1 << size);
  for (let left = size - dropCount; left >= width; left--) {
    foldCounters(scratch, histogram, 1, 1 << left, 1 << width);
    if (left > width) dropOldestTrial(scratch, left);
  }
}

/** Adds the counts of `patterns` to `rows`, in which the oldest trial is the highest bit of a counter's index. */
export function addContexts(patterns: usize, width: u32, rows: usize): void {
  assert(width >= 2, "addContexts: width must be at least 2");
  assert((rows & 3) == 0, "addContexts: rows must be aligned to 4 bytes");
  // The index of a quarter of `patterns` is the two latest trials, which select one of four adjacent counters.
  const count: u32 = 1 << (width - 2);
  const quarter = count << 2;
  for (let pattern: u32 = 0, reversed: u32 = 0; pattern < count; pattern++, patterns += 4) {
    const source = i32x4(
      load<u32>(patterns),
      load<u32>(patterns + 2 * quarter),
      load<u32>(patterns + quarter),
      load<u32>(patterns + 3 * quarter),
    );
    v128.store(rows + (reversed << 4), i32x4.add(v128.load(rows + (reversed << 4)), source));
    reversed ^= count - (count >> (ctz(~pattern) + 1));
  }
}

/** Replaces each count by the number of patterns that have at least its bits set: the zeta transform on subsets. */
export function sumSupersets(patterns: usize, width: u32): void {
  assert(width >= 2, "sumSupersets: width must be at least 2");
  const end = patterns + (4 << width);
  const zero = i32x4.splat(0);
  for (let cursor = patterns; cursor < end; cursor += 16) {
    const counts = v128.load(cursor);
    const pairs = i32x4.add(counts, i64x2.shr_u(counts, 32));
    v128.store(cursor, i32x4.add(pairs, v128.shuffle<u64>(pairs, zero, 1, 2)));
  }
  for (let half: usize = 16; half < <usize>(4 << width); half <<= 1) {
    for (let cursor = patterns; cursor < end; cursor += half) {
      for (const stop = cursor + half; cursor < stop; cursor += 16) {
        v128.store(cursor, i32x4.add(v128.load(cursor), v128.load(cursor + half)));
      }
    }
  }
}
