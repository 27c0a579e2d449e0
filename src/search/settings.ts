// What a search covers. All of it is fixed before any trial is read.

import { computeLog } from "../core/elementary.ts";
import { computeFloorLog2 } from "../core/numerics.ts";
import type { Outcomes } from "../core/outcomes.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import { validateInteger } from "../core/validation.ts";
import { listThresholds } from "../core/value-grid.ts";
import type { RuleEvent } from "../rules/events.ts";
import { above, bit, getOutcomeValues, resolveEvent } from "../rules/events.ts";
import type { SearchKind } from "../rules/kinds/search.ts";
import type { RuleSet } from "../rules/rule-set.ts";

export const MIN_SEARCH_TRIALS = 16;
export const MAX_SEARCH_TRIALS = 2 ** 25;
/** Up to this many outcomes, each one is searched alone. It also limits the bits, and the declared events. */
const MAX_EVENTS_OF_TYPE = 8;

/** An event whose indicator is searched as a coin. */
export interface SearchEvent {
  readonly event: RuleEvent;
  readonly complement: RuleEvent;
  /** By symbol. */
  readonly membership: Uint8Array;
}

export interface SearchSettings {
  readonly kinds: readonly SearchKind[];
  readonly outcomes: Outcomes;
  readonly events: readonly SearchEvent[];
  /** ln of the weight of one kind for one event. */
  readonly logWeight: number;
  /** The validated option. */
  readonly searchTrials: number;
  /** The length of the sample from which on the candidates no longer change. */
  readonly maxSampleLength: number;
  /** For a coin, the names of the fixed partitions. They outweigh their copies in the search. */
  readonly fixedPartitions: ReadonlySet<string>;
}

/** The lowest bits that differ between the values of the outcomes. */
export function listVaryingBits(outcomes: Outcomes): RuleEvent[] {
  const values = getOutcomeValues(outcomes);
  const isVarying = (event: RuleEvent): boolean => {
    const membership = resolveEvent("search", event, outcomes).subarray(0, outcomes.count);
    return membership.includes(1 - membership[0]);
  };
  const bits = Array.from({ length: computeFloorLog2(Math.max(...values, 1)) + 1 }, (_, index) => bit(index));
  return bits.filter(isVarying).slice(0, MAX_EVENTS_OF_TYPE);
}

/** An event and its complement are the same coin, so only the first of the two is listed. */
function listEvents({ outcomes, events: declared }: TrackedGambles): SearchEvent[] {
  const { labels, count } = outcomes;
  const createEvent = (event: RuleEvent, complement: RuleEvent = { not: event }): SearchEvent => ({
    event,
    complement,
    membership: resolveEvent("search", event, outcomes),
  });
  if (count === 2) return [createEvent(labels[1], labels[0])];
  const events = [
    ...(count <= MAX_EVENTS_OF_TYPE ? labels : []),
    ...declared
      .filter(({ length }) => length > 0)
      .slice(0, MAX_EVENTS_OF_TYPE)
      .map((indices) => (indices.length === 1 ? labels[indices[0]] : indices.map((index) => labels[index]))),
    ...(outcomes.grid ? listThresholds(outcomes.grid).map(above) : listVaryingBits(outcomes)),
  ].map((event) => createEvent(event));
  const keys = new Set([new Uint8Array(count).join("")]);
  return events.filter(({ membership }) => {
    const key = membership
      .subarray(0, count)
      .map((member) => member ^ membership[0])
      .join("");
    return !keys.has(key) && keys.add(key);
  });
}

/** The greatest length up to `trialCount` that is 4, 5, 6 or 7 times a power of two, or 0 if that is too short to search. */
function roundSampleLength(trialCount: number): number {
  if (trialCount < MIN_SEARCH_TRIALS) return 0;
  return trialCount - (trialCount % 2 ** (computeFloorLog2(trialCount) - 2));
}

/** The number of leading trials from which the candidates for `trialCount` trials come. */
export function getSampleLength({ maxSampleLength }: SearchSettings, trialCount: number): number {
  return roundSampleLength(Math.min(trialCount, maxSampleLength));
}

/** Undefined if the rules have no search, or if there is only one outcome. */
export function createSearchSettings(
  ruleSet: RuleSet,
  tracks: TrackedGambles,
  givenTrials: unknown,
): SearchSettings | undefined {
  const validTrials =
    givenTrials === undefined
      ? undefined
      : validateInteger("searchTrials", givenTrials, MIN_SEARCH_TRIALS, MAX_SEARCH_TRIALS);
  const { searchKinds: kinds, outcomes, partWeight, groups } = ruleSet;
  if (kinds.length === 0 || outcomes.count === 1) return undefined;
  const events = listEvents(tracks);
  const searchTrials = validTrials ?? (events.length === 1 ? 2 ** 22 : events.length <= 4 ? 2 ** 21 : 2 ** 20);
  const partitions =
    outcomes.count === 2 ? groups.filter(({ shape }) => shape).flatMap(({ partitions }) => partitions) : [];
  return {
    kinds,
    outcomes,
    events,
    logWeight: computeLog(partWeight / (kinds.length * events.length)),
    searchTrials,
    maxSampleLength: roundSampleLength(searchTrials),
    fixedPartitions: new Set(partitions.map((partition) => partition.getName())),
  };
}
