// Tables that are already in memory.

import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatInteger, formatValue } from "../core/format.ts";
import type { Label } from "../core/outcomes.ts";
import { isList } from "../core/validation.ts";
import { convertBigIntToLabel } from "../sources/label-detection.ts";
import { type CollectOptions, TableCollector } from "./collector.ts";
import { columnDelimiters, MAX_SAMPLE_ROWS, type TableHeader } from "./header.ts";
import type { TableSource } from "./table-source.ts";

/**
 * A cell of a table. `null`, `undefined`, NaN and "" are empty, and a `Date` is read in UTC.
 *
 * @example
 * const row: Record<string, Cell> = { date: new Date("2020-01-01"), rain: 0.3, note: null };
 */
export type Cell = Label | bigint | Date | null | undefined;

/**
 * An array of rows, or an object of columns.
 *
 * @example
 * estimate([{ rain: 0 }, { rain: 2.5 }], { outcome: "rain>0" });
 * estimate({ rain: [0, 2.5] }, { outcome: "rain>0" });
 */
export type Table = readonly object[] | Readonly<Record<string, ArrayLike<Cell>>>;

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function isTable(source: unknown): source is Table {
  if (isList(source)) return Array.isArray(source) && isRecord(source[0]);
  return isRecord(source) && Object.keys(source).length > 0 && Object.values(source).every(isList);
}

/** Converts `value` to the text of a cell. Returns undefined for an unsupported type, such as an array. */
export function formatCell(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (typeof value !== "object") return String(value);
  return value instanceof Date ? (value.toJSON() ?? "") : undefined;
}

export function requireCellText(value: unknown, column: string, unit: string, line: number): string {
  const text = formatCell(value);
  if (text !== undefined) return text;
  throw createArgumentError(
    `${unit} ${line}`,
    `a label, a number or a date in ${formatValue(column)}`,
    value,
    "INVALID_OUTCOME",
  );
}

interface TableView {
  readonly columns: readonly string[];
  readonly rowCount: number;
  getValue(row: number, column: number): unknown;
}

function createRowTableView(table: readonly unknown[]): TableView {
  const names = new Set<string>();
  table.forEach((record, row) => {
    if (typeof record !== "object" || record === null)
      throw createArgumentError(`row ${row + 1}`, "an object, as in the first row", record);
    for (const name in record) names.add(name);
  });
  const columns = [...names];
  return {
    columns,
    rowCount: table.length,
    getValue: (row, column) => (table[row] as Record<string, unknown>)[columns[column]],
  };
}

function createColumnTableView(table: Readonly<Record<string, ArrayLike<Cell>>>): TableView {
  const [columns, lists] = [Object.keys(table), Object.values(table)];
  const rowCount = lists[0].length;
  const mismatchIndex = lists.findIndex(({ length }) => length !== rowCount);
  if (mismatchIndex >= 0)
    throw createArgumentError(
      `column ${formatValue(columns[mismatchIndex])}`,
      `${formatInteger(rowCount)} values, as in ${formatValue(columns[0])}`,
      lists[mismatchIndex].length,
    );
  return { columns, rowCount, getValue: (row, column) => lists[column][row] };
}

export function collectRows(table: Table, options: CollectOptions): TableSource {
  const { columns, rowCount, getValue } = Array.isArray(table)
    ? createRowTableView(table)
    : createColumnTableView(table as Record<string, Cell[]>);
  if (rowCount === 0) throw new CredalError("NO_TRIALS", "source: expected at least one row, got none");
  const sampleRows = Array.from({ length: Math.min(rowCount, MAX_SAMPLE_ROWS) }, (_, row) =>
    columns.map((_, column) => getValue(row, column)),
  );
  const restoreLabelType = (column: number, text: string): Label => {
    const type = typeof sampleRows.find((cells) => formatCell(cells[column]))?.[column];
    if (type === "bigint" && /^-?\d+$/.test(text)) return convertBigIntToLabel(BigInt(text));
    if (type === "number" && String(Number(text)) === text) return Number(text);
    return type === "boolean" && /^(true|false)$/.test(text) ? text === "true" : text;
  };
  const header: TableHeader = {
    columns,
    sample: sampleRows.map((cells) => cells.map((cell) => formatCell(cell) ?? "")),
    unit: "row",
    delimiter: Array.isArray(table)
      ? undefined
      : Object.values(table)
          .map((list) => columnDelimiters.get(list))
          .find(Boolean),
    restoreLabelType,
  };
  const collector = new TableCollector(header, options);
  const { usedColumns } = collector;
  const cells = columns.map(() => "");
  for (let row = 0; row < rowCount; row++) {
    for (const column of usedColumns)
      cells[column] = requireCellText(getValue(row, column), columns[column], "row", row + 1);
    collector.addRow(cells, row + 1);
  }
  return collector.createSource();
}
