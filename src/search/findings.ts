// Turns the terms of the combined test, and the witnesses of a certificate, into findings that can be ranked and named.

import type { Counts } from "../core/counts.ts";
import { computeLog } from "../core/elementary.ts";
import type { Outcomes } from "../core/outcomes.ts";
import type { ValueGrid } from "../core/value-grid.ts";
import { listThresholds } from "../core/value-grid.ts";
import { createFilledVector, findMax, normalizeVector, sumValues } from "../core/vectors.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import type { RuleEvent } from "../rules/events.ts";
import { above, resolveEvent } from "../rules/events.ts";
import { isPartition } from "../rules/term.ts";
import type { EvidenceTerm } from "../statistics/combined-test.ts";
import { getOutcomeCounts, MIN_LOG_TERM } from "../statistics/combined-test.ts";
import { computePartitionEvidence, computeRuleEvidence } from "../statistics/dirichlet-evidence.ts";
import type { Hits } from "../wasm/plane-analyzer.ts";
import type { CountedCandidate } from "./candidate.ts";
import { sumEventHits } from "./candidate.ts";
import type { SearchEvent, SearchSettings } from "./settings.ts";
import type { Subject } from "./strata.ts";

/** A rule or a partition that has evidence. */
export interface Finding extends Subject {
  /** ln E, and ln(w E). */
  readonly logE: number;
  readonly logEvidence: number;
  readonly isPartition: boolean;
  /** By symbol. For a partition, the sum of its cells. */
  readonly counts: readonly number[];
  /** The event of `membership`, as a rule would name it. */
  readonly event: RuleEvent;
  /** The index of a single rule in the layout that has the candidates. */
  readonly rule?: number;
}

/** Cells in a table indexed as [cell][symbol]. */
interface Cells {
  readonly counts: Counts;
  readonly first: number;
  readonly count: number;
}

function sumCells({ counts, first, count }: Cells, { symbolCount }: Outcomes): number[] {
  const sums = createFilledVector(symbolCount, 0);
  for (let cell = first; cell < first + count; cell++) {
    for (let symbol = 0; symbol < symbolCount; symbol++) sums[symbol] += counts[cell * symbolCount + symbol];
  }
  return sums;
}

/** The threshold of `grid` above which the frequency deviates most in `cells`. */
function findDeviatingThreshold(
  cells: Cells,
  overall: Counts,
  outcomes: Outcomes,
  grid: ValueGrid,
): Pick<SearchEvent, "event" | "membership"> {
  const events = listThresholds(grid)
    .map(above)
    .map((event) => ({ event, membership: resolveEvent("search", event, outcomes) }));
  const deviations = events.map(({ membership }) => {
    const total = sumEventHits(overall, 0, membership, outcomes);
    const frequency = total.hits / total.selected;
    let chiSquared = 0;
    for (let cell = cells.first; cell < cells.first + cells.count; cell++) {
      const { selected, hits } = sumEventHits(cells.counts, cell, membership, outcomes);
      const variance = selected * frequency * (1 - frequency);
      if (variance > 0) chiSquared += (hits - selected * frequency) ** 2 / variance;
    }
    return chiSquared;
  });
  return events[deviations.indexOf(findMax(deviations))];
}

/** The outcome that deviates most in `cells`. A coin is always described by its second outcome. */
function findDeviatingOutcome(
  cells: Cells,
  overall: Counts,
  outcomes: Outcomes,
): Pick<SearchEvent, "event" | "membership"> {
  if (outcomes.grid) return findDeviatingThreshold(cells, overall, outcomes, outcomes.grid);
  const totals = getOutcomeCounts(overall, outcomes, 0);
  const frequencies = normalizeVector(totals);
  const deviations = createFilledVector(outcomes.count, 0);
  for (let cell = cells.first; cell < cells.first + cells.count; cell++) {
    const row = getOutcomeCounts(cells.counts, outcomes, cell);
    const selected = sumValues(row);
    frequencies.forEach((frequency, outcome) => {
      const variance = selected * frequency * (1 - frequency);
      if (variance > 0) deviations[outcome] += (row[outcome] - selected * frequency) ** 2 / variance;
    });
  }
  const outcome = outcomes.count === 2 ? 1 : deviations.indexOf(findMax(deviations));
  return { event: outcomes.labels[outcome], membership: new Uint8Array(outcomes.symbolCount).with(outcome, 1) };
}

