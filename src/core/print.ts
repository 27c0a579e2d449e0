import type { Interval } from "./interval.ts";
import { findMax } from "./vectors.ts";

/** Lines with the cells in aligned columns. */
export function formatColumns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join("  ")}`.trimEnd());
}

/** The cells of lines from `formatColumns`. A column starts after two spaces in every line. */
export function parseColumns(lines: readonly string[]): string[][] {
  const width = findMax(lines.map(({ length }) => length));
  const occupancy = Array.from({ length: width }, (_, index) =>
    lines.some((line) => line[index]?.trim()) ? "x" : " ",
  );
  const columns = occupancy
    .join("")
    .matchAll(/x+(?: x+)*/g)
    .toArray();
  return lines.map((line) => columns.map(({ index, 0: { length } }) => line.slice(index, index + length).trimEnd()));
}

/** Four decimals, or four digits for a number that would otherwise look like 0. */
export function formatIntervalCells({ lower, upper }: Interval): string[] {
  return [lower, upper].map((end) => (end !== 0 && Math.abs(end) < 5e-5 ? end.toExponential(3) : end.toFixed(4)));
}

/** A p-value, given as its natural logarithm. */
export function formatPValue(logPValue: number): string {
  if (logPValue < Math.log(1e-300)) return "p < 1e-300";
  const rounded = Number(Math.exp(logPValue).toPrecision(2));
  return `p = ${rounded < 1e-4 ? rounded.toExponential() : rounded}`;
}

/** The end of a result's text. */
export function formatWarnings(warnings: readonly string[] = []): string {
  return warnings.map((warning, index) => `${index === 0 ? "\n" : ""}\nWarning: ${warning}`).join("");
}

/** The text of `result`, for an interface that shows the warnings in its own way. */
export function formatWithoutWarnings(result: object): string {
  const text = String(result);
  return text.slice(0, text.length - formatWarnings((result as { warnings?: string[] }).warnings).length);
}

export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

/** At the top level of `util.inspect`, a result prints as its text. When nested, it prints as its fields, or their `replacements`. */
export function formatForInspect(
  result: object,
  depth: number,
  { depth: maxDepth }: { depth: number | null },
  replacements?: object,
): unknown {
  return maxDepth === null || depth === maxDepth ? String(result) : { ...result, ...replacements };
}
