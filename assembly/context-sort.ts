// Sorts trials by context, one bit at a time and stably, as a wavelet tree does. A record has 16 bits: the trial's symbol,
// then the symbol before it, and so on. It is stored in two byte streams. The bits that are sorted on first are in the
// upper stream, which is dropped once they are used. The lower stream has the symbol and the other bits.

@unmanaged
export class RecordFormat {
  symbolBits: u32;
  /** The number of earlier symbols in a record. */
  depth: u32;
  /** The number of bits in use in the upper stream, and its distance in bytes from the lower one. */
  upperBits: u32;
  upperOffset: usize;
}

/** Writes 256 vectors to `table`. Vector i moves the bytes whose bits are clear in i to lane 0, and the others to lane 8. */
export function initializePartitionTable(table: usize): void {
  for (let mask: u32 = 0; mask < 256; mask++, table += 16) {
    let zeroLanes: u64 = 0;
    let oneLanes: u64 = 0;
    for (let lane = 7; lane >= 0; lane--) {
      if ((mask >> lane) & 1) oneLanes = (oneLanes << 8) | lane;
      else zeroLanes = (zeroLanes << 8) | lane;
    }
    v128.store(table, i64x2(zeroLanes, oneLanes));
  }
}

function getLowerBytes(records: v128, symbolBits: u32, upperBits: u32, symbolMask: v128): v128 {
  const history = i16x8.shr_u(i16x8.shl(records, symbolBits + upperBits), 8);
  return v128.or(v128.and(i16x8.shr_u(records, 8), symbolMask), i16x8.shr_u(history, symbolBits));
}

/** Stores 16 records, which have the symbol in their highest bits. */
function storeRecords(first: v128, second: v128, symbolBits: u32, upperBits: u32, lower: usize, upper: usize): void {
  const symbolMask = i16x8.splat(<i16>((0xff00 >> symbolBits) & 255));
  const firstLower = inline.always(getLowerBytes(first, symbolBits, upperBits, symbolMask));
  const secondLower = inline.always(getLowerBytes(second, symbolBits, upperBits, symbolMask));
  v128.store(lower, i8x16.narrow_i16x8_u(firstLower, secondLower));
  const firstUpper = i16x8.shr_u(i16x8.shl(first, symbolBits), 8);
  v128.store(upper, i8x16.narrow_i16x8_u(firstUpper, i16x8.shr_u(i16x8.shl(second, symbolBits), 8)));
}

/** Multiplying by these moves bit 8 + i of a lane to bit 15. */
const BIT_MULTIPLIERS = memory.data<u16>([128, 64, 32, 16, 8, 4, 2, 1], 16);

/** For each of the eight trials of the byte at `plane`, the 16 bits up to and including it. */
function loadBitRecords(plane: usize, multipliers: v128): v128 {
  const earlierBits = i16x8.shr_u(i16x8.mul(v128.load16_splat(plane - 2), multipliers), 8);
  return v128.or(i16x8.mul(v128.load16_splat(plane - 1), multipliers), earlierBits);
}

/** Writes a record for each trial of a binary `plane`, which has 16 bits of history. */
export function createBitRecords(format: RecordFormat, plane: usize, trialCount: u32, records: usize): void {
  const multipliers = v128.load(BIT_MULTIPLIERS);
  const upperBits = format.upperBits;
  const upperOffset = format.upperOffset;
  for (const end = records + trialCount; records < end; records += 16, plane += 2) {
    const first = inline.always(loadBitRecords(plane, multipliers));
    const second = inline.always(loadBitRecords(plane + 1, multipliers));
    inline.always(storeRecords(first, second, 1, upperBits, records, records + upperOffset));
  }
}

/** Writes a record for each of `bytes`, which have `format.depth` symbols of history. */
export function createByteRecords(format: RecordFormat, bytes: usize, trialCount: u32, records: usize): void {
  const symbolBits = format.symbolBits;
  const depth = format.depth;
  const upperBits = format.upperBits;
  const upperOffset = format.upperOffset;
  assert((depth + 1) * symbolBits <= 16, "createByteRecords: depth + 1 symbols must fit in 16 bits");
  // History before the first trial is uninitialized.
  const symbolMask = i16x8.splat(<i16>(((<u32>1) << symbolBits) - 1));
  const padding = 16 - (depth + 1) * symbolBits;
  for (const end = records + trialCount; records < end; records += 16, bytes += 16) {
    let first = v128.load8x8_u(bytes);
    let second = v128.load8x8_u(bytes, 8);
    for (let source = bytes - 1; source >= bytes - depth; source--) {
      first = v128.or(i16x8.shl(first, symbolBits), v128.and(v128.load8x8_u(source), symbolMask));
      second = v128.or(i16x8.shl(second, symbolBits), v128.and(v128.load8x8_u(source, 8), symbolMask));
    }
    first = i16x8.shl(first, padding);
    second = i16x8.shl(second, padding);
    inline.always(storeRecords(first, second, symbolBits, upperBits, records, records + upperOffset));
  }
}

