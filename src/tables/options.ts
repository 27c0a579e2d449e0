import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatOption } from "../core/option-text.ts";
import type { OutcomeOptions } from "../core/outcomes.ts";
import { validateEnum } from "../core/validation.ts";
import type { Rules } from "../rules/descriptions.ts";
import { parseRecoding } from "./recoding.ts";

/**
 * How the rows of a table become trials.
 *
 * @example
 * estimate(rows, { outcome: "rain>0", order: "date" });
 */
export interface TableOptions {
  /** A column, or a comparison on one such as `"rain>0"`. An array or a table of one column needs no name: `">0.5"`. */
  readonly outcome?: string | undefined;
  /** Edges that cut the numbers of the `outcome` column, or of an array, into outcomes. */
  readonly bins?: ArrayLike<number> | undefined;
  /** The minimum and maximum of real values, stated before the data are seen. `result.value` then has their expectation. */
  readonly range?: ArrayLike<number> | undefined;
  /** Replacements in the `outcome` column, each as `TEXT=VALUE`. `"T=0.001"` reads a trace of rain as 0.001. */
  readonly recode?: string | readonly string[] | undefined;
  /** For a table of counts: the column of successes. */
  readonly hits?: string | undefined;
  /** For a table of counts: the column of trials. */
  readonly of?: string | undefined;
  /** A column of dates or numbers to sort the rows by, or `"file"` to keep them as they are. */
  readonly order?: string | undefined;
  /** A column that tells several series apart. Each gets its own estimate, with `alpha` shared out. */
  readonly group?: string | undefined;
  /** Adds up the counts of the groups. This assumes that they are independent. */
  readonly pool?: boolean | undefined;
  /** The order of the fields in a date such as 01/02/2024, or the meaning of a date that is a number. Default: what the column shows. */
  readonly dates?: "dmy" | "mdy" | "ymd" | "unix" | "excel" | undefined;
  /** Default: what the column's numbers show. */
  readonly decimal?: "point" | "comma" | undefined;
  /** Whether labels that differ only in case are one (`"fold"`) or two. Default: words fold, and short labels ask. */
  readonly case?: "fold" | "keep" | undefined;
}

/** The options that decide how the cells of a table are read. */
export interface TableReadOptions extends TableOptions, OutcomeOptions {
  readonly rules?: Rules;
}

export const DATE_FORMATS = ["dmy", "mdy", "ymd", "unix", "excel"] as const;
export const COLUMN_OPTIONS = ["outcome", "hits", "of", "order", "group"] as const;
/** The table options that also apply to a plain sequence of numbers. */
export const QUANTIZER_OPTIONS: readonly string[] = ["outcome", "bins", "range"];

export const TABLE_OPTIONS = [
  ...COLUMN_OPTIONS,
  "bins",
  "range",
  "recode",
  "pool",
  "dates",
  "decimal",
  "case",
] as const;

export function validateTableOptions(options: TableOptions): void {
  const { outcome, bins, hits, of, group, pool, dates, decimal } = options;
  const throwOptionError = (message: string): never => {
    throw new CredalError("INVALID_ARGUMENT", message);
  };
  for (const name of COLUMN_OPTIONS) {
    if (options[name] !== undefined && typeof options[name] !== "string")
      throw createArgumentError(name, "text", options[name]);
  }
  if (pool !== undefined && typeof pool !== "boolean") throw createArgumentError("pool", "true or false", pool);
  if (dates !== undefined) validateEnum("dates", dates, DATE_FORMATS);
  if (decimal !== undefined) validateEnum("decimal", decimal, ["point", "comma"]);
  if (options.case !== undefined) validateEnum("case", options.case, ["fold", "keep"]);
  if (parseRecoding(options).size > 0 && hits !== undefined)
    throwOptionError(`with ${formatOption("hits")}, omit ${formatOption("recode")}`);
  if ((hits === undefined) !== (of === undefined))
    throwOptionError(`a table of counts needs both ${formatOption("hits")} and ${formatOption("of")}`);
  if (hits !== undefined && (outcome ?? bins) !== undefined)
    throwOptionError(`with ${formatOption("hits")}, omit ${formatOption("outcome")} and ${formatOption("bins")}`);
  if (options.range !== undefined && (hits ?? bins) !== undefined)
    throwOptionError(`with ${formatOption("range")}, omit ${formatOption(hits === undefined ? "bins" : "hits")}`);
  if (pool && group === undefined)
    throwOptionError(`${formatOption("pool")} sums the counts of groups, so it needs ${formatOption("group")}`);
}

/** A comparison, `bins` and `range` each determine the outcomes, so they exclude each other and `outcomes`. */
export function validateConversion(options: TableReadOptions, isComparison: boolean): void {
  const [first, second] = (["outcomes", "bins", "range"] as const).filter((name) => options[name] !== undefined);
  if (isComparison && first) {
    throw new CredalError(
      "INVALID_ARGUMENT",
      `a comparison has the outcomes false and true. Omit ${formatOption(first)}`,
    );
  }
  if (second) throw createArgumentError(first, `none with ${formatOption(second)}`, options[first]);
}

/** Throws if `options` has a table option. `order: "file"` is valid for every source. */
export function rejectTableOptions(options: TableOptions, allowedNames: readonly string[] = []): void {
  const unsupportedOption = (Object.keys(options) as (typeof TABLE_OPTIONS)[number][]).find(
    (name) =>
      TABLE_OPTIONS.includes(name) &&
      !allowedNames.includes(name) &&
      options[name] !== undefined &&
      (name !== "order" || options.order !== "file"),
  );
  if (unsupportedOption)
    throw new CredalError(
      "INVALID_ARGUMENT",
      QUANTIZER_OPTIONS.includes(unsupportedOption)
        ? `${formatOption(unsupportedOption)} is for tables and recorded numbers, and this source is neither`
        : `${formatOption(unsupportedOption)} is for tables, and this source has no columns`,
    );
}
