// Version 1 of the stored state of a segmented scan, and of the identity of its job. The keys here never change.
import * as v from "valibot";
import { findBinIndex } from "../../core/binary-search.ts";
import { createIntegerSchema, createTableSchema, parseWithSchema } from "../../core/schema.ts";
import type { ScanPlan } from "../../engine/scan-plan.ts";
import { createCarrySchema, encodeCarryState } from "../../engine/state-codec.ts";
import { encodeRules } from "../../rules/codec.ts";
import { formatEvent } from "../../rules/events.ts";
import type { Job } from "../job.ts";
import type { ScanState } from "./scan-state.ts";

/** What the counts and windows of a simulation depend on. Alpha and the test can change between runs. */
export function getScanIdentity({ sequence: { origin }, plan }: Job): unknown {
  const { ruleSet, tracks, windows, windowStart, search } = plan.settings;
  const source = "nature" in origin && [origin.nature, origin.seed, origin.replication];
  const rules = encodeRules(ruleSet.conjunctions);
  return [
    "simulate",
    source,
    plan.snapshotPositions,
    ruleSet.outcomes.labels,
    rules,
    tracks.declaredPayoffs,
    windows,
    windowStart,
    ...(search ? [search.maxSampleLength, search.events.map(({ event }) => formatEvent(event))] : []),
  ];
}

/** `search` is the encoded state of the search, if the rules have one. */
export function encodeScanState(state: ScanState, search?: object): unknown {
  return {
    search,
    survey: {
      position: state.position,
      totals: state.totals,
      counts: state.snapshotCounts,
      known: state.sharedRanges,
      lanes: state.windowSegments.map(({ from, to, snapshotIndex, counts, carry }) => ({
        from,
        to,
        stop: snapshotIndex,
        counts,
        handover: carry && encodeCarryState(carry),
      })),
      handover: state.carry && encodeCarryState(state.carry),
    },
    ranges: state.ownRanges,
  };
}

export function decodeScanState(stored: unknown, plan: ScanPlan): ScanState {
  const { layout, windowLayout, windowRuleCount, trialCount, snapshotPositions, settings } = plan;
  const position = createIntegerSchema(0, trialCount);
  const handover = v.optional(createCarrySchema(layout.ruleSet.outcomes));
  const counts = createTableSchema(layout.counterCount);
  const ranges = v.array(createTableSchema(2 * windowRuleCount * settings.tracks.count));
  const lane = v.object({
    from: position,
    to: position,
    stop: createIntegerSchema(0, snapshotPositions.length),
    counts: createTableSchema(windowLayout.counterCount),
    handover,
  });
  const survey = v.pipe(
    v.object({ position, totals: counts, counts: v.array(counts), known: ranges, lanes: v.array(lane), handover }),
    v.check(
      ({ position, counts, known }) =>
        counts.length === findBinIndex(snapshotPositions, position) &&
        known.length === Math.min(counts.length + 1, snapshotPositions.length),
      "expected counts and ranges for each position of the trace that was passed",
    ),
  );
  const decoded = parseWithSchema("checkpoint", v.object({ survey, ranges }), stored);
  return {
    position: decoded.survey.position,
    totals: decoded.survey.totals,
    carry: decoded.survey.handover,
    snapshotCounts: decoded.survey.counts,
    sharedRanges: decoded.survey.known,
    ownRanges: decoded.ranges,
    windowSegments: decoded.survey.lanes.map(({ from, to, stop, counts, handover }) => ({
      from,
      to,
      snapshotIndex: stop,
      counts,
      carry: handover,
    })),
  };
}
