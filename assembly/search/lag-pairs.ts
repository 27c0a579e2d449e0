// For every pair of lags up to 64, counts the trials of the rarer outcome for which those two earlier trials differ. The
// histories of these trials are gathered and transposed, so that a row has one lag, and a pair is a count of ones.
import { swapHighBits, swapLowBits } from "../transpose";

const LAG_COUNT: u32 = 64;
/** 64 rows of this many words fit in the L1 cache. */
const TILE_WORDS: u32 = 48;
const ROW_BYTES: u32 = TILE_WORDS * 8;

/** Transposes each of the first `wordCount` columns of `tile` as a matrix of 64 by 64 bits. */
function transposeColumns(tile: usize, wordCount: u32): void {
  for (let shift: u32 = 32, bits = <u64>u32.MAX_VALUE; shift > 0; shift >>= 1, bits ^= bits << shift) {
    const mask = i64x2.splat(bits);
    const distance = shift * ROW_BYTES;
    for (let row: u32 = 0; row < LAG_COUNT; row = (row + shift + 1) & ~shift) {
      for (let cursor = tile + row * ROW_BYTES, end = cursor + (wordCount << 3); cursor < end; cursor += 16) {
        const low = v128.load(cursor);
        const high = v128.load(cursor + distance);
        v128.store(cursor, inline.always(swapLowBits(low, high, shift, mask)));
        v128.store(cursor + distance, inline.always(swapHighBits(low, high, shift, mask)));
      }
    }
  }
}

/** Compares `row` with the four rows from `others` on. */
function countFourPairs(row: usize, others: usize, wordCount: u32, counters: usize): void {
  let a: u64 = 0;
  let b: u64 = 0;
  let c: u64 = 0;
  let d: u64 = 0;
  for (const end = row + (wordCount << 3); row < end; row += 8, others += 8) {
    const word = load<u64>(row);
    a += popcnt(word ^ load<u64>(others));
    b += popcnt(word ^ load<u64>(others, ROW_BYTES));
    c += popcnt(word ^ load<u64>(others, 2 * ROW_BYTES));
    d += popcnt(word ^ load<u64>(others, 3 * ROW_BYTES));
  }
  v128.store(counters, i32x4.add(v128.load(counters), i32x4(<u32>a, <u32>b, <u32>c, <u32>d)));
}

function storeHistory(tile: usize, index: u32, history: u64): void {
  store<u64>(tile + (index & 63) * ROW_BYTES + ((index >> 6) << 3), history);
}

/** Adds the pairs of the first `historyCount` histories of `tile` to `counters`. */
function countTile(tile: usize, historyCount: u32, counters: usize): void {
  const wordCount = (historyCount + 63) >> 6;
  for (let index = historyCount; index < wordCount << 6; index++) storeHistory(tile, index, 0);
  transposeColumns(tile, wordCount);
  for (let row: u32 = 1; row < LAG_COUNT; row++) {
    for (let other: u32 = 0; other < row; other += 4) {
      const target = counters + ((row * LAG_COUNT + other) << 2);
      inline.always(countFourPairs(tile + row * ROW_BYTES, tile + other * ROW_BYTES, wordCount, target));
    }
  }
}

/** The 64 trials before bit `index` of `word`, with the oldest in the lowest bit. */
function getHistory(previous: u64, word: u64, index: u64): u64 {
  return ((word << 1) << (63 - index)) | (previous >> index);
}

/**
 * Reads the trials with `outcome` in the 64-bit words from 1 up to `wordCount`. Adds to `counters[64 - i][64 - j]` for
 * each pair of lags i < j. `tile` has capacity for 24 KiB.
 */
export function countLagPairs(plane: usize, wordCount: u32, outcome: u32, tile: usize, counters: usize): void {
  let historyCount: u32 = 0;
  for (let cursor = plane + 8; cursor < plane + (wordCount << 3); cursor += 8) {
    const previous = load<u64>(cursor - 8);
    const word = load<u64>(cursor);
    for (let trials = outcome ? word : ~word; trials != 0; trials &= trials - 1)
      inline.always(storeHistory(tile, historyCount++, inline.always(getHistory(previous, word, ctz(trials)))));
    if (historyCount + 64 <= 64 * TILE_WORDS) continue;
    countTile(tile, historyCount, counters);
    historyCount = 0;
  }
  countTile(tile, historyCount, counters);
}

/** The number of trials, in the 64-bit words from 1 up to `wordCount`, that differ from the one `lag` earlier. */
export function countDifferences(plane: usize, wordCount: u32, lag: u32): u32 {
  assert(lag >= 1 && lag <= LAG_COUNT, "countDifferences: lag must be from 1 to 64");
  let count: u64 = 0;
  for (let cursor = plane + 8; cursor < plane + (wordCount << 3); cursor += 8) {
    const word = load<u64>(cursor);
    count += popcnt(word ^ inline.always(getHistory(load<u64>(cursor - 8), word, 64 - lag)));
  }
  return <u32>count;
}
