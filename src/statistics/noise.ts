// The certificate's test at one probability: which rules have frequencies that sampling noise cannot explain.

import { computeLog } from "../core/elementary.ts";
import { bisectInterval } from "../core/numerics.ts";
import { scaleGamble } from "../core/tracked-gambles.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import { sumHits } from "../engine/snapshot.ts";
import { type CertificateSide, findMinBound } from "./certificate.ts";
import { createLogEvidence } from "./evalue.ts";
import type { TestSettings } from "./verdict.ts";
import { getCertificateAlpha } from "./verdict.ts";

export interface Noise {
  /** The rules that observed a trial. */
  readonly rules: readonly number[];
  /** The value nearest to the overall mean that all rules fit or, if there is none, that is in the certified interval. */
  readonly center: number;
  /** How many trials each rule selected, excluding the missing ones. */
  readonly observedCounts: Float64Array;
  getRuleName(rule: number): string;
  getMean(rule: number): number;
  /** ln of a rule's weighted evidence against the center, times alpha. Above 0, the rule refutes it. */
  computeExcess(rule: number): number;
  /** The minimum and maximum mean that noise explains in `trialCount` trials, for the rules of most or of least weight. */
  computeFunnel(trialCount: number, weight: "most" | "least"): [number, number];
}

export function computeNoise(
  { layout, counts }: Snapshot,
  settings: TestSettings,
  observedCounts: Float64Array,
  gamble: readonly number[],
): Noise {
  const { tracks } = settings;
  const alpha = getCertificateAlpha(settings);
  const { min, max, payoffs } = scaleGamble(gamble);
  const unscaleMean = (getScaledMean: number): number => min + (max - min) * getScaledMean;
  const countHits = (sidePayoffs: readonly number[]): Float64Array => sumHits(counts, tracks.outcomes, sidePayoffs);
  const selected = countHits(payoffs.map(() => 1));
  const penalties = layout.computePenalties();
  const { sidePenalty } = tracks;
  const [low, high] = [payoffs, payoffs.map((payoff) => 1 - payoff)].map(
    (side): CertificateSide => ({ selected, hits: countHits(side), penalties, sidePenalty }),
  );
  const getScaledMean = (rule: number): number => (selected[rule] - high.hits[rule]) / observedCounts[rule];
  const lowBound = findMinBound(low, alpha).value;
  const highBound = 1 - findMinBound(high, alpha).value;
  // At a bound itself, rounding would decide on which side its rule falls.
  const inset = Math.abs(lowBound - highBound) * 1e-3;
  const center = Math.min(
    Math.max(getScaledMean(0), Math.min(lowBound, highBound) + inset),
    Math.max(lowBound, highBound) - inset,
  );
  const rules = Array.from(observedCounts.keys()).filter((rule) => observedCounts[rule] > 0);
  const getThreshold = (rule: number): number => penalties[rule] + sidePenalty - computeLog(alpha);
  const thresholds = {
    most: rules.reduce((lowest, rule) => Math.min(lowest, getThreshold(rule)), Infinity),
    least: rules.reduce((highest, rule) => Math.max(highest, getThreshold(rule)), 0),
  };
  return {
    rules,
    center: unscaleMean(center),
    observedCounts,
    getRuleName: (rule) => layout.getRuleName(rule),
    getMean: (rule) => unscaleMean(getScaledMean(rule)),
    computeExcess: (rule) =>
      Math.max(
        createLogEvidence(selected[rule], low.hits[rule])(center),
        createLogEvidence(selected[rule], high.hits[rule])(1 - center),
      ) - getThreshold(rule),
    computeFunnel(trialCount, weight) {
      const findEdge = (q: number): number =>
        bisectInterval(
          0,
          q,
          (mean) => mean > 1e-20 && createLogEvidence(trialCount, mean * trialCount)(q) < thresholds[weight],
        )[0];
      return [unscaleMean(findEdge(center)), unscaleMean(1 - findEdge(1 - center))];
    },
  };
}
