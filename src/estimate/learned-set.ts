import { computeLog } from "../core/elementary.ts";
import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatInteger } from "../core/format.ts";
import { validateEnum } from "../core/validation.ts";
import { createFilledVector, createUnitVectors, interpolateVectors, type Vector } from "../core/vectors.ts";
import { CredalSet } from "../sets/credal-set.ts";
import { filterExtremePoints } from "../sets/extreme-points.ts";
import { MAX_ENVELOPE_OUTCOMES } from "../sets/limits.ts";
import { computeUpperBound, createLogEvidence } from "../statistics/evalue.ts";
import { RuleStatistics } from "../statistics/rule-statistics.ts";
import { getCertificateAlpha } from "../statistics/verdict.ts";
import type { TrackedAnswer } from "./answers.ts";
import { computeAnswer } from "./compute-answer.ts";
import type { EstimateState } from "./state.ts";

/**
 * Which set to take from an estimate. All but the first include noise.
 *
 * @example
 * result.credalSet("raw");
 */
export type LearnedSetKind = "shrunk" | "raw" | "envelope" | "walleyFine" | "combined";

/** Rules times events. */
const MAX_ENVELOPE_SUMS = 2 ** 30;

function getFrequencies({ snapshot, settings, verdict: { observedCounts } }: EstimateState, rule: number): number[] {
  const { labels, symbolCount } = settings.tracks.outcomes;
  return labels.map((_, outcome) => snapshot.counts[rule * symbolCount + outcome] / observedCounts[rule]);
}

function getRawVertices(state: EstimateState): Vector[] {
  const vertices: Vector[] = [];
  state.verdict.observedCounts.forEach((observedCount, rule) => {
    if (observedCount > 0) vertices.push(getFrequencies(state, rule));
  });
  return vertices;
}

/** For each rule, the fraction of its deviation from the overall frequency that its own bounds require. */
function computeRetainedShares({
  snapshot: { layout, counts },
  settings,
  verdict: { observedCounts },
}: EstimateState): Float64Array {
  const alpha = getCertificateAlpha(settings);
  const statistics = new RuleStatistics(layout, settings.tracks);
  const shares = new Float64Array(layout.ruleCount);
  // The evidence is that of the verdict, so a rule moves only if it could be a witness.
  for (const track of statistics.findCandidateTracks(counts, alpha)) {
    const { low, high } = statistics.loadTrack(track);
    const getMean = (rule: number): number => (high.selected[rule] - high.hits[rule]) / observedCounts[rule];
    const overall = getMean(0);
    for (let rule = 1; rule < layout.ruleCount; rule++) {
      const deviation = getMean(rule) - overall;
      if (observedCounts[rule] === 0 || deviation === 0) continue;
      // A rule above the overall mean is below it for 1 minus the gamble.
      const [{ selected, hits, penalties, sidePenalty }, mean] = deviation < 0 ? [low, overall] : [high, 1 - overall];
      const threshold = penalties[rule] + sidePenalty - computeLog(alpha);
      if (createLogEvidence(selected[rule], hits[rule])(mean - shares[rule] * Math.abs(deviation)) <= threshold)
        continue;
      shares[rule] = Math.max(
        shares[rule],
        (mean - computeUpperBound(selected[rule], hits[rule], threshold)) / Math.abs(deviation),
      );
    }
  }
  return shares;
}

function computeShrunkVertices(state: EstimateState): Vector[] {
  const overall = getFrequencies(state, 0);
  const vertices: Vector[] = [overall];
  if (!state.verdict.imprecise) return vertices;
  computeRetainedShares(state).forEach((share, rule) => {
    if (share > 0) vertices.push(interpolateVectors(overall, getFrequencies(state, rule), Math.min(share, 1)));
  });
  return vertices;
}

function createRawEnvelope(state: EstimateState): CredalSet {
  const outcomes = state.settings.tracks.outcomes.labels;
  const vertices = getRawVertices(state);
  const eventCount = 2 ** outcomes.length;
  if (outcomes.length > MAX_ENVELOPE_OUTCOMES || vertices.length * eventCount > MAX_ENVELOPE_SUMS) {
    const limit = `${MAX_ENVELOPE_OUTCOMES} outcomes, and ${formatInteger(MAX_ENVELOPE_SUMS)} for rules times events`;
    throw new CredalError("LIMIT_EXCEEDED", `kind: "envelope" takes at most ${limit}; use "raw"`);
  }
  const minSums = createFilledVector(eventCount, 1);
  const sums = new Float64Array(eventCount);
  for (const vertex of vertices) {
    for (let event = 1; event < eventCount; event++) {
      sums[event] = sums[event & (event - 1)] + vertex[31 - Math.clz32(event & -event)];
      minSums[event] = Math.min(minSums[event], sums[event]);
    }
  }
  return CredalSet.fromEnvelope(
    outcomes,
    (event) => minSums[event.reduce((bits: number, label) => bits | (1 << outcomes.indexOf(label)), 0)],
  );
}

/** Windows exist only for what was tracked: each outcome, and the declared events and gambles. */
function createWindowSet(state: EstimateState, kind: "walleyFine" | "combined"): CredalSet {
  if (state.snapshot.ranges.length === 0) {
    throw createArgumentError("credalSet", "a kind that needs no windows, since these counts have no order", kind);
  }
  const { settings } = state;
  const outcomes = settings.tracks.outcomes.labels;
  const assessments = [...createUnitVectors(outcomes.length), ...settings.tracks.declaredPayoffs].map((gamble) => ({
    gamble,
    ...(computeAnswer(state, gamble) as TrackedAnswer)[kind],
  }));
  if (assessments.length > outcomes.length) return CredalSet.fromAssessments(outcomes, assessments);
  const lower = assessments.map((assessment) => assessment.lower);
  const upper = assessments.map((assessment) => assessment.upper);
  return CredalSet.fromIntervals(lower, upper, { outcomes });
}

export function createLearnedSet(state: EstimateState, kind: LearnedSetKind = "shrunk"): CredalSet {
  validateEnum("kind", kind, ["shrunk", "raw", "envelope", "walleyFine", "combined"]);
  return createSet(state, kind).markLearned();
}

function createSet(state: EstimateState, kind: LearnedSetKind): CredalSet {
  if (kind === "envelope") return createRawEnvelope(state);
  if (kind === "walleyFine" || kind === "combined") return createWindowSet(state, kind);
  const outcomes = state.settings.tracks.outcomes.labels;
  const vertices = kind === "raw" ? getRawVertices(state) : computeShrunkVertices(state);
  // Up to three outcomes a sort finds the extreme points. Beyond that they cost more than the queries they would speed.
  return CredalSet.fromVertices(outcomes.length <= 3 ? filterExtremePoints(vertices) : vertices, { outcomes });
}
