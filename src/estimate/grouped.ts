import { computeExp, computeLog } from "../core/elementary.ts";
import { formatCount, formatInteger, formatList } from "../core/format.ts";
import type { Interval } from "../core/interval.ts";
import { formatLabel, type Label } from "../core/outcomes.ts";
import { formatColumns, formatForInspect, formatPValue, formatWarnings, INSPECT } from "../core/print.ts";
import type { EstimateJson, EstimateSummary } from "./answers.ts";
import type { Provenance } from "./counted.ts";
import { formatMissingLines } from "./format-estimate.ts";
import type { Estimate } from "./result.ts";

/** The maximum number of groups that the text lists. */
const MAX_ROWS = 40;

export interface GroupedJson
  extends Pick<
    GroupedEstimate,
    "trials" | "outcomes" | "missing" | "alpha" | "imprecise" | "pValue" | "logPValue" | "unobserved"
  > {
  readonly groups: readonly EstimateJson<Interval | null>[];
}

/**
 * An estimate for each group of a table. The groups share `alpha` equally, so they need not be independent.
 *
 * @example
 * const table = { city: ["a", "a", "b"], wet: [0, 1, 1] };
 * estimate(table, { outcome: "wet", group: "city" }).groups.map(({ group, trials }) => [group, trials]);
 */
export class GroupedEstimate {
  /** The trials of the groups in `groups`, and the missing ones among them. */
  readonly trials: number;
  readonly missing: number;
  readonly outcomes: readonly Label[];
  readonly alpha: number;
  /** True if some group fits no single distribution. Groups are not compared with each other: `by(column)` does that. */
  readonly imprecise: boolean;
  /** The least p-value of a group, times the number of groups. */
  readonly pValue: number;
  readonly logPValue: number;
  /** In order of first appearance. Each has its name in `group`, and its own share in `alpha`. */
  readonly groups: readonly Estimate<Interval | null>[];
  /** The groups whose outcomes are all missing, which have no estimate. */
  readonly unobserved: readonly string[];
  /** Warnings from reading the table. */
  declare readonly warnings?: readonly string[];

  /** @internal */
  constructor(
    groups: readonly Estimate<Interval | null>[],
    unobserved: readonly string[],
    alpha: number,
    provenance: Provenance,
  ) {
    this.trials = groups.reduce((sum, { trials }) => sum + trials, 0);
    this.missing = groups.reduce((sum, { missing }) => sum + missing, 0);
    this.outcomes = groups[0].outcomes;
    this.alpha = alpha;
    this.imprecise = groups.some(({ imprecise }) => imprecise);
    const minLogPValue = groups.reduce((min, { logPValue }) => Math.min(min, logPValue), 0);
    this.logPValue = Math.min(0, minLogPValue + computeLog(groups.length + unobserved.length));
    this.pValue = computeExp(this.logPValue);
    this.groups = Object.freeze(groups);
    this.unobserved = Object.freeze(unobserved);
    Object.freeze(Object.assign(this, provenance));
  }

  /** The verdict and the summary of each group, as plain data. */
  summary(): Omit<GroupedJson, "groups"> & { readonly groups: readonly EstimateSummary<Interval | null>[] } {
    return { ...this.toLazyJSON(), groups: this.groups.map((group) => group.summary()) };
  }

  toJSON(): GroupedJson {
    const json = this.toLazyJSON();
    return { ...json, groups: json.groups.map((group) => group.toJSON()) };
  }

  /** @internal The value of `toJSON`, with each group left to be converted when it is encoded. */
  toLazyJSON(): Omit<GroupedJson, "groups"> & Pick<GroupedEstimate, "groups"> {
    const { trials, outcomes, missing, alpha, imprecise, pValue, logPValue, groups, unobserved } = this;
    return { trials, outcomes, missing, alpha, imprecise, pValue, logPValue, groups, unobserved };
  }

  /** The verdict in one sentence, and then a line for each group. */
  toString(): string {
    const { groups, unobserved } = this;
    const groupCountText = formatCount(groups.length, "group");
    const level = `(${formatPValue(this.logPValue)}, alpha = ${this.alpha}, shared among the groups)`;
    const impreciseCount = groups.filter(({ imprecise }) => imprecise).length;
    const leading = new Set(groups.toSorted((a, b) => a.logPValue - b.logPValue).slice(0, MAX_ROWS));
    const rows = groups
      .filter((group) => leading.has(group))
      .map(({ group, trials, imprecise, headline }) => [
        formatLabel(group as string),
        formatInteger(trials),
        imprecise ? "yes" : "no",
        ...headline,
      ]);
    const mechanisms = groups
      .filter((group) => leading.has(group))
      .flatMap(({ group, discoveries }) =>
        discoveries
          .slice(0, 1)
          .map(({ description }) => `Mechanism in ${formatLabel(group as string)}: ${description}.`),
      );
    const witnesses = rows.some((row) => row.length > 6) ? ["low witness", "high witness"] : [];
    return (
      [
        impreciseCount > 0
          ? `No single distribution fits ${formatInteger(impreciseCount)} of ${groupCountText} ${level}.`
          : `No imprecision is certified within any of ${groupCountText} ${level}.`,
        "",
        ...formatColumns([
          ["group", "trials", "imprecise", "", groups[0].value ? "mean" : "frequency", "certified", ...witnesses],
          ...rows,
        ]),
        ...(rows.length < groups.length
          ? [`  and ${formatInteger(groups.length - rows.length)} more with less evidence, which the JSON form lists`]
          : []),
        "",
        ...(mechanisms.length > 0 ? [...mechanisms, ""] : []),
        "Each group is tested alone. To compare the groups with each other, use the rule by(COLUMN).",
        ...(unobserved.length > 0 ? [`Groups with no observed outcome: ${formatList(unobserved)}.`] : []),
        ...formatMissingLines(this.missing),
      ].join("\n") + formatWarnings(this.warnings)
    );
  }

  /** @internal */
  [INSPECT](depth: number, options: { depth: number | null }): unknown {
    return formatForInspect(this, depth, options);
  }
}
