import { computeExp } from "../core/elementary.ts";
import { formatCount } from "../core/format.ts";
import type { Interval } from "../core/interval.ts";
import type { Event, Label, Payoffs } from "../core/outcomes.ts";
import { formatForInspect, INSPECT } from "../core/print.ts";
import { countMissing, sumObserved } from "../engine/snapshot.ts";
import { analyzeSnapshot } from "../search/analysis.ts";
import type { Discovery } from "../search/discovery.ts";
import type { CredalSet } from "../sets/credal-set.ts";
import type {
  Answer,
  EstimateJson,
  EstimateSummary,
  RuleCounts,
  Summary,
  ThresholdAnswer,
  TrackedAnswer,
  ValueAnswer,
} from "./answers.ts";
import { computeAnswer } from "./compute-answer.ts";
import type { CountedTrials } from "./counted.ts";
import { validateObservedCount } from "./counted.ts";
import { formatEstimate, formatHeadlineCells, selectTraceRows } from "./format-estimate.ts";
import { createLearnedSet, type LearnedSetKind } from "./learned-set.ts";
import { RuleTable } from "./rule-table.ts";
import type { EstimateState } from "./state.ts";
import { getEstimateState, setEstimateState } from "./state.ts";
import { computeThresholdAnswers, computeValueAnswer } from "./value-answer.ts";

/**
 * What a sequence shows about its credal set. `String(result)` says it in words.
 *
 * @example
 * const result = estimate(simulate(natures.periodic(0.6, 0.4), { trials: 1e6 }));
 * result.imprecise; // true
 * result.probability(1).certified; // about { lower: 0.403, upper: 0.596 }, and the two rules that show it
 */
export class Estimate<Window = Interval> {
  readonly trials: number;
  readonly outcomes: readonly Label[];
  /** How many of the trials were missing. */
  readonly missing: number;
  readonly alpha: number;
  /** True if no single distribution fits the trials, at level `alpha`. */
  readonly imprecise: boolean;
  /** The least `alpha` at which `imprecise` is true. It stays valid however often you look. */
  readonly pValue: number;
  /** The natural logarithm of the p-value, which does not underflow. */
  readonly logPValue: number;
  /** The mechanisms that were found, strongest first. It is empty unless `imprecise`, and under fixed rules without the combined test. */
  readonly discoveries: readonly Discovery[];
  /** The estimate at each position of the `trace` option. */
  readonly trace: readonly Estimate<Window>[];
  /** The value of the `group` column that these trials share. */
  declare readonly group?: string;
  /** How many groups were added up. The verdict assumes that they are independent. */
  declare readonly pooled?: number;
  /** Warnings from reading a table. */
  declare readonly warnings?: readonly string[];
  /** @internal */
  constructor(counted: CountedTrials) {
    const { settings, trace = [], provenance } = counted;
    const { outcomes } = settings.tracks;
    const missingCount = countMissing(counted.snapshot.counts, outcomes);
    this.trials = validateObservedCount(counted) + missingCount;
    this.outcomes = outcomes.labels;
    this.missing = missingCount;
    this.alpha = settings.alpha;
    const { snapshot, verdict, discoveries, coverage } =
      counted.analysis ?? analyzeSnapshot(counted.snapshot, settings);
    const table = new RuleTable(snapshot, settings);
    setEstimateState(this, { snapshot, verdict, discoveries, coverage, settings, provenance, table });
    this.imprecise = verdict.imprecise;
    this.logPValue = verdict.logPValue;
    this.pValue = computeExp(this.logPValue);
    this.discoveries = discoveries;
    // Before the first observed trial there is nothing to estimate.
    const estimates: Estimate<Window>[] = [];
    for (const entry of trace) {
      if (sumObserved(entry.counts, outcomes) > 0) estimates.push(new Estimate<Window>({ snapshot: entry, settings }));
    }
    this.trace = Object.freeze(estimates);
    if (provenance) {
      const { unusedColumns: _, firstImpreciseAt: _position, partial: _partial, ...fields } = provenance;
      Object.assign(this, fields);
    }
    Object.freeze(this);
  }

