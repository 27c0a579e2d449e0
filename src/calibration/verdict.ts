import { computeExp, computeLog } from "../core/elementary.ts";
import type { Interval } from "../core/interval.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import type { Settings } from "../estimate/options.ts";
import { RuleTable } from "../estimate/rule-table.ts";
import { type Claim, combineEvidence } from "./evidence.ts";
import { type Calibration, type CalibrationJson, type Comparison, createCalibration } from "./result.ts";

/** A statement, as the directions in which it can fail. */
export interface Statement {
  readonly fields: Pick<
    CalibrationJson,
    "statement" | "unforecast" | "impossible" | "everyFace" | "searched" | "warnings"
  >;
  readonly claimCount: number;
  createClaim(index: number): Claim;
  /** What a claim is about, with its payoffs in the order of the counts, and what it states for a rule's trials. */
  getSubject(index: number, rule: number): Pick<Comparison, "event" | "gamble" | "stated">;
}

function computeGap(stated: Interval | null, frequency: number | null): number {
  if (stated === null || frequency === null) return 0;
  return Math.min(frequency - stated.lower, 0) + Math.max(frequency - stated.upper, 0);
}

/** JSON has no -∞. */
function encodeLogE(logE: number): number | null {
  return logE === -Infinity ? null : logE;
}

/** The rules of `snapshot` from `fixedRuleCount` on come from a search, and only a witness among them is listed. */
export function testStatement(
  snapshot: Snapshot,
  settings: Settings,
  statement: Statement,
  fixedRuleCount = Infinity,
): Calibration {
  const { layout } = snapshot;
  const table = new RuleTable(snapshot, settings);
  const { logE, witness, strongest, logs } = combineEvidence(
    layout.computePenalties(),
    statement.claimCount,
    statement.createClaim,
  );
  const indices = table.listIndices();
  const rules = table.listRules().map((row, index) => {
    const rule = indices[index];
    const subject = statement.getSubject(strongest[rule], rule);
    const observed = row.selected - (row.missing ?? 0);
    const payoffSum = row.counts.reduce((sum, count, outcome) => sum + count * subject.gamble[outcome], 0);
    const frequency = observed > 0 ? payoffSum / observed : null;
    const gap = computeGap(subject.stated, frequency);
    return Object.freeze({ ...row, ...subject, frequency, gap, logE: encodeLogE(logs[rule]) });
  });
  const { alpha } = settings;
  const refuted = logE >= -computeLog(alpha);
  const logPValue = Math.min(0, -logE);
  const witnessName = layout.getRuleName(witness);
  const json: CalibrationJson = {
    ...statement.fields,
    trials: rules[0].selected,
    outcomes: settings.tracks.outcomes.labels,
    missing: rules[0].missing ?? 0,
    alpha,
    refuted,
    pValue: computeExp(logPValue),
    logPValue,
    logE: encodeLogE(logE),
    witness: (refuted && rules.find(({ name }) => name === witnessName)) || null,
    rules: Object.freeze(
      rules.filter(({ name }, index) => indices[index] < fixedRuleCount || (refuted && name === witnessName)),
    ),
  };
  return createCalibration(json, (text) => table.findRule(text).name, settings.comparison);
}
