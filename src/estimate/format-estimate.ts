import { formatCount, formatInteger, formatList } from "../core/format.ts";
import type { Interval } from "../core/interval.ts";
import { formatExpectationName, formatLabel, formatProbabilityName, type Label } from "../core/outcomes.ts";
import { formatColumns, formatPValue, formatWarnings } from "../core/print.ts";
import { VALUE_NAME } from "../core/value-grid.ts";
import type { Discovery } from "../search/discovery.ts";
import type { SearchCoverage } from "../search/search-result.ts";
import type { TestSettings } from "../statistics/verdict.ts";
import type { Summary, TrackedAnswer } from "./answers.ts";
import { formatCoverageLines, formatDiscoveryLines } from "./format-search.ts";

type Summarized = Summary<Interval | null> & { readonly comparison?: string };

/** The maximum number of rows in a table of outcomes. */
const MAX_ROWS = 24;
const MAX_TRACE_ROWS = 10;

interface EstimateReport extends Summarized {
  readonly test: TestSettings["test"];
  readonly discoveries: readonly Discovery[];
  readonly coverage?: SearchCoverage;
  readonly warnings?: readonly string[];
  readonly unusedColumns?: readonly string[];
  readonly pooled?: number;
  readonly outcomes: readonly Label[];
  readonly alpha: number;
  readonly missing: number;
  /** Counting the distinct rules names each of them, so only a text that states the number calls this. */
  countRules(): number;
  /** The entries that `selectTraceRows` selected from `traceLength`. */
  readonly trace: readonly Summarized[];
  readonly traceLength: number;
  /** The search that the rules have, if pooled shards no longer held the trials for it. */
  readonly omittedSearch?: { readonly maxSampleLength: number };
  readonly firstImpreciseAt?: number;
  readonly partial?: true;
}

interface Row {
  readonly name: string;
  readonly answer: TrackedAnswer<Interval | null>;
  /** The maximum payoff minus the minimum. */
  readonly span: number;
  readonly isDeclared: boolean;
}

function createRows(
  { value, thresholds = [], probabilities, expectations, comparison }: Summarized,
  outcomes: readonly Label[],
): Row[] {
  const outcomeCount = value ? 0 : outcomes.length;
  const rows = [
    ...(value
      ? [{ name: VALUE_NAME, answer: value, span: Number(outcomes.at(-1)) - Number(outcomes[0]), isDeclared: true }]
      : []),
    ...thresholds.map((answer) => ({ name: `P(above(${answer.above}))`, answer, span: 1, isDeclared: false })),
    ...probabilities.map((answer, index) => ({
      name: formatProbabilityName(answer.event, comparison),
      answer,
      span: 1,
      isDeclared: index >= outcomeCount,
    })),
    ...expectations.map((answer) => ({
      name: formatExpectationName(answer.gamble),
      answer,
      span: Math.max(...answer.gamble) - Math.min(...answer.gamble) || 1,
      isDeclared: true,
    })),
  ];
  // A coin's first outcome is the complement of its second.
  return outcomeCount === 2 ? rows.slice(1) : rows;
}

function getCertifiedWidth({ answer: { certified }, span }: Row): number {
  return certified ? (certified.upper - certified.lower) / span : 0;
}

/** By decreasing certified width, except that a certified expectation of the value is first. */
function rankRows(rows: readonly Row[]): Row[] {
  const getScore = (row: Row): number => (row.name === VALUE_NAME && row.answer.certified ? 2 : getCertifiedWidth(row));
  return rows.toSorted((a, b) => getScore(b) - getScore(a));
}

function getDecimalCount(span: number): number {
  return Math.min(Math.max(4 - Math.floor(Math.log10(span)), 0), 100);
}

function formatInterval({ lower, upper }: Interval, span: number): string {
  return `[${lower.toFixed(getDecimalCount(span))}, ${upper.toFixed(getDecimalCount(span))}]`;
}

/** Rounds inwards, so that the printed interval is certified too, with enough digits to keep its ends apart. */
function formatInwardInterval({ lower, upper }: Interval, span: number): string {
  const decimalCount = Math.max(getDecimalCount(span), getDecimalCount(upper - lower) - 3);
  const unit = 10 ** decimalCount;
  return `[${(Math.ceil(lower * unit) / unit).toFixed(decimalCount)}, ${(Math.floor(upper * unit) / unit).toFixed(decimalCount)}]`;
}