  get #state(): EstimateState {
    return getEstimateState(this);
  }

  /** @internal The entries of `rules`, built one at a time and not cached. */
  iterateRules(): IteratorObject<RuleCounts> {
    return this.#state.table.iterateRules();
  }

  /** Every rule with its counts, `all` first. */
  get rules(): readonly RuleCounts[] {
    return this.#state.table.listRules();
  }

  /** One rule, by a name such as `"period(2,0)"`. */
  rule(name: string): RuleCounts {
    return this.#state.table.findRule(name);
  }

  /** With the `range` option: the estimates for the expectation of the value itself. */
  get value(): ValueAnswer<Window> | undefined {
    const { grid } = this.#state.settings.tracks.outcomes;
    return grid && (computeValueAnswer(this.#state, grid) as ValueAnswer<Window>);
  }

  /** With the `range` option: the estimates for the value exceeding the minimum, and each eighth of the range. */
  get thresholds(): readonly ThresholdAnswer<Window>[] | undefined {
    const { grid } = this.#state.settings.tracks.outcomes;
    return grid && (computeThresholdAnswers(this.#state, grid) as ThresholdAnswer<Window>[]);
  }

  /** The estimates for an outcome, or for an array of outcomes. */
  probability(outcome: Label): TrackedAnswer<Window>;
  probability(event: Event): Answer<Window>;
  probability(event: Event): Answer<Window> {
    return this.#computeAnswer(this.#state.settings.tracks.outcomes.createIndicator("probability", event));
  }

  /** The estimates for a gamble: one payoff for each outcome, in the order of `outcomes`, or by label. */
  expectation(gamble: Payoffs): Answer<Window> {
    return this.#computeAnswer(this.#state.settings.tracks.outcomes.validateGamble("expectation", gamble));
  }

  /**
   * The credal set that the trials suggest. It is an estimate, not a certificate. By default it is the hull of the
   * rules' frequencies, each shrunk as far as noise allows, so that a fair coin gives one point.
   */
  credalSet(kind?: LearnedSetKind): CredalSet {
    return createLearnedSet(this.#state, kind);
  }

  #computeAnswer(gamble: readonly number[]): Answer<Window> {
    return computeAnswer(this.#state, gamble) as Answer<Window>;
  }

  /** @internal The widest certified interval, as the cells of a table. */
  get headline(): string[] {
    const summary = this.#createSummary() as Summary<Interval | null>;
    return formatHeadlineCells({ ...summary, comparison: this.#state.settings.comparison }, this.outcomes);
  }

  #createSummary(): Summary<Window> {
    const { events, gambles } = this.#state.settings.tracks;
    const { trials, imprecise, pValue, logPValue, outcomes, value } = this;
    const allEvents = [
      ...(value ? [] : outcomes.map((label) => [label])),
      ...events.map((event) => event.map((index) => outcomes[index])),
    ];
    return {
      trials,
      imprecise,
      pValue,
      logPValue,
      ...(value && { value, thresholds: this.thresholds }),
      probabilities: allEvents.map((event) => ({ event, ...(this.probability(event) as TrackedAnswer<Window>) })),
      expectations: gambles.map((gamble) => ({
        gamble: [...gamble],
        ...(this.expectation(gamble) as TrackedAnswer<Window>),
      })),
    };
  }

  /** The verdict, the discoveries and the tracked answers as plain data. Its size does not depend on the rules or the trace. */
  summary(): EstimateSummary<Window> {
    const { trials, ...answers } = this.#createSummary();
    const { outcomes, missing, alpha, group, pooled } = this;
    const { settings, provenance: { firstImpreciseAt, partial } = {} } = this.#state;
    const { test, search } = settings;
    return {
      ...(group !== undefined && { group }),
      ...(pooled && { pooled }),
      ...(firstImpreciseAt && { firstImpreciseAt }),
      ...(partial && { partial }),
      trials,
      outcomes,
      missing,
      alpha,
      ...(test !== "certificate" && { test }),
      ...answers,
      ...((search || test === "combined") && { discoveries: this.discoveries }),
    };
  }

  toJSON(): EstimateJson<Window> {
    const { trace, ...json } = this.toLazyJSON();
    return { ...json, rules: this.rules, ...(trace && { trace: trace.toArray() }) };
  }

  /** @internal The value of `toJSON`, with iterators for `rules` and `trace`. */
  toLazyJSON(): EstimateSummary<Window> & {
    rules: IteratorObject<RuleCounts>;
    trace?: IteratorObject<Summary<Window>>;
  } {
    const trace = this.trace.length > 0 ? this.trace.values().map((entry) => entry.#createSummary()) : undefined;
    return { ...this.summary(), rules: this.iterateRules(), trace };
  }

  /** The verdict in one sentence, and then the figures behind it. */
  toString(): string {
    const { alpha, missing, outcomes, pooled, discoveries, warnings } = this;
    const [summary, ...trace] = [this, ...selectTraceRows(this.trace)].map(
      (entry) => entry.#createSummary() as Summary<Interval | null>,
    );
    const {
      settings: { test, search, comparison },
      coverage,
      provenance,
    } = this.#state;
    return formatEstimate({
      ...summary,
      alpha,
      missing,
      outcomes,
      pooled,
      test,
      trace,
      discoveries,
      coverage,
      warnings,
      comparison,
      traceLength: this.trace.length,
      omittedSearch: pooled && !coverage ? search : undefined,
      firstImpreciseAt: provenance?.firstImpreciseAt,
      partial: provenance?.partial,
      unusedColumns: provenance?.unusedColumns,
      countRules: () => this.#state.table.ruleCount,
    });
  }

  /** @internal */
  [INSPECT](depth: number, options: { depth: number | null }): unknown {
    const { length } = this.trace;
    const trace = length > 0 ? { [INSPECT]: () => `[${formatCount(length, "estimate")}]` } : this.trace;
    return formatForInspect(this, depth, options, { trace });
  }
}
