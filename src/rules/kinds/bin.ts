import { findBinIndex } from "../../core/binary-search.ts";
import type { Codes } from "../../core/counts.ts";
import { validateEdges, validateInteger } from "../../core/validation.ts";
import { formatCall } from "../kind.ts";
import type { ColumnPartition } from "../terms/columns.ts";
import { defineColumnRule, partitionByValue, selectByValue, validateColumnName } from "../terms/columns.ts";

const MAX_BINS = 10_000;

/** The inner edges of `binCount` equal parts of the range, rounded to about 1% of a part so that names stay short. */
function computeEvenEdges(values: Codes, binCount: number): number[] {
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < values.length; row++) {
    if (values[row] < min) min = values[row];
    if (values[row] > max) max = values[row];
  }
  if (!(min < max)) return [];
  const width = max / binCount - min / binCount;
  const digitCount = Math.min(Math.ceil(Math.log10(Math.max(-min, max) / width)) + 3, 17);
  const getEdge = (_: unknown, index: number): number => Number((min + (index + 1) * width).toPrecision(digitCount));
  return [...new Set(Array.from({ length: binCount - 1 }, getEdge))];
}

function partitionByEdges(column: string, edges: readonly number[], values: Codes): ColumnPartition {
  const binCount = edges.length + 1;
  return partitionByValue(
    values,
    binCount,
    (value) => (Number.isNaN(value) ? binCount : findBinIndex(edges, value)),
    (cell) => formatCall("bin", [column, edges[cell - 1] ?? "-inf", edges[cell] ?? "inf"]),
  );
}

/**
 * The rows whose number x has `from` <= x < `to`. An open end is "-inf" or "inf".
 *
 * @example
 * rules.bin("wind", 0, 5);
 */
export const bin = /* @__PURE__ */ defineColumnRule({
  name: "bin",
  syntax: { "bin(column,a,b)": "a <= the column's number < b" },
  type: "number",
  validateArguments(column: string, from: number | "-inf", to: number | "inf") {
    const [low, high] = [from === -Infinity ? "-inf" : from, to === Infinity ? "inf" : to] as const;
    validateEdges("bin", [low === "-inf" ? -Number.MAX_VALUE : low, high === "inf" ? Number.MAX_VALUE : high]);
    return [validateColumnName("bin", column), low, high] as const;
  },
  partitionRows([, from, to], { values }) {
    const low = from === "-inf" ? -Infinity : from;
    const high = to === "inf" ? Infinity : to;
    return selectByValue(values, (value) => low <= value && value < high);
  },
});

/**
 * A `bin` for each of `count` equal parts of the range of a column.
 *
 * @example
 * rules.bins("wind", 4);
 */
export const bins = /* @__PURE__ */ defineColumnRule({
  name: "bins",
  syntax: { "bins(column,n)": "a bin for each of n equal parts of the column's range" },
  type: "number",
  validateArguments: (column: string, count: number) => [
    validateColumnName("bins", column),
    validateInteger("bins: count", count, 2, MAX_BINS),
  ],
  partitionRows: ([column, count], { values }) => partitionByEdges(column, computeEvenEdges(values, count), values),
});

/**
 * A `bin` below the first of these edges, between each two, and from the last on.
 *
 * @example
 * rules.cut("wind", 2, 5);
 */
export const cut = /* @__PURE__ */ defineColumnRule({
  name: "cut",
  syntax: { "cut(column,a,...)": "the bins that these edges make" },
  type: "number",
  validateArguments: (column: string, ...edges: number[]) => [
    validateColumnName("cut", column),
    ...validateEdges("cut", edges),
  ],
  partitionRows: ([column, ...edges], { values }) => partitionByEdges(column, edges, values),
});
