// Runs the finders on a sample. The candidates are a function of the sample and the settings alone.

import { computeLog } from "../core/elementary.ts";
import { computeFloorLog2 } from "../core/numerics.ts";
import { selectBest } from "../core/select-best.ts";
import { findMax } from "../core/vectors.ts";
import type { BlockSteps } from "../engine/scan.ts";
import type { SearchKind } from "../rules/kinds/search.ts";
import { formatAtom } from "../rules/lookup.ts";
import { ArenaLease } from "../wasm/arena-pool.ts";
import { PlaneAnalyzer } from "../wasm/plane-analyzer.ts";
import { Spectrum } from "../wasm/spectrum.ts";
import type { Candidate, CandidateDescription } from "./candidate.ts";
import { createCandidate } from "./candidate.ts";
import { findContexts } from "./finders/contexts.ts";
import { findCycles } from "./finders/cycles.ts";
import type { Finder } from "./finders/finder.ts";
import { findFrequencies } from "./finders/frequency.ts";
import { findLags } from "./finders/lags.ts";
import { findParities } from "./finders/parities.ts";
import { findPeriods } from "./finders/periods.ts";
import { findRecent } from "./finders/recent.ts";
import type { ProfilePoint } from "./profile.ts";
import { Profile } from "./profile.ts";
import { getReach } from "./reach.ts";
import { getMeasuredLength, ResidualModel } from "./residual-model.ts";
import { createSampleSequence, imputeMissing } from "./sample.ts";
import type { SearchSettings } from "./settings.ts";

/** In the order in which they run. Ranges are searched during the scan of all trials instead. */
const FINDERS = {
  periods: findPeriods,
  cycles: findCycles,
  lags: findLags,
  contexts: findContexts,
  parities: findParities,
  recent: findRecent,
  frequency: findFrequencies,
} as const satisfies Partial<Record<SearchKind, Finder>>;

/** A sample that is not final holds four fifths of the trials or more, so a rule with a lower score stays insignificant. */
const MIN_SCORE = 4;
/**
 * The trials after the final sample can confirm a weak candidate, so the minimum score is lower. It is higher for the kinds that
 * are slow to count, and highest for `frequency`, which rules out threads.
 */
const MIN_FINAL_SCORES = { periods: 0, cycles: 1, lags: 1, contexts: 1, parities: 1, recent: 2, frequency: 4 };
const MAX_CANDIDATES = 24;
/** Beside a final candidate with this score, another needs `MIN_SECONDARY_SCORE` and evidence of its own. */
const MIN_DOMINANT_SCORE = 100;
const MIN_SECONDARY_SCORE = 8;
/** A candidate that keeps less of its evidence, in this many trials, is explained by better ones. */
const MAX_PRUNED_FRACTION = 0.1;
const MAX_PRUNING_LENGTH = 2 ** 20;
/** The best candidates are never pruned, since they may be the witnesses of a certificate. */
const UNPRUNED_COUNT = 3;
/** From this length on, the wraparound of a transform without padding costs less than padding would. */
const MIN_UNPADDED_LENGTH = 2 ** 20;

/** The outcome of searching one sample. */
export interface Findings {
  readonly candidates: readonly Candidate[];
  readonly lagProfile: readonly ProfilePoint[];
  readonly periodProfile: readonly ProfilePoint[];
}

interface ScoredCandidate {
  readonly score: number;
  readonly description: CandidateDescription;
  readonly isFixed: boolean;
}

function getTransformLength(sampleLength: number, maxLag: number): number {
  const minLength = sampleLength >= MIN_UNPADDED_LENGTH ? sampleLength : sampleLength + maxLag;
  return 2 ** (computeFloorLog2(Math.max(minLength, 32) - 1) + 1);
}