/** Of two cells, the one that describes both: a much smaller one, or else the one in which the event is more frequent. */
function chooseCell({ counts, first }: Cells, membership: Uint8Array, outcomes: Outcomes): number {
  const [a, b] = [first, first + 1].map((cell) => sumEventHits(counts, cell, membership, outcomes));
  const isUneven = 4 * Math.min(a.selected, b.selected) < Math.max(a.selected, b.selected);
  return first + Number(isUneven ? b.selected < a.selected : b.hits * a.selected > a.hits * b.selected);
}

type Strength = Pick<Finding, "logE" | "logEvidence">;

/** `event` defaults to the outcome that deviates most. */
export function createRuleFinding(
  { layout, counts }: Snapshot,
  rule: number,
  strength: Strength,
  event?: Pick<SearchEvent, "event" | "membership">,
): Finding {
  const { outcomes, groups } = layout.ruleSet;
  const cells = { counts, first: rule, count: 1 };
  const group = layout.findGroupIndex(rule);
  return {
    ...strength,
    ...(event ?? findDeviatingOutcome(cells, counts, outcomes)),
    name: layout.getRuleName(rule),
    terms: groups[group].getConditions(rule - layout.offsets[group]),
    isPartition: false,
    counts: sumCells(cells, outcomes),
    rule,
  };
}

/** `snapshot` has the fixed rules first. */
export function createFixedFinding(snapshot: Snapshot, term: EvidenceTerm): Finding {
  const { logE, logEvidence } = term;
  if ("rule" in term) return createRuleFinding(snapshot, term.rule, { logE, logEvidence });
  const { layout, counts } = snapshot;
  const { outcomes, groups } = layout.ruleSet;
  const first = layout.offsets[term.group];
  const cells = { counts, first, count: layout.offsets[term.group + 1] - first };
  const event = findDeviatingOutcome(cells, counts, outcomes);
  if (cells.count === 2) {
    return createRuleFinding(snapshot, chooseCell(cells, event.membership, outcomes), { logE, logEvidence }, event);
  }
  const { terms } = groups[term.group];
  const name = terms.map((factor) => factor.getName()).join("&");
  return { logE, logEvidence, ...event, name, terms, isPartition: true, counts: sumCells(cells, outcomes) };
}

/** The terms of S that a candidate gives: one for each of its single rules, and one for its partition. */
export function computeCandidateTerms(
  search: SearchSettings,
  candidate: CountedCandidate,
  overall: Counts,
): Strength[] {
  const { outcomes } = search;
  const { membership } = search.events[candidate.event];
  const listOutcomes = ({ selected, hits }: Hits): number[] => [selected - hits, hits];
  const total = listOutcomes(sumEventHits(overall, 0, membership, outcomes));
  const cells = Array.from({ length: candidate.counts.length / outcomes.symbolCount }, (_, cell) =>
    listOutcomes(sumEventHits(candidate.counts, cell, membership, outcomes)),
  );
  const logWeight = search.logWeight + candidate.logWeight;
  const terms = (isPartition(candidate.terms[0]) ? [] : cells).map((cell) => {
    const logE = computeRuleEvidence(cell, total, MIN_LOG_TERM - logWeight);
    return { logE, logEvidence: logE + logWeight };
  });
  if (cells.length > 1) {
    const logSum = logWeight + computeLog(candidate.terms.length);
    const logE = computePartitionEvidence(cells.flat(), 2, 2, MIN_LOG_TERM - logSum);
    terms.push({ logE, logEvidence: logE + logSum });
  }
  return terms.filter(({ logE }) => logE > -Infinity);
}

/** `snapshot` has the single rules of `candidate` from the index `firstRule` on. */
export function createCandidateFinding(
  search: SearchSettings,
  snapshot: Snapshot,
  candidate: CountedCandidate,
  firstRule: number,
  strength: Strength,
): Finding {
  const { outcomes } = search;
  const { event, membership } = search.events[candidate.event];
  const { counts, terms, rules } = candidate;
  const cells = { counts, first: 0, count: counts.length / outcomes.symbolCount };
  if (isPartition(terms[0])) {
    return {
      ...strength,
      event,
      membership,
      name: rules[0],
      terms,
      isPartition: true,
      counts: sumCells(cells, outcomes),
    };
  }
  const cell = cells.count === 2 ? chooseCell(cells, membership, outcomes) : 0;
  return createRuleFinding(snapshot, firstRule + cell, strength, { event, membership });
}
