// Checks that the rows of a table are one series in time order, which rules on history and position assume.

import { CredalError } from "../core/errors.ts";
import { formatValue } from "../core/format.ts";
import { formatOption } from "../core/option-text.ts";
import { combineTraits, getAtomColumn } from "../rules/lookup.ts";
import { normalizeRules } from "../rules/normalize.ts";
import { hashCells, mixHashes } from "./cell-hash.ts";
import type { CollectOptions } from "./collector.ts";
import type { TableHeader } from "./header.ts";
import { trimCell } from "./header.ts";
import { createMissingMatcher } from "./missing-values.ts";
import type { Panel } from "./panel-detector.ts";
import { findKeyColumns, findKeyCycle, PanelDetector } from "./panel-detector.ts";
import { SortedRowsDetector, SortedTiesDetector } from "./sort-detectors.ts";
import { findTimeColumns, isTimeField } from "./time-columns.ts";
import {
  createTimeOrderChecker,
  createTimeOrderError,
  findMisorderedColumn,
  type TimeOrderChecker,
} from "./time-order.ts";

/** The columns that the options select. */
export interface SequenceContext {
  readonly outcomeColumn: number;
  readonly groupColumn?: number;
  readonly orderColumn?: number;
}

/** Whether the rules read earlier outcomes, and whether they read those or the position. */
function getRuleDependencies({ rules }: CollectOptions): { readsHistory: boolean; readsOrder: boolean } {
  if (rules === undefined) return { readsHistory: true, readsOrder: true };
  const atoms = normalizeRules(rules).flat();
  return {
    readsHistory: combineTraits([atoms]).readsOutcomes,
    readsOrder: atoms.some((atom) => atom.kind !== "all" && getAtomColumn(atom) === undefined),
  };
}

function isShuffled({ inversion, isDescending }: TimeOrderChecker): boolean {
  return inversion !== undefined && !isDescending;
}

/** Runs `checkers` on the sample, and returns the one of the highest rank whose column is the most nearly in order. */
function selectPrimaryChecker(
  checkers: readonly TimeOrderChecker[],
  sample: TableHeader["sample"],
): TimeOrderChecker | undefined {
  const topCheckers = checkers.filter(({ rank }) => rank === checkers[0].rank);
  for (const checker of topCheckers) for (const cells of sample) checker.addCell(cells[checker.column], 0, 0);
  return (
    topCheckers.find(({ isAscending }) => isAscending) ??
    topCheckers.find((checker) => !isShuffled(checker)) ??
    topCheckers.at(0)
  );
}

export class SequenceValidator {
  readonly #header: TableHeader;
  readonly #options: CollectOptions;
  readonly #context: SequenceContext;
  readonly #readsHistory: boolean;
  /** The columns that together identify the time of a row. */
  readonly #timeColumns: readonly number[];
  readonly #orderCheckers: readonly TimeOrderChecker[] = [];
  readonly #sortedRows: SortedRowsDetector | undefined;
  readonly #sortedTies: SortedTiesDetector | undefined;
  readonly #panelDetector: PanelDetector | undefined;
  /** The rows at each time, if a cycle of keys stands in for a time column. */
  readonly #cycleLength: number | undefined;
  #rowCount = 0;

  /** Returns undefined if the options need no check. */
  static create(header: TableHeader, options: CollectOptions, context: SequenceContext): SequenceValidator | undefined {
    if (options.order === "file" || header.sample.length === 0) return undefined;
    const { readsHistory, readsOrder } = getRuleDependencies(options);
    return readsOrder ? new SequenceValidator(header, options, context, readsHistory) : undefined;
  }

