// Copies out the subsequence that a rule selects, so that one kernel can find the windows of any rule.
import { findNonzeroWords } from "./bits";

export function gatherStride(bytes: usize, trialCount: u32, first: u32, step: u32, output: usize): void {
  assert(step >= 1, "gatherStride: step must be positive");
  const end = bytes + trialCount;
  for (bytes += first; bytes + 3 * step < end; bytes += step << 2, output += 4) {
    store<u8>(output, load<u8>(bytes));
    store<u8>(output, load<u8>(bytes + step), 1);
    store<u8>(output, load<u8>(bytes + 2 * step), 2);
    store<u8>(output, load<u8>(bytes + 3 * step), 3);
  }
  for (; bytes < end; bytes += step) store<u8>(output++, load<u8>(bytes));
}

export function gatherMasked(bytes: usize, trialCount: u32, mask: usize, output: usize): void {
  for (let base: u32 = 0; base < trialCount; base += 4096, mask += 512) {
    // With a sparse mask, listing the nonzero words first avoids a mispredicted branch for each word.
    for (
      let words = inline.always(findNonzeroWords(mask, (trialCount - base + 63) >> 6));
      words != 0;
      words &= words - 1
    ) {
      const word = <u32>ctz(words);
      const source = bytes + base + (word << 6);
      for (let selected = load<u64>(mask + (word << 3)); selected != 0; selected &= selected - 1) {
        store<u8>(output++, load<u8>(source + <u32>ctz(selected)));
      }
    }
  }
}

/** Divides `output` among `ruleCount` rules by the sums of their `rows` of counts, and writes each start to `cursors`. */
export function initializeCursors(rows: usize, ruleCount: u32, symbolCount: u32, output: usize, cursors: usize): void {
  for (let rule: u32 = 0; rule < ruleCount; rule++) {
    store<usize>(cursors + (rule << 2), output);
    for (const end = rows + (symbolCount << 2); rows < end; rows += 4) output += load<u32>(rows);
  }
}

/** Appends each trial that the mask selects at the cursor of its key. */
export function scatterByKey(keys: usize, mask: usize, trialCount: u32, bytes: usize, cursors: usize): void {
  for (let base: u32 = 0; base < trialCount; base += 64, mask += 8) {
    for (let selected = load<u64>(mask); selected != 0; selected &= selected - 1) {
      const index = base + <u32>ctz(selected);
      const cursor = cursors + (load<u32>(keys + (index << 2)) << 2);
      const output = load<usize>(cursor);
      store<u8>(output, load<u8>(bytes + index));
      store<usize>(cursor, output + 1);
    }
  }
}

/** Copies the bytes other than `symbol` to `output`, which may be `bytes`. */
export function dropSymbol(bytes: usize, count: u32, symbol: u32, output: usize): void {
  let retainedCount: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const byte = <u32>load<u8>(bytes + index);
    store<u8>(output + retainedCount, byte);
    retainedCount += <u32>(byte != symbol);
  }
}