function formatCertified({ answer: { certified }, span }: Row): string {
  return certified ? formatInwardInterval(certified, span) : "none";
}

function formatVerdict(report: EstimateReport, headline: Row): string {
  const trials = report.trials === 1 ? "this 1 trial" : `these ${formatInteger(report.trials)} trials`;
  const level = `${report.test === "split" ? "split test, " : ""}${formatPValue(report.logPValue)}, alpha = ${Number(report.alpha.toPrecision(3))}`;
  if (!report.imprecise) return `No imprecision is certified: one distribution could explain ${trials} (${level}).`;
  if (!headline.answer.certified) return `No single distribution fits ${trials} (${level}).`;
  const finding = `the true interval of ${headline.name} contains ${formatCertified(headline)}`;
  return `No single distribution fits ${trials}: ${finding} (${level}).`;
}

function formatFindings(rows: readonly Row[], isCertified: boolean, averageName: string): string[] {
  const cells = rows.map((row) => {
    const { frequency, certified } = row.answer;
    const witnesses = certified ? [certified.lowerRule, certified.upperRule] : [];
    return [
      row.name,
      frequency.toFixed(getDecimalCount(row.span)),
      ...(isCertified ? [formatCertified(row), ...witnesses] : []),
    ];
  });
  return formatColumns([
    ["", averageName, ...(isCertified ? ["certified", "low witness", "high witness"] : [])],
    ...cells,
  ]);
}

const RANGE_HEADERS = ["raw", "Walley-Fine", "combined"];

function formatRanges({ answer, span }: Row): string[] {
  return [answer.raw, answer.walleyFine, answer.combined].flatMap((interval) =>
    interval ? formatInterval(interval, span) : [],
  );
}

/** The entries of a trace that the text lists: evenly spaced by index, with the first and the last. */
export function selectTraceRows<Entry>(trace: readonly Entry[]): readonly Entry[] {
  if (trace.length <= MAX_TRACE_ROWS) return trace;
  const step = (trace.length - 1) / (MAX_TRACE_ROWS - 1);
  return Array.from({ length: MAX_TRACE_ROWS }, (_, row) => trace[Math.round(row * step)]);
}

function formatTraceLines(
  { trace, traceLength, outcomes, value }: EstimateReport,
  index: number,
  name: string,
): string[] {
  if (trace.length === 0) return [];
  const cells = trace.map((entry) => {
    const row = createRows(entry, outcomes)[index];
    return [
      formatInteger(entry.trials),
      row.answer.frequency.toFixed(getDecimalCount(row.span)),
      formatCertified(row),
      ...formatRanges(row),
    ];
  });
  const title = `${name} along the sequence. Only the certified interval is a finding:`;
  const lines = [
    "",
    title,
    ...formatColumns([["trials", value ? "mean" : "frequency", "certified", ...RANGE_HEADERS], ...cells]),
  ];
  const omittedCount = traceLength - trace.length;
  if (omittedCount > 0) lines.push(`  and ${formatCount(omittedCount, "more position")}, which the JSON form lists`);
  return lines;
}

function formatLookLines({ firstImpreciseAt, partial, imprecise }: EstimateReport): string[] {
  const lines = partial ? ["Reading stopped before the end of the input."] : [];
  if (firstImpreciseAt === undefined) return lines;
  const loss = imprecise ? "" : " That finding stands, although later trials diluted its evidence.";
  return [`Imprecision was first found at trial ${formatInteger(firstImpreciseAt)}.${loss}`, ...lines];
}

function formatPoolingLines({ pooled, omittedSearch }: EstimateReport): string[] {
  if (!pooled) return [];
  const lines = [`Pooled groups: ${formatInteger(pooled)}. The verdict assumes that the groups are independent.`];
  if (!omittedSearch) return lines;
  const limit = formatInteger(omittedSearch.maxSampleLength);
  return [
    ...lines,
    `Only the fixed rules were used: a shard has more than the ${limit} trials that it keeps for the search.`,
  ];
}

