// A candidate is a rule that the search proposes. Its evidence comes from exact counts on all trials.

import type { Counts } from "../core/counts.ts";
import { computeLog } from "../core/elementary.ts";
import { MAX_TRIALS } from "../core/limits.ts";
import type { Outcomes } from "../core/outcomes.ts";
import type { Atom } from "../rules/descriptions.ts";
import { RuleGroup } from "../rules/group.ts";
import type { SearchKind } from "../rules/kinds/search.ts";
import { RuleLayout } from "../rules/layout.ts";
import { expandAtom } from "../rules/lookup.ts";
import { RuleSet } from "../rules/rule-set.ts";
import { parseRules } from "../rules/syntax.ts";
import type { Term } from "../rules/term.ts";
import { isPartition } from "../rules/term.ts";
import type { Hits } from "../wasm/plane-analyzer.ts";

/** The plain data of a candidate. */
export interface CandidateDescription {
  readonly kind: SearchKind;
  /** An index into the events of the search. */
  readonly event: number;
  /** The text of one rule, of two rules that exclude each other, or of a family whose last partition is meant. */
  readonly rules: readonly string[];
  /** ln of the weight of each of `rules`, within the kind. */
  readonly logWeight: number;
}

export interface Candidate extends CandidateDescription {
  /** One for each of `rules`. */
  readonly terms: readonly Term[];
}

export interface CountedCandidate extends Candidate {
  /** Indexed as [cell][symbol]. */
  readonly counts: Float64Array;
}

/** The term of a single rule, or the last partition of a family. */
export function createTerm(atom: Atom, outcomes: Outcomes): Term {
  return (expandAtom(atom, { outcomes }).createTerms().at(-1) as { term: Term }).term;
}

export function parseTerm(text: string, outcomes: Outcomes): Term {
  return createTerm(parseRules(text)[0][0], outcomes);
}

export function createCandidate(
  { kind, event, rules, logWeight }: CandidateDescription,
  outcomes: Outcomes,
): Candidate {
  return { kind, event, rules, logWeight, terms: rules.map((text) => parseTerm(text, outcomes)) };
}

/** The layout of `all` and then a group for each of `terms`, none of which may grow. */
export function createTermLayout(terms: readonly Term[], outcomes: Outcomes): RuleLayout {
  const groups = terms.map((term) => new RuleGroup([term]));
  return new RuleLayout(new RuleSet([], outcomes, 0).appendGroups(groups), MAX_TRIALS);
}

export function createCandidateLayout(candidates: readonly Candidate[], outcomes: Outcomes): RuleLayout {
  return createTermLayout(
    candidates.flatMap(({ terms }) => terms),
    outcomes,
  );
}

/** Divides `counts`, a table of `createCandidateLayout`, among the candidates. */
export function attachCounts(
  candidates: readonly Candidate[],
  counts: Float64Array,
  { symbolCount }: Outcomes,
): CountedCandidate[] {
  let end = symbolCount;
  return candidates.map((candidate) => {
    const start = end;
    for (const term of candidate.terms) end += symbolCount * (isPartition(term) ? term.countCells(0) : 1);
    return { ...candidate, counts: counts.subarray(start, end) };
  });
}

/** The observed trials in one row of `counts`, and those in the event of `membership`. */
export function sumEventHits(
  counts: Counts,
  row: number,
  membership: Uint8Array,
  { count, symbolCount }: Outcomes,
): Hits {
  let selected = 0;
  let hits = 0;
  for (let outcome = 0, offset = row * symbolCount; outcome < count; outcome++, offset++) {
    selected += counts[offset];
    hits += membership[outcome] * counts[offset];
  }
  return { selected, hits };
}

/** The log likelihood ratio of separate frequencies inside and outside a rule, which is an upper bound on its ln E. */
export function computeRuleRatio(rule: Hits, overall: Hits): number {
  const frequency = overall.hits / overall.selected;
  const computeCellRatio = (selected: number, hits: number): number =>
    (hits > 0 ? hits * computeLog(hits / (selected * frequency)) : 0) +
    (hits < selected ? (selected - hits) * computeLog((selected - hits) / (selected * (1 - frequency))) : 0);
  return (
    computeCellRatio(rule.selected, rule.hits) +
    computeCellRatio(overall.selected - rule.selected, overall.hits - rule.hits)
  );
}
