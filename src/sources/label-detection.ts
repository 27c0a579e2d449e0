import { DictionaryEncoder } from "../core/dictionary.ts";
import { MAX_OUTCOMES } from "../core/limits.ts";
import { formatOption } from "../core/option-text.ts";
import { createOutcomeLimitError, createUnknownOutcomeError, isLabel, type Label } from "../core/outcomes.ts";
import { ValueCodes } from "../core/value-codes.ts";
import type { Arena } from "../wasm/arena.ts";
import { runWithArena } from "../wasm/arena-pool.ts";
import { ByteEncoder, findDistinctBytes, NO_SYMBOL } from "../wasm/encoder.ts";
import { createNarrower, getTypeName, isNumeric, NARROWING_CHUNK_LENGTH, type Narrower } from "../wasm/narrower.ts";
import type { ByteSource, RecordedSource } from "./source.ts";
import { createByteSource } from "./source.ts";

type ValueCallback = (value: unknown, position: number) => void;

/** For a shorter array, a table of symbols costs more than it saves. */
const MIN_ENCODED_LENGTH = 128;

type ChunkTest = (offset: number) => boolean;

/** Returns a test that is true only if every element of the chunk at `offset` is in `visited`. `scratch` has a chunk's length. */
function createChunkTest(
  arena: Arena,
  narrower: Narrower,
  values: ArrayLike<unknown>,
  visited: ValueCodes,
  scratch: Uint8Array,
): ChunkTest {
  const table = new Uint16Array(256);
  const valuesByByte = narrower.listValues();
  for (let byte = 0; byte < 256; byte++) table[byte] = visited.get(valuesByByte[byte]) < 0 ? NO_SYMBOL : byte;
  const encoder = new ByteEncoder(table);
  return (offset) =>
    narrower.narrowChunk(arena, values, offset, scratch) && encoder.encodeBytes(arena, scratch) === scratch.length;
}

function findByteLabels(source: ByteSource, trialCount: number): readonly Label[] {
  if (source.labels) return source.labels;
  if (source.packed) return [0, 1];
  return runWithArena((arena) => findDistinctBytes(arena, trialCount, (target, offset) => source.read(target, offset)));
}

/** Calls `onValue` for each value that `visited` lacks, among those from `from` up to `to`, and adds it. */
function visitNewValues(
  values: ArrayLike<unknown>,
  from: number,
  to: number,
  visited: ValueCodes,
  onValue: ValueCallback,
): void {
  for (let position = from; position < to; position++) {
    const value = values[position];
    if (visited.get(value) >= 0) continue;
    visited.set(value, 0);
    onValue(value, position);
  }
}

/** Calls `onValue` at the first occurrence of each value. Kernels skip the chunks of numbers that add none. */
function visitDistinctValues(values: ArrayLike<unknown>, trialCount: number, onValue: ValueCallback): void {
  const visited = new ValueCodes();
  if (trialCount < 2 * NARROWING_CHUNK_LENGTH || !isNumeric(values[0])) {
    visitNewValues(values, 0, trialCount, visited, onValue);
    return;
  }
  runWithArena((arena) => {
    const scratch = arena.viewBytes(arena.allocate(NARROWING_CHUNK_LENGTH), NARROWING_CHUNK_LENGTH);
    const numbers: number[] = [];
    let isChunkVisited: ChunkTest | undefined;
    const addValue: ValueCallback = (value, position) => {
      onValue(value, position);
      if (isNumeric(value)) numbers.push(Number(value));
      isChunkVisited = undefined;
    };
    for (let from = 0; from < trialCount; from += NARROWING_CHUNK_LENGTH) {
      const to = Math.min(from + NARROWING_CHUNK_LENGTH, trialCount);
      if (from > 0 && to - from === NARROWING_CHUNK_LENGTH) {
        isChunkVisited ??= createChunkTest(
          arena,
          createNarrower(getTypeName(values), numbers),
          values,
          visited,
          scratch,
        );
        if (isChunkVisited(from)) continue;
      }
      visitNewValues(values, from, to, visited, addValue);
    }
  });
}

/** A bigint is a number if it is a safe integer, and a string otherwise. */
export function convertBigIntToLabel(value: bigint): Label {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** The sorted outcomes of the first `trialCount` trials. Labels match as text, and keep the type of their first value. */
export function findLabels(source: RecordedSource, missingTokens: readonly string[], trialCount: number): Label[] {
  const isNull = (text: string): boolean => missingTokens.includes(text);
  const dictionary = new DictionaryEncoder({
    isNull,
    // `Outcomes` checks the exact limit. This check stops the scan of a column of identifiers.
    validateEntry: (_, code) => {
      if (code > MAX_OUTCOMES) throw createOutcomeLimitError(missingTokens.length > 0);
    },
  });
  const labelByText = new Map<string, Label>();
  const addValue: ValueCallback = (value, position) => {
    const label = typeof value === "bigint" ? convertBigIntToLabel(value) : value;
    if (isLabel(label)) labelByText.getOrInsert(dictionary.getVariant(String(label)).text, label);
    else if (Array.isArray(value) || !isNull(String(value)))
      throw createUnknownOutcomeError(value, position, `a label, or a value listed in ${formatOption("missing")}`);
  };
  if ("values" in source) visitDistinctValues(source.values, trialCount, addValue);
  else findByteLabels(source, trialCount).forEach(addValue);
  // Sorting completes a binary pair, such as [1] to [0, 1], and the added label may be a missing token.
  return dictionary.getSortedLabels((text) => labelByText.get(text) as Label).filter((label) => !isNull(String(label)));
}

/**
 * Replaces an array of strings or booleans by a byte for each trial and their labels, so that `findLabels` and the scan
 * do not both look up every value. Returns `source` if it is anything else, or if `findLabels` would reject a value.
 */
export function encodeLabelArray(source: RecordedSource, missingTokens: readonly string[]): RecordedSource {
  if (!("values" in source) || source.trials < MIN_ENCODED_LENGTH || isNumeric(source.values[0])) return source;
  const { values, trials } = source;
  const codes = new ValueCodes();
  const bytes = new Uint8Array(trials);
  const labels = [] as Label[];
  for (let position = 0; position < trials; position++) {
    const value = values[position];
    let code = codes.get(value);
    if (code < 0) {
      const isMissing = (value === null || value === undefined) && missingTokens.includes(String(value));
      if (!(isLabel(value) || isMissing) || labels.length === 256) return source;
      code = labels.push(isLabel(value) ? value : String(value)) - 1;
      codes.set(value, code);
    }
    bytes[position] = code;
  }
  return { ...createByteSource(bytes, trials, false), labels };
}
