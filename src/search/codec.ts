// The stored form of a search, in saved estimators and checkpoints, and between threads. The keys here never change.
import * as v from "valibot";
import { MAX_TRIALS } from "../core/limits.ts";
import { createIntegerSchema, createTableSchema } from "../core/schema.ts";
import type { RangeState } from "../engine/range-summary.ts";
import { SLOTS_PER_EVENT } from "../engine/range-summary.ts";
import { SEARCH_KINDS } from "../rules/kinds/search.ts";
import { createCandidate } from "./candidate.ts";
import type { SearchExtension, SearchState } from "./extension.ts";
import type { Findings } from "./find-candidates.ts";
import type { SearchSettings } from "./settings.ts";

export function encodeFindings({ candidates, lagProfile, periodProfile }: Findings): object {
  return {
    candidates: candidates.map(({ kind, event, rules, logWeight }) => ({ kind, event, rules, logWeight })),
    lagProfile,
    periodProfile,
  };
}

export function createFindingsSchema({ events, outcomes }: SearchSettings): v.GenericSchema<unknown, Findings> {
  const profile = v.array(v.tuple([v.number(), v.number()]));
  const candidate = v.pipe(
    v.object({
      kind: v.picklist(SEARCH_KINDS),
      event: createIntegerSchema(0, events.length - 1),
      rules: v.pipe(v.array(v.string()), v.minLength(1), v.maxLength(2)),
      logWeight: v.pipe(v.number(), v.maxValue(0)),
    }),
    v.transform((description) => createCandidate(description, outcomes)),
  );
  return v.object({ candidates: v.array(candidate), lagProfile: profile, periodProfile: profile });
}

export function encodeSearchState({ counts, ranges: { totals, records, heads, tails } }: SearchState): object {
  const encodeLevels = (levels: RangeState["heads"]): object =>
    levels.map((boundaries) => boundaries.map(({ position, counts }) => ({ position, counts })));
  return { counts, ranges: { totals, records, heads: encodeLevels(heads), tails: encodeLevels(tails) } };
}

export function createSearchStateSchema({ layout, spec }: SearchExtension): v.GenericSchema<unknown, SearchState> {
  const { symbolCount } = layout.ruleSet.outcomes;
  const position = createIntegerSchema(0, MAX_TRIALS);
  const counts = createTableSchema(symbolCount);
  const levels = v.array(v.array(v.object({ position, counts })));
  const record = v.object({
    slot: createIntegerSchema(0, spec.memberships.length * SLOTS_PER_EVENT - 1),
    start: position,
    counts,
  });
  return v.object({
    counts: createTableSchema(layout.counterCount),
    ranges: v.object({ totals: counts, records: v.array(record), heads: levels, tails: levels }),
  });
}
