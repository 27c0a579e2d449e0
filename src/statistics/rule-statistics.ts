import type { Counts } from "../core/counts.ts";
import { computeLog } from "../core/elementary.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import { sumObserved, sumPayoffs } from "../engine/snapshot.ts";
import type { RuleLayout } from "../rules/layout.ts";
import { forEachOutlier } from "../wasm/outliers.ts";
import type { CertificateSide } from "./certificate.ts";
import { computeLogLikelihoodRatio } from "./evalue.ts";

/** The sides of one track: for its gamble, and for 1 minus it. */
interface CertificateSides {
  readonly low: CertificateSide;
  readonly high: CertificateSide;
}

const EMPTY_TABLE = /* @__PURE__ */ new Float64Array(0);

/** The counts of the rules, arranged for certificates, one track at a time. It can be used for many tables of counts. */
export class RuleStatistics {
  readonly #tracks: TrackedGambles;
  readonly #columns: Omit<CertificateSide, "hits">;
  #counts: Counts = EMPTY_TABLE;
  /** Most verdicts load no track, and so never allocate these. */
  #sides: CertificateSides | undefined;

  constructor(layout: RuleLayout, tracks: TrackedGambles) {
    this.#tracks = tracks;
    this.#columns = {
      selected: new Float64Array(layout.ruleCount),
      penalties: layout.computePenalties(),
      sidePenalty: tracks.sidePenalty,
    };
  }

  /**
   * Takes a table of counts, and returns the tracks that may have a certificate at level `alpha`. For any other, no
   * rule refutes the overall frequency, which therefore explains the trials.
   */
  findCandidateTracks(counts: Counts, alpha: number): number[] {
    const { count: trackCount, outcomes, sidePenalty } = this.#tracks;
    const { count, symbolCount } = outcomes;
    const { selected, penalties } = this.#columns;
    const minRatio = sidePenalty - computeLog(alpha);
    const observed = sumObserved(counts, outcomes);
    const candidates = new Set<number>();
    this.#counts = counts;
    forEachOutlier(counts, this.#tracks, this.#columns, minRatio, (rule, outcome) => {
      if (candidates.has(outcome)) return;
      // The log likelihood ratio is at least ln e.
      const ratio = computeLogLikelihoodRatio(
        selected[rule],
        counts[rule * symbolCount + outcome],
        counts[outcome] / observed,
      );
      if (ratio > minRatio + penalties[rule]) candidates.add(outcome);
    });
    for (let track = count; track < trackCount; track++) candidates.add(track);
    return [...candidates];
  }

  /** For the counts last given, how many trials each rule selected, excluding the missing ones. */
  getObservedCounts(): Float64Array {
    const { count, symbolCount } = this.#tracks.outcomes;
    const { selected } = this.#columns;
    return symbolCount > count
      ? selected.map((selectedCount, rule) => selectedCount - this.#counts[rule * symbolCount + count])
      : selected;
  }

  /** The sides of a track of the counts last given, valid until the next call. On each, a missing trial is a hit. */
  loadTrack(track: number): CertificateSides {
    const counts = this.#counts;
    const { declaredPayoffs, outcomes } = this.#tracks;
    const { count, symbolCount } = outcomes;
    const { selected } = this.#columns;
    const createSide = (): CertificateSide => ({ ...this.#columns, hits: new Float64Array(selected.length) });
    this.#sides ??= { low: createSide(), high: createSide() };
    const { hits } = this.#sides.low;
    const misses = this.#sides.high.hits;
    const sums =
      track < count ? undefined : sumPayoffs(counts, selected.length, symbolCount, declaredPayoffs[track - count]);
    for (let rule = 0; rule < selected.length; rule++) {
      const sum = sums ? sums[rule] : counts[rule * symbolCount + track];
      hits[rule] = symbolCount > count ? sum + counts[rule * symbolCount + count] : sum;
      misses[rule] = selected[rule] - sum;
    }
    return this.#sides;
  }
}
