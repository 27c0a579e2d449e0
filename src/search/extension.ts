// The part of a search that runs beside the scan of all trials: it counts the final candidates, and records the ranges.

import type { Outcomes } from "../core/outcomes.ts";
import type { Operator, ScanExtension } from "../engine/operator.ts";
import { RANGE_HISTORY_DEPTH, RangeOperator } from "../engine/operators/ranges.ts";
import { SideCountOperator } from "../engine/operators/side-counts.ts";
import type { RangeState } from "../engine/range-summary.ts";
import { RangeSummary, SLOTS_PER_EVENT } from "../engine/range-summary.ts";
import type { RuleLayout } from "../rules/layout.ts";
import { combineTraits } from "../rules/lookup.ts";
import { parseRules } from "../rules/syntax.ts";
import type { Block } from "../wasm/block.ts";
import { createTermLayout, parseTerm } from "./candidate.ts";
import type { Findings } from "./find-candidates.ts";
import { reduceRangeState } from "./finders/ranges.ts";
import type { SearchSettings } from "./settings.ts";

/** What to compute. It is plain data, so it can be sent to a thread. */
export interface SearchSpec {
  /** The events for which ranges are recorded. */
  readonly memberships: readonly Uint8Array[];
  /** The text of the rules to count. */
  readonly rules: readonly string[];
}

export interface SearchState {
  /** A table of `all` and then the rules. Without rules, it stays zero. */
  readonly counts: Float64Array;
  readonly ranges: RangeState;
}

/** Where an operator starts. By default that is trial 0. */
export interface SearchStart {
  readonly counts?: Float64Array;
  /** The state of all earlier trials, which the operator continues. */
  readonly ranges?: RangeState;
  /** In place of `ranges`, these make the operator record one segment, with only the ranges that exceed them. */
  readonly extremes?: Float64Array;
}

/** Without `findings`, the extension only records ranges. */
export function createSearchExtension(
  { kinds, events, outcomes }: SearchSettings,
  findings?: Findings,
): SearchExtension {
  const memberships = kinds.includes("ranges") ? events.map(({ membership }) => membership) : [];
  return new SearchExtension(
    { memberships, rules: findings?.candidates.flatMap(({ rules }) => rules) ?? [] },
    outcomes,
  );
}

/** The part of `state` that a result needs, for a position of a trace that is stored. */
export function reduceSearchState(search: SearchSettings, { counts, ranges }: SearchState): SearchState {
  return { counts, ranges: reduceRangeState(search, ranges) };
}

export class SearchExtension implements ScanExtension<SearchState> {
  readonly spec: SearchSpec;
  readonly layout: RuleLayout;
  readonly historyDepth: number;
  readonly stateLength: number;

  constructor(spec: SearchSpec, outcomes: Outcomes) {
    this.spec = spec;
    this.layout = createTermLayout(
      spec.rules.map((text) => parseTerm(text, outcomes)),
      outcomes,
    );
    this.historyDepth = Math.max(
      this.layout.ruleSet.historyDepth,
      spec.memberships.length > 0 ? RANGE_HISTORY_DEPTH : 0,
    );
    // Consecutive states share most of their records.
    this.stateLength = this.layout.counterCount + (spec.memberships.length * SLOTS_PER_EVENT) / 2;
  }

  /** Whether a segment needs the counts of all trials before it. */
  get isStateful(): boolean {
    return this.spec.rules.some((text) => combineTraits(parseRules(text)).isStateful);
  }

  createSummary({ ranges, extremes }: SearchStart = {}): RangeSummary {
    const summary = new RangeSummary(this.layout.ruleSet.outcomes, this.spec.memberships, extremes);
    if (ranges) summary.mergeState(ranges);
    return summary;
  }

  createOperator(block: Block, start: SearchStart = {}): Operator<SearchState> {
    const { layout, spec } = this;
    const summary = this.createSummary(start);
    const counter = spec.rules.length > 0 ? new SideCountOperator(block, layout, start.counts) : undefined;
    const recorder = spec.memberships.length > 0 ? new RangeOperator(block, summary, !start.extremes) : undefined;
    return {
      ruleCount: 1,
      processBlock: () => {
        counter?.processBlock();
        recorder?.processBlock();
      },
      getState: () => ({
        counts: counter?.getState() ?? new Float64Array(layout.counterCount),
        ranges: summary.getState(),
      }),
    };
  }
}
