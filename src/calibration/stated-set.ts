import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatValue } from "../core/format.ts";
import { formatOption } from "../core/option-text.ts";
import type { Label } from "../core/outcomes.ts";
import { Outcomes } from "../core/outcomes.ts";
import { scaleGamble, TrackedGambles } from "../core/tracked-gambles.ts";
import { validateList } from "../core/validation.ts";
import { type Snapshot, sumHits } from "../engine/snapshot.ts";
import type { CountedTrials } from "../estimate/counted.ts";
import { validateObservedCount } from "../estimate/counted.ts";
import type { EstimateOptions } from "../estimate/options.ts";
import { resolveEvent } from "../rules/events.ts";
import { extendSnapshot } from "../search/candidate-rules.ts";
import { listVaryingBits } from "../search/settings.ts";
import { CredalSet } from "../sets/credal-set.ts";
import { createFixedClaim } from "./evidence.ts";
import { findFaceNormals } from "./faces.ts";
import type { Calibration } from "./result.ts";
import { testStatement } from "./verdict.ts";

/** The counts in the order of the set's outcomes. Outcomes are matched by label, or by index if the set has none. */
function alignOutcomes(snapshot: Snapshot, set: CredalSet): [Snapshot, Outcomes] {
  const dataOutcomes = snapshot.layout.ruleSet.outcomes;
  const indices = dataOutcomes.labels.map((label) => set.outcomeSpace.findSymbol(label));
  if (indices.some((index, outcome) => index === undefined && snapshot.counts[outcome] > 0)) {
    if (
      set.outcomes.length === dataOutcomes.count &&
      set.outcomes.every((label, position) => String(label) === String(position))
    )
      return [snapshot, dataOutcomes];
    throw createArgumentError(
      "set",
      `the outcomes of the trials, ${formatValue(dataOutcomes.labels)}`,
      set.outcomes,
      "INVALID_OUTCOME",
    );
  }
  const outcomes = new Outcomes(set.outcomes, dataOutcomes.missingTokens);
  const counts = new Float64Array(snapshot.layout.ruleCount * outcomes.symbolCount);
  [...indices, outcomes.count].slice(0, dataOutcomes.symbolCount).forEach((index, symbol) => {
    for (let rule = 0; index !== undefined && rule < snapshot.layout.ruleCount; rule++) {
      counts[rule * outcomes.symbolCount + index] = snapshot.counts[rule * dataOutcomes.symbolCount + symbol];
    }
  });
  return [{ ...snapshot, counts }, outcomes];
}

/** An outcome that never occurs must count, so the outcomes have to be stated unless they are those of bits. */
function createUniformSet({ labels }: Outcomes, areStated: boolean): CredalSet {
  const isBits = labels.length === 2 && ["0,1", "false,true"].includes(labels.join());
  if (!areStated && !isBits) {
    const message = `expected a count or labels with ${formatOption("set", "uniform")}, since an outcome that never occurs must count`;
    throw new CredalError("INVALID_ARGUMENT", message, "outcomes");
  }
  return CredalSet.fromVertices([labels.map(() => 1 / labels.length)], { outcomes: labels });
}

/** A search of many outcomes finds rules for their bits, so those are tested too. */
function listBitEvents(outcomes: Outcomes): Label[][] {
  return listVaryingBits(outcomes).map((event) => {
    const membership = resolveEvent("events", event, outcomes);
    return outcomes.labels.filter((_, outcome) => membership[outcome]);
  });
}

/** Tests a set against the counts of an estimate: both bounds of each outcome, face and declared gamble. */
export function calibrateSet(
  counted: CountedTrials,
  stated: CredalSet | "uniform",
  options: Pick<EstimateOptions, "outcomes" | "events" | "gambles">,
): Calibration {
  validateObservedCount(counted);
  const { search, tracks: dataTracks } = counted.settings;
  const set = stated === "uniform" ? createUniformSet(dataTracks.outcomes, options.outcomes !== undefined) : stated;
  const [snapshot, outcomes] = alignOutcomes(extendSnapshot(counted.snapshot, search).snapshot, set);
  const { count, labels } = outcomes;
  const faces = findFaceNormals(set);
  const declared = validateList("gambles", options.gambles ?? [], "a list of gambles");
  const events = [
    ...validateList("events", options.events ?? [], "a list of events"),
    ...(search && count > 2 ? listBitEvents(outcomes) : []),
  ];
  const tracks = new TrackedGambles(outcomes, events, [...declared, ...(faces ?? [])]);
  const gamblesByPayoffs = new Map(
    tracks.gambles.toReversed().map((gamble) => [String(scaleGamble(gamble).payoffs), gamble]),
  );
  const indicators = labels.map((label) => outcomes.createIndicator("outcome", label)).slice(count === 2 ? 1 : 0);
  const subjects = [...indicators, ...tracks.declaredPayoffs].map((payoffs) => {
    const gamble = gamblesByPayoffs.get(String(payoffs)) ?? payoffs;
    const isEvent = gamble.every((payoff) => payoff === 0 || payoff === 1);
    const event = isEvent ? { event: labels.filter((_, position) => gamble[position] === 1) } : {};
    return { payoffs, subject: { ...event, gamble, stated: set.expectation(gamble) } };
  });
  // A bound of 0 cannot fail, so it gets no weight.
  const claims = subjects
    .flatMap(({ payoffs, subject }) =>
      [payoffs, payoffs.map((payoff) => 1 - payoff)].map((side) => ({
        side,
        subject,
        lower: set.expectation(side).lower,
      })),
    )
    .filter(({ lower }) => lower > 0);
  const countHits = (payoffs: readonly number[]): Float64Array => sumHits(snapshot.counts, outcomes, payoffs);
  const selected = countHits(labels.map(() => 1));
  const warnings = counted.provenance?.warnings;
  return testStatement(
    snapshot,
    { ...counted.settings, tracks },
    {
      fields: {
        statement: "set",
        unforecast: 0,
        everyFace: faces !== undefined,
        ...(search && { searched: true }),
        ...(warnings && { warnings }),
      },
      claimCount: claims.length,
      createClaim: (index) => createFixedClaim(selected, countHits(claims[index].side), claims[index].lower),
      getSubject: (index) => (claims[index] ?? subjects[0]).subject,
    },
    counted.snapshot.layout.ruleCount,
  );
}