/** One bit for each of 32 bytes: the highest bit of its product with `multiplier`, a power of two in 16-bit lanes. */
function getSplitBits(keys: usize, multiplier: v128): u32 {
  const low = i8x16.bitmask(i16x8.mul(v128.load(keys), multiplier));
  return low | (i8x16.bitmask(i16x8.mul(v128.load(keys, 16), multiplier)) << 16);
}

/** Appends the eight bytes of `source` to `ones` or `zeros` by the bits of `mask`. Returns the bytes added to `ones`. */
function splitBytes(source: usize, mask: u32, table: usize, zeros: usize, ones: usize): usize {
  const halves = i8x16.swizzle(v128.load64_zero(source), v128.load(table + (mask << 4)));
  v128.store64_lane(zeros, halves, 0);
  v128.store64_lane(ones, halves, 1);
  return popcnt(mask);
}

/**
 * Moves to `ones` the `values` whose key has bit `7 - shift` set, and returns their number. The others are compacted in
 * place. `keys` may be `values`. Both outputs are overwritten for up to 8 more bytes.
 */
function partitionBytes(keys: usize, values: usize, count: u32, shift: u32, table: usize, ones: usize): u32 {
  assert(shift <= 7, "partitionBytes: shift must be at most 7");
  const end = values + count;
  const firstOne = ones;
  const multiplier = i16x8.splat(<i16>((<u32>1) << shift));
  let zeros = values;
  // The masks are computed one iteration ahead, because the addresses of the stores depend on them.
  let masks = inline.always(getSplitBits(keys, multiplier));
  for (; values + 32 <= end; values += 32) {
    keys += 32;
    const nextMasks = inline.always(getSplitBits(keys, multiplier));
    let oneCount = inline.always(splitBytes(values, masks & 255, table, zeros, ones));
    oneCount += inline.always(splitBytes(values + 8, (masks >> 8) & 255, table, zeros - oneCount + 8, ones + oneCount));
    oneCount += inline.always(
      splitBytes(values + 16, (masks >> 16) & 255, table, zeros - oneCount + 16, ones + oneCount),
    );
    oneCount += inline.always(splitBytes(values + 24, masks >> 24, table, zeros - oneCount + 24, ones + oneCount));
    zeros += 32 - oneCount;
    ones += oneCount;
    masks = nextMasks;
  }
  for (masks &= ((<u32>1) << (count & 31)) - 1; values < end; values += 8, masks >>= 8) {
    const oneCount = inline.always(splitBytes(values, masks & 255, table, zeros, ones));
    zeros += 8 - oneCount;
    ones += oneCount;
  }
  return <u32>(ones - firstOne);
}

/** Moves to `ones` the records that have bit `level` of their history set, and returns their number. */
export function partitionRecords(
  format: RecordFormat,
  records: usize,
  count: u32,
  level: u32,
  table: usize,
  ones: usize,
): u32 {
  const upperBits = format.upperBits;
  if (level >= upperBits)
    return partitionBytes(records, records, count, format.symbolBits + level - upperBits, table, ones);
  const keys = records + format.upperOffset;
  const oneCount = partitionBytes(keys, records, count, level, table, ones);
  if (level + 1 < upperBits) partitionBytes(keys, keys, count, level, table, ones + format.upperOffset);
  return oneCount;
}

/** Writes the symbols of the records to `output`: as a plane if `symbolBits` is 1, and otherwise as bytes. */
export function extractSymbols(records: usize, recordCount: u32, symbolBits: u32, output: usize): void {
  assert(symbolBits >= 1 && symbolBits <= 8, "extractSymbols: symbolBits must be from 1 to 8");
  const end = records + recordCount;
  if (symbolBits == 1) {
    for (; records < end; records += 32, output += 4)
      store<u32>(output, i8x16.bitmask(v128.load(records)) | (i8x16.bitmask(v128.load(records, 16)) << 16));
    return;
  }
  const symbolMask = i8x16.splat(<i8>(((<u32>1) << symbolBits) - 1));
  for (const shift = 8 - symbolBits; records < end; records += 16, output += 16)
    v128.store(output, v128.and(i16x8.shr_u(v128.load(records), shift), symbolMask));
}
