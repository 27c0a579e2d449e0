// Finds the columns that hold time, from their names and from the sample.

import { isDateSample } from "./date-parser.ts";
import type { TableHeader } from "./header.ts";
import { getColumnSample } from "./header.ts";
import { createMissingMatcher } from "./missing-values.ts";
import { isNumericText } from "./numbers.ts";
import { detectNumericDateFormat } from "./numeric-dates.ts";
import type { TableOptions, TableReadOptions } from "./options.ts";

/** How surely a column is the time of its row. An ascending column overrules an inversion in one of no higher rank. */
export const TIME_RANKS = { possible: 0, year: 1, instant: 2 } as const;

export interface TimeColumn {
  readonly column: number;
  readonly rank: number;
  readonly isNumeric: boolean;
}

const YEAR_WORDS = "year|yr|yyyy|season|jahr|año|anno|année|annee";
const UNIT_WORDS = `${YEAR_WORDS}|quarter|month|week|day|doy|hour|hr|hh|minute|second|time|monat|tag|stunde|zeit`;
const STEP_WORDS = "t|ts|date|datum|fecha|timestamp|timestep|epoch|period|step|wave|visit|round|tick|frame";
const YEAR_NAME = new RegExp(`^(?:${YEAR_WORDS})$`);
const UNIT_NAME = new RegExp(`^(?:${UNIT_WORDS})$`);
const TIME_NAME = new RegExp(`(?:^| )(?:${UNIT_WORDS}|${STEP_WORDS})(?: |$)`);
const INSTANT_NAME = /dat[eu]|day|time|hour|stamp|epoch|unix|created|^ts?$| at$/;
const TIME_OF_DAY = /^\d\d?:\d\d/;

/** The name of `column` as lower-case words with one space between them. */
export function getNameWords({ columns }: TableHeader, column: number): string {
  const spacedName = columns[column].replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return spacedName
    .toLowerCase()
    .replace(/\P{L}+/gu, " ")
    .trim();
}

function rankNumericColumn(words: string, values: readonly string[], dates: TableOptions["dates"]): number | undefined {
  const format = detectNumericDateFormat(values, dates);
  if (INSTANT_NAME.test(words)) {
    // A duration in a column named "time" can lie in the range of serial days.
    const isInstant = format ? format.name !== "excel" || /dat[eu]|stamp/.test(words) : isDateSample(values);
    if (isInstant) return TIME_RANKS.instant;
  }
  if (YEAR_NAME.test(words) && values.every((text) => /^[12]\d{3}(?:[.,]\d+)?$/.test(text))) return TIME_RANKS.year;
  const detectedFormat = dates === undefined ? format : detectNumericDateFormat(values, undefined);
  return TIME_NAME.test(words) || (detectedFormat && detectedFormat.name !== "excel") ? TIME_RANKS.possible : undefined;
}

/** Returns the time columns in descending order of rank. Numbers in `outcomeColumn` are never times. */
export function findTimeColumns(header: TableHeader, outcomeColumn: number, options: TableReadOptions): TimeColumn[] {
  const isMissing = createMissingMatcher(options);
  const timeColumns = header.columns.flatMap((_, column): TimeColumn[] => {
    const values = getColumnSample(header, column).filter((text) => !isMissing(text));
    if (values.length === 0) return [];
    if (!values.every(isNumericText)) {
      const isDate = isDateSample(values) || detectNumericDateFormat(values, undefined)?.name === "compact";
      return isDate ? [{ column, rank: TIME_RANKS.instant, isNumeric: false }] : [];
    }
    const rank =
      column === outcomeColumn ? undefined : rankNumericColumn(getNameWords(header, column), values, options.dates);
    return rank === undefined ? [] : [{ column, rank, isNumeric: true }];
  });
  return timeColumns.sort((a, b) => b.rank - a.rank);
}

/** Whether `column` holds one field of a time that spans several columns, such as the month or the time of day. */
export function isTimeField(header: TableHeader, column: number): boolean {
  const values = getColumnSample(header, column);
  return (
    UNIT_NAME.test(getNameWords(header, column)) ||
    (values.length > 0 && values.every((text) => TIME_OF_DAY.test(text)))
  );
}
