// Trial t lies in an arc of a cycle if (first + t * step) % modulus < width. The vector of 128 trials that starts at one
// residue changes only where some trial crosses an end of the arc, so it is constant between 256 breakpoints.
import { getPlaneByteLength } from "./bits";

const BREAKPOINT_BYTES: usize = 8 * 256;
/** The vector of the residue `modulus - 1`. */
const LAST_VECTOR_OFFSET: usize = BREAKPOINT_BYTES + 16 * 255;

function addResidues(a: i64, b: i64, modulus: i64): i64 {
  const difference = a + b - modulus;
  return difference + (modulus & (difference >> 63));
}

function flipBit(vector: usize, index: u32): void {
  store<u8>(vector + (index >> 3), <u32>load<u8>(vector + (index >> 3)) ^ (1 << (index & 7)));
}

/** Writes 128 * breakpoint + trial for each crossing, and the last vector. The caller then sorts the crossings. */
export function listCycleCrossings(table: usize, modulus: i64, step: i64, width: i64): void {
  assert(step >= 0 && step < modulus, "listCycleCrossings: step must be below modulus");
  assert(width >= 0 && width <= modulus, "listCycleCrossings: width must be at most modulus");
  v128.store(table, i32x4.splat(0), LAST_VECTOR_OFFSET);
  let entry: i64 = 0;
  for (let trial: u32 = 0; trial < 128; trial++) {
    store<i64>(table + (trial << 4), (entry << 7) | trial);
    store<i64>(table + (trial << 4), (addResidues(entry, width, modulus) << 7) | trial, 8);
    if (modulus - 1 - entry < width) flipBit(table + LAST_VECTOR_OFFSET, trial);
    entry = addResidues(entry, modulus - step, modulus);
  }
}

/** Replaces the sorted crossings by their breakpoints, and appends the vector that starts at each. */
export function tabulateCycle(table: usize): void {
  assert(load<i64>(table) == 0, "tabulateCycle: the crossings must be sorted");
  let previous = table + LAST_VECTOR_OFFSET;
  for (let offset: usize = 0; offset < BREAKPOINT_BYTES; offset += 8) {
    const crossing = load<i64>(table + offset);
    const vector = table + BREAKPOINT_BYTES + (offset << 1);
    store<i64>(table + offset, crossing >> 7);
    v128.store(vector, v128.load(previous));
    flipBit(vector, <u32>crossing & 127);
    previous = vector;
  }
}

/** Keeps the trials in the arc. `residue` is that of the first trial, and each vector adds `vectorStep` to it. */
export function restrictToCycle(
  mask: usize,
  trialCount: u32,
  table: usize,
  modulus: i64,
  vectorStep: i64,
  residue: i64,
): void {
  assert(
    <u64>residue < <u64>modulus && <u64>vectorStep < <u64>modulus,
    "restrictToCycle: residues must be below modulus",
  );
  for (const end = mask + getPlaneByteLength(trialCount); mask < end; mask += 32) {
    // Two binary searches run together, to hide the latency of their loads.
    const nextResidue = inline.always(addResidues(residue, vectorStep, modulus));
    let a = table;
    let b = table;
    a = select(a + 1024, a, load<i64>(a, 1024) <= residue);
    b = select(b + 1024, b, load<i64>(b, 1024) <= nextResidue);
    a = select(a + 512, a, load<i64>(a, 512) <= residue);
    b = select(b + 512, b, load<i64>(b, 512) <= nextResidue);
    a = select(a + 256, a, load<i64>(a, 256) <= residue);
    b = select(b + 256, b, load<i64>(b, 256) <= nextResidue);
    a = select(a + 128, a, load<i64>(a, 128) <= residue);
    b = select(b + 128, b, load<i64>(b, 128) <= nextResidue);
    a = select(a + 64, a, load<i64>(a, 64) <= residue);
    b = select(b + 64, b, load<i64>(b, 64) <= nextResidue);
    a = select(a + 32, a, load<i64>(a, 32) <= residue);
    b = select(b + 32, b, load<i64>(b, 32) <= nextResidue);
    a = select(a + 16, a, load<i64>(a, 16) <= residue);
    b = select(b + 16, b, load<i64>(b, 16) <= nextResidue);
    a = select(a + 8, a, load<i64>(a, 8) <= residue);
    b = select(b + 8, b, load<i64>(b, 8) <= nextResidue);
    v128.store(mask, v128.and(v128.load(mask), v128.load(2 * a - table, BREAKPOINT_BYTES)));
    v128.store(mask, v128.and(v128.load(mask, 16), v128.load(2 * b - table, BREAKPOINT_BYTES)), 16);
    residue = inline.always(addResidues(nextResidue, vectorStep, modulus));
  }
}
