// Refines the windows of the phases of a period. The trials form a matrix whose columns are the phases.
import { gatherStride } from "./gather";
import { transposeBits, transposeBytes } from "./transpose";
import { refineRule, Windows } from "./windows";

/** The number of columns that a transposition extracts. */
const TILE_COLUMNS: u32 = 16;
/** The transpositions read up to 64 rows past the block, so the modulus is limited. */
const MAX_TRANSPOSED_MODULUS: u32 = 4096;
/** With fewer candidates among its columns, a transposition of bytes is slower than a gather for each. */
const MIN_BYTE_CANDIDATES: u32 = 3;

/** Modulus 2 writes eight columns. The buffer follows the block, so it also keeps the rows past the block in memory. */
export function getPhaseScratchSize(capacity: u32, isBinary: bool): usize {
  return (isBinary ? 1 : 4) * capacity + 65 * MAX_TRANSPOSED_MODULUS;
}

/** The rule at `index`, counted cyclically from `pivot`, of the `ruleCount` in `rules`. */
function getRotatedRule(rules: usize, ruleCount: u32, pivot: u32, index: u32): u32 {
  return load<u32>(rules + (select(pivot + index, pivot + index - ruleCount, pivot + index < ruleCount) << 2));
}

function getColumn(rule: u32, firstRule: u32, modulus: u32): u32 {
  return select(rule - firstRule, rule - firstRule + modulus, rule >= firstRule);
}

/** Refines the `ruleCount` ascending phases of `modulus` in `rules`. Rule `firstRule` selects the first of `bytes`. */
export function refinePhases(
  windows: Windows,
  rules: usize,
  ruleCount: u32,
  firstRule: u32,
  modulus: u32,
  bytes: usize,
  trialCount: u32,
  scratch: usize,
): void {
  assert(ruleCount <= modulus, "refinePhases: ruleCount must not exceed modulus");
  const isBinary = windows.isBinary;
  const rowCount = (trialCount + modulus - 1) / modulus;
  // An odd number of cache lines keeps the columns in different cache sets.
  const stride = (((isBinary ? (rowCount + 7) >> 3 : rowCount) + 127) & ~127) + 64;
  // In the order of the columns, the rules from `firstRule` on precede the others.
  let pivot: u32 = 0;
  while (pivot < ruleCount && load<u32>(rules + (pivot << 2)) < firstRule) pivot++;
  for (let index: u32 = 0, tileEnd: u32 = 0; index < ruleCount;) {
    const tileColumn = getColumn(getRotatedRule(rules, ruleCount, pivot, index), firstRule, modulus);
    while (
      tileEnd < ruleCount &&
      getColumn(getRotatedRule(rules, ruleCount, pivot, tileEnd), firstRule, modulus) < tileColumn + TILE_COLUMNS
    )
      tileEnd++;
    const isTransposed =
      modulus > 1 && modulus <= MAX_TRANSPOSED_MODULUS && (isBinary || tileEnd - index >= MIN_BYTE_CANDIDATES);
    if (isTransposed && isBinary) transposeBits(bytes + tileColumn, modulus, rowCount, scratch, stride);
    else if (isTransposed) transposeBytes(bytes + tileColumn, modulus, rowCount, scratch, stride);
    for (; index < tileEnd; index++) {
      const rule = getRotatedRule(rules, ruleCount, pivot, index);
      const column = getColumn(rule, firstRule, modulus);
      const symbols = isTransposed ? scratch + (column - tileColumn) * stride : scratch;
      if (!isTransposed) gatherStride(bytes, trialCount, column, modulus, scratch);
      refineRule(windows, rule, symbols, isTransposed && isBinary, symbols);
    }
  }
}