/** The count of missing trials with the one assumption about them, or nothing if there are none. */
export function formatMissingLines(missingCount: number): string[] {
  const assumption = "The verdict assumes that hiding a trial never depends on later ones.";
  return missingCount > 0 ? [`Missing trials: ${formatInteger(missingCount)}. ${assumption}`] : [];
}

function formatRoundingLines({ value }: Summarized): string[] {
  if (!value?.roundingError) return [];
  // The factor keeps the two printed digits from understating the error.
  const error = Number((1.05 * value.roundingError).toPrecision(2));
  return [
    `Values are quantised, so the mean is within ${error} of the exact one. Every bound allows for the rounding.`,
  ];
}

/** The widest certified interval of an estimate, as the cells of a table. */
export function formatHeadlineCells(summary: Summarized, outcomes: readonly Label[]): string[] {
  const [row] = rankRows(createRows(summary, outcomes));
  const { frequency, certified } = row.answer;
  const witnesses = certified ? [certified.lowerRule, certified.upperRule] : [];
  return [row.name, frequency.toFixed(getDecimalCount(row.span)), formatCertified(row), ...witnesses];
}

function formatScopeLines(report: EstimateReport, isCertified: boolean): string[] {
  const { imprecise, test, coverage, countRules, trials, probabilities, outcomes, value, unusedColumns = [] } = report;
  if (imprecise) {
    const interval = isCertified
      ? "The true interval contains the certified one, and may be wider"
      : test === "split"
        ? "The split test gives no interval"
        : `The evidence is not enough to certify an interval for ${value ? VALUE_NAME : "an outcome"}, or for a declared event`;
    const rules = coverage ? "every rule that the search could find" : `all ${formatCount(countRules(), "rule")}`;
    return [`${interval}. This allows for ${rules}.`];
  }
  const occurring = probabilities.slice(0, value ? 0 : outcomes.length).filter(({ frequency }) => frequency > 0);
  const others = coverage ? "other rules" : `rules beyond the ${formatInteger(countRules())} tried`;
  return [
    ...(occurring.length === 1
      ? [`Only the outcome ${formatLabel(occurring[0].event[0])} occurs, so no rule can differ.`]
      : []),
    `That is no proof that the trials are i.i.d.: more trials, or ${others}, may show more.`,
    ...(coverage && value ? formatCoverageLines(coverage, trials) : []),
    ...(coverage && occurring.length > 1
      ? [
          ...formatCoverageLines(coverage, trials),
          'Uniformity was not tested: calibrate does that, with the set "uniform".',
        ]
      : []),
    ...(unusedColumns.length > 0 ? [`No rule used these columns: ${formatList(unusedColumns)}.`] : []),
  ];
}

/** An estimate in words. The first line is the verdict. */
export function formatEstimate(report: EstimateReport): string {
  const allRows = createRows(report, report.outcomes);
  const ranked = rankRows(allRows);
  const leading = new Set(ranked.slice(0, report.value ? 1 : MAX_ROWS));
  const rows = allRows.filter((row) => row.isDeclared || leading.has(row));
  const isCertified = Boolean(ranked[0].answer.certified);
  const lines = [
    formatVerdict(report, ranked[0]),
    ...formatDiscoveryLines(report.discoveries),
    ...formatLookLines(report),
    "",
    ...formatFindings(rows, isCertified, report.value ? "mean" : "frequency"),
  ];
  if (rows.length < allRows.length && !report.value)
    lines.push(`  and ${allRows.length - rows.length} more outcomes, which the JSON form lists`);
  lines.push("", ...formatScopeLines(report, isCertified));
  lines.push(...formatPoolingLines(report), ...formatRoundingLines(report), ...formatMissingLines(report.missing));
  const rangeLines = formatColumns([
    ["", ...RANGE_HEADERS.slice(0, formatRanges(rows[0]).length)],
    ...rows.map((row) => [row.name, ...formatRanges(row)]),
  ]);
  lines.push("", "Ranges that include noise, and are not findings:", ...rangeLines);
  return (
    [...lines, ...formatTraceLines(report, allRows.indexOf(ranked[0]), ranked[0].name)].join("\n") +
    formatWarnings(report.warnings)
  );
}
