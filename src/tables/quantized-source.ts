// Applies a comparison, `bins` or `range` to a sequence of numbers that has no columns.
import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatOption } from "../core/option-text.ts";
import { createUnknownOutcomeError, getMissingTokens, type Label, Outcomes } from "../core/outcomes.ts";
import type { ByteSource, RecordedSource } from "../sources/source.ts";
import { createByteSource } from "../sources/source.ts";
import { VALUE_COLUMN } from "./header.ts";
import { MISSING_LABEL } from "./label-dictionary.ts";
import { parseNumericTokens } from "./number-parser.ts";
import { parsePlainNumber } from "./numbers.ts";
import type { TableOptions, TableReadOptions } from "./options.ts";
import { QUANTIZER_OPTIONS, rejectTableOptions, validateConversion, validateTableOptions } from "./options.ts";
import type { ComparisonOperator } from "./outcome-expression.ts";
import { parseOutcomeExpression } from "./outcome-expression.ts";
import {
  createBinQuantizer,
  createComparisonQuantizer,
  createRangeQuantizer,
  NO_OUTCOME,
  type Quantizer,
  roundToPrecision,
} from "./quantizer.ts";

const CHUNK_LENGTH = 4096;

export function hasQuantizerOption({ outcome, bins, range }: TableOptions): boolean {
  return (outcome ?? bins ?? range) !== undefined;
}

/** Throws for any table option other than those of `createQuantizer`. */
export function rejectColumnOptions(options: TableOptions): void {
  rejectTableOptions(options, QUANTIZER_OPTIONS);
}

function parseNumberComparison(outcome: string | undefined): [ComparisonOperator, number] | undefined {
  if (outcome === undefined) return undefined;
  const { column, comparison } = parseOutcomeExpression(outcome);
  if ((column === "" || column === VALUE_COLUMN) && typeof comparison?.value !== "string")
    return comparison && [comparison.operator, comparison.value];
  throw new CredalError(
    "INVALID_ARGUMENT",
    `this source has no columns, so ${formatOption("outcome")} must be a comparison with a number, such as ${formatOption("outcome", ">0.5")}`,
  );
}

/** Returns undefined if `options` use each value as its own outcome. */
export function createQuantizer(options: TableReadOptions): Quantizer | undefined {
  if (!hasQuantizerOption(options)) return undefined;
  validateTableOptions(options);
  const comparison = parseNumberComparison(options.outcome);
  validateConversion(options, comparison !== undefined);
  if (comparison) return createComparisonQuantizer(...comparison);
  if (options.range !== undefined) return createRangeQuantizer(options.range);
  return options.bins === undefined ? undefined : createBinQuantizer(options.bins);
}

/** Returns a function that gives the symbol of any value, or `NO_OUTCOME`. A missing value has the last symbol. */
function createValueEncoder(quantizer: Quantizer, missingTokens: readonly string[]): (value: unknown) => number {
  return (value) => {
    if (typeof value === "object" && value !== null) return NO_OUTCOME;
    if (missingTokens.includes(String(value))) return quantizer.labels.length;
    if (typeof value === "number" || typeof value === "bigint") return quantizer.quantizeValue(Number(value));
    return typeof value === "string" ? quantizer.quantizeValue(parsePlainNumber(value.trim()) ?? NaN) : NO_OUTCOME;
  };
}

/** The label of each symbol. The missing tokens are replaced by one, since a token such as 0 may also be a label. */
function listSymbolLabels({ labels }: Quantizer): Label[] {
  return [...labels, MISSING_LABEL];
}

/** Maps the label of each byte to its outcome. A label without an outcome stays, so that reading it fails. */
export function quantizeByteLabels(
  quantizer: Quantizer,
  missingTokens: readonly string[],
  byteLabels: readonly Label[] = Array.from({ length: 256 }, (_, byte) => byte),
): Label[] {
  const encodeValue = createValueEncoder(quantizer, missingTokens);
  const labels = listSymbolLabels(quantizer);
  return byteLabels.map((label) => labels[encodeValue(label)] ?? label);
}

/** Fills `target` from `values` at `offset`, with NaN for anything that is not a number. */
function copyNumbers(values: ArrayLike<unknown>, offset: number, target: Float64Array): void {
  if (ArrayBuffer.isView(values) && typeof values[0] === "number") {
    target.set((values as Float64Array).subarray(offset, offset + target.length));
    return;
  }
  for (let index = 0; index < target.length; index++) {
    const value = values[offset + index];
    target[index] = typeof value === "number" ? value : NaN;
  }
}

function replaceWithNaN(numbers: Float64Array, value: number): void {
  for (let index = numbers.indexOf(value); index >= 0; index = numbers.indexOf(value, index + 1)) numbers[index] = NaN;
}

function quantizeValues(values: ArrayLike<unknown>, exact: Quantizer, missingTokens: readonly string[]): Uint8Array {
  const precision = values instanceof Float32Array ? "float32" : values instanceof Float16Array ? "float16" : undefined;
  const quantizer = precision ? exact.withPrecision(precision) : exact;
  const missingNumbers = parseNumericTokens(missingTokens).map((value) =>
    precision ? roundToPrecision(value, precision) : value,
  );
  const encodeValue = createValueEncoder(quantizer, [...missingTokens, ...missingNumbers.map(String)]);
  const symbols = new Uint8Array(values.length);
  const buffer = new Float64Array(Math.min(values.length, CHUNK_LENGTH));
  for (let offset = 0; offset < values.length; offset += CHUNK_LENGTH) {
    const [numbers, target] = [buffer.subarray(0, values.length - offset), symbols.subarray(offset)];
    copyNumbers(values, offset, numbers);
    for (const missingNumber of missingNumbers) replaceWithNaN(numbers, missingNumber);
    let index = quantizer.quantizeChunk(numbers, target, 0);
    for (; index < numbers.length; index = quantizer.quantizeChunk(numbers, target, index + 1)) {
      const value = values[offset + index];
      const symbol = encodeValue(value);
      if (symbol === NO_OUTCOME) {
        const expected = `${quantizer.domain}, or a value listed in ${formatOption("missing")}`;
        throw createUnknownOutcomeError(value, offset + index, expected);
      }
      target[index] = symbol;
    }
  }
  return symbols;
}

/** The outcomes of `quantizer`, and `source` as trials of those. Bytes are relabelled, and other values are copied. */
export function quantizeSource(
  source: RecordedSource,
  quantizer: Quantizer,
  options: TableReadOptions,
): [ByteSource, Outcomes] {
  const { trials } = source;
  const missingTokens = getMissingTokens(options);
  const outcomes = new Outcomes(quantizer.labels, missingTokens.length > 0 ? [MISSING_LABEL] : []);
  if ("values" in source) {
    const symbols = quantizeValues(source.values, quantizer, missingTokens);
    const labels = listSymbolLabels(quantizer).slice(0, outcomes.symbolCount);
    return [{ ...createByteSource(symbols, trials, false), labels }, outcomes];
  }
  if (source.packed) throw createArgumentError("source", "numbers for a comparison, bins or a range", "packed bits");
  const labels = quantizeByteLabels(quantizer, missingTokens, source.labels);
  return [{ trials, labels, read: (target, offset) => source.read(target, offset) }, outcomes];
}