/** Every candidate is counted on all later trials, so those that only repeat a better one are not worth their time. */
function pruneExplained(
  search: SearchSettings,
  symbols: Uint8Array,
  scored: readonly ScoredCandidate[],
): ScoredCandidate[] {
  if (!(scored[0]?.score > MIN_DOMINANT_SCORE)) return [...scored];
  const strong = scored.filter(({ score }) => score > MIN_SECONDARY_SCORE);
  if (strong.length <= UNPRUNED_COUNT) return strong;
  const getLength = ({ score, description }: ScoredCandidate): number =>
    Math.min(getMeasuredLength(score - description.logWeight, symbols.length), MAX_PRUNING_LENGTH);
  const model = new ResidualModel(symbols.subarray(0, findMax(strong.map(getLength))), search.outcomes);
  return strong.filter((entry, index) => {
    const { score, description } = entry;
    const { rules, terms, event } = createCandidate(description, search.outcomes);
    const subject = { name: rules[0], terms: terms.slice(0, 1), membership: search.events[event].membership };
    const { raw, residual } = model.measureEvidence(subject, getLength(entry));
    const fraction = residual / raw;
    const residualScore = fraction * (score - description.logWeight) + description.logWeight;
    const isExplained = fraction < MAX_PRUNED_FRACTION || residualScore < MIN_SECONDARY_SCORE / 2;
    if (!isExplained) model.addExplanation(subject);
    return !isExplained || index < UNPRUNED_COUNT;
  });
}

/** `kinds` may be fewer than those of `search`. The steps report no progress. */
export function* findCandidates(
  search: SearchSettings,
  symbols: Uint8Array,
  kinds: readonly SearchKind[] = search.kinds,
): BlockSteps<Findings> {
  const finderKinds = (Object.keys(FINDERS) as (keyof typeof FINDERS)[]).filter((kind) => kinds.includes(kind));
  if (symbols.length === 0 || finderKinds.length === 0) return { candidates: [], lagProfile: [], periodProfile: [] };
  const { outcomes, events, fixedPartitions } = search;
  const isFinal = symbols.length === search.maxSampleLength;
  const reach = getReach(symbols.length);
  const transformLength = getTransformLength(symbols.length, reach.maxLag);
  const lagProfile = new Profile();
  const periodProfile = new Profile();
  const sample = createSampleSequence(symbols, outcomes);
  const scored = new Map<string, ScoredCandidate>();
  {
    using lease = new ArenaLease(2 * symbols.length + 4 * transformLength + 2 ** 23);
    const imputed = imputeMissing(symbols, outcomes);
    const analyzer = new PlaneAnalyzer(lease.arena, imputed, reach.maxDepth);
    const spectrum = new Spectrum(lease.arena, transformLength);
    for (const [index, event] of events.entries()) {
      analyzer.loadEvent(event.membership);
      if (analyzer.frequency === 0 || analyzer.frequency === 1) continue;
      let isLoaded = false;
      const loadSpectrum = (): Spectrum => {
        if (!isLoaded) analyzer.loadSpectrum(spectrum);
        isLoaded = true;
        return spectrum;
      };
      const context = {
        analyzer,
        event,
        outcomes,
        reach,
        sample,
        symbols: imputed,
        lagProfile,
        periodProfile,
        loadSpectrum,
      };
      for (const kind of finderKinds) {
        const minScore = isFinal ? MIN_FINAL_SCORES[kind] + computeLog(events.length) : MIN_SCORE;
        for (const { score, rules, logWeight, partitionName = "" } of FINDERS[kind](context, minScore)) {
          const description = { kind, event: index, rules: rules.map(formatAtom), logWeight };
          // The key keeps a rule from spending its weight twice.
          scored.set(`${index} ${description.rules[0]}`, {
            score,
            description,
            isFixed: fixedPartitions.has(partitionName),
          });
        }
        yield 0;
      }
    }
  }
  const best = selectBest([...scored.values()], MAX_CANDIDATES);
  const kept = (isFinal ? pruneExplained(search, symbols, best) : best).filter(({ isFixed }) => !isFixed);
  return {
    candidates: kept.map(({ description }) => createCandidate(description, outcomes)),
    lagProfile: lagProfile.listPoints(),
    periodProfile: periodProfile.listPoints(),
  };
}