  private constructor(header: TableHeader, options: CollectOptions, context: SequenceContext, readsHistory: boolean) {
    const { outcomeColumn, groupColumn, orderColumn } = context;
    this.#header = header;
    this.#options = options;
    this.#context = context;
    this.#readsHistory = readsHistory;
    const timeColumns = findTimeColumns(header, outcomeColumn, options);
    const createCheckers = (): TimeOrderChecker[] =>
      timeColumns.map((timeColumn) => createTimeOrderChecker(header, timeColumn, options));
    const sample = header.sample.map((cells) => header.columns.map((_, column) => cells[column] ?? ""));
    const primary = selectPrimaryChecker(createCheckers(), sample);
    const columns = [...header.columns.keys()].filter((column) => column !== outcomeColumn && column !== groupColumn);
    this.#timeColumns = columns.filter(
      (column) => column === (primary?.column ?? orderColumn) || isTimeField(header, column),
    );
    const sampleTimes = sample.map((cells) => hashCells(cells, this.#timeColumns));
    const hasTime = this.#timeColumns.length > 0;
    if (orderColumn === undefined) {
      this.#orderCheckers = createCheckers();
      this.#sortedRows = new SortedRowsDetector(createMissingMatcher(options));
      if (hasTime && new Set(sampleTimes).size < sample.length) this.#sortedTies = new SortedTiesDetector();
    }
    // Each row has its own forecast, so only a rule on history confuses one series with another.
    if (!readsHistory && options.forecasts) return;
    if (hasTime) {
      const excludedColumns = [orderColumn, ...this.#timeColumns, ...timeColumns.map(({ column }) => column)];
      const otherColumns = columns.filter(
        (column) => header.columns[column] !== "" && !excludedColumns.includes(column),
      );
      const hasShuffledTimes = !primary || isShuffled(primary);
      const keyColumns = findKeyColumns(header, otherColumns, sampleTimes, hasShuffledTimes);
      if (keyColumns.length > 0) this.#panelDetector = new PanelDetector(keyColumns, hasShuffledTimes);
    } else if (groupColumn === undefined) {
      const cycle = findKeyCycle(header, columns);
      this.#cycleLength = cycle?.length;
      this.#panelDetector = cycle && new PanelDetector([cycle.column]);
    }
  }

  /** The columns that `addRow` reads, besides that of the outcome. */
  get usedColumns(): number[] {
    return [
      ...this.#orderCheckers.map(({ column }) => column),
      ...(this.#panelDetector || this.#sortedTies ? this.#timeColumns : []),
      ...(this.#panelDetector?.keyColumns ?? []),
    ];
  }

  /** `code` is that of the row's outcome, and `group` that of its group. */
  addRow(cells: readonly string[], line: number, code: number, group: number): void {
    const [sortedRows, sortedTies] = [this.#sortedRows, this.#sortedTies];
    if (sortedRows?.isActive) sortedRows.addCell(trimCell(cells[this.#context.outcomeColumn]), code, group);
    if (this.#readsHistory || sortedRows?.isActive)
      for (const checker of this.#orderCheckers) checker.addCell(cells[checker.column], group, line);
    const panelDetector = this.#panelDetector?.needsRow(cells) ? this.#panelDetector : undefined;
    if (!panelDetector && !sortedTies?.isActive) return;
    const time = this.#cycleLength
      ? mixHashes(Math.floor(this.#rowCount++ / this.#cycleLength), 0)
      : hashCells(cells, this.#timeColumns);
    panelDetector?.addRow(cells, time, group);
    if (sortedTies?.isActive) sortedTies.addRow(mixHashes(time, group), code);
  }

  /** Call it after the last row. */
  validateRows(): void {
    const checkers = this.#orderCheckers;
    const misordered = this.#readsHistory ? findMisorderedColumn(checkers) : undefined;
    const panel = this.#panelDetector?.findPanel();
    const { supportsGroups = true, group } = this.#options;
    if (panel) throw this.#createPanelError(panel, misordered);
    if (misordered) throw createTimeOrderError(this.#header, misordered, supportsGroups && group === undefined);
    const isInTimeOrder = checkers.some(
      ({ isAscending, isDescending }) => isAscending || (isDescending && !this.#readsHistory),
    );
    if (this.#sortedRows?.isSorted && !isInTimeOrder) throw this.#createSortedError("the rows");
    if (this.#sortedTies?.isSorted)
      throw this.#createSortedError(`the rows of each ${this.#formatColumns(this.#timeColumns)}`);
  }

  #formatColumns(columns: readonly number[]): string {
    return columns.map((column) => formatValue(this.#header.columns[column])).join(" and ");
  }

  #createSortedError(subject: string): CredalError {
    const sortHint =
      this.#header.columns.length > 1
        ? `${formatOption("order")} with a column that has the order of the trials, or `
        : "";
    return new CredalError(
      "INVALID_FILE",
      `${subject} are sorted by the outcome's column ${this.#formatColumns([this.#context.outcomeColumn])}, so rules ` +
        `that read history or position would see each trial. Give ${sortHint}${formatOption("order", "file")} if the trials happened in this order`,
    );
  }

  #createPanelError({ keyColumns, isSufficient }: Panel, misordered: TimeOrderChecker | undefined): CredalError {
    const { columns } = this.#header;
    const { groupColumn } = this.#context;
    const seriesColumns = isSufficient || groupColumn === undefined ? keyColumns : [groupColumn, ...keyColumns];
    const timePhrase = this.#cycleLength ? "" : ` over ${this.#formatColumns(this.#timeColumns)}`;
    const sortHint = misordered?.isDescending ? ` with ${formatOption("order", columns[misordered.column])}` : "";
    const groupHint =
      seriesColumns.length === 1
        ? `Give ${formatOption("group", columns[seriesColumns[0]])}${sortHint} to estimate each series`
        : `Join those columns into one and name it in ${formatOption("group")}`;
    return new CredalError(
      "INVALID_FILE",
      `the table holds several series${timePhrase}, one for each ` +
        `${this.#formatColumns(seriesColumns)}, so rules that read history or position would mix them. ` +
        `${this.#options.supportsGroups === false ? "Test the rows of each series separately" : groupHint}, ` +
        `or give ${formatOption("order", "file")} if the rows are one series in this order`,
    );
  }
}
