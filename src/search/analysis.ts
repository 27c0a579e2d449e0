// From the counts of the fixed rules and the candidates to a verdict and its discoveries.

import { computeLog } from "../core/elementary.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import { countMissing, countObserved } from "../engine/snapshot.ts";
import type { Bound, Certificate } from "../statistics/certificate.ts";
import {
  combineVerdict,
  computeEvidenceTerms,
  computeTermLogPValue,
  screenRules,
} from "../statistics/combined-test.ts";
import type { TestSettings, Verdict } from "../statistics/verdict.ts";
import { computeVerdict } from "../statistics/verdict.ts";
import { computeRuleRatio, sumEventHits } from "./candidate.ts";
import type { ExtendedSnapshot } from "./candidate-rules.ts";
import { extendSnapshot } from "./candidate-rules.ts";
import type { Discovery } from "./discovery.ts";
import { createDiscovery } from "./discovery.ts";
import { selectDistinct } from "./explain.ts";
import type { Finding } from "./findings.ts";
import { computeCandidateTerms, createCandidateFinding, createFixedFinding, createRuleFinding } from "./findings.ts";
import type { SearchCoverage, SearchedSnapshot } from "./search-result.ts";
import type { SearchSettings } from "./settings.ts";

export interface AnalysisSettings extends TestSettings {
  readonly search?: SearchSettings;
  /** The text, such as `rain>0`, whose results are the outcomes false and true. */
  readonly comparison?: string;
}

export interface Analysis {
  /** The fixed rules, the discoveries and the witnesses. */
  readonly snapshot: Snapshot;
  readonly verdict: Verdict;
  readonly discoveries: readonly Discovery[];
  readonly coverage?: SearchCoverage;
}

const NO_DISCOVERIES: readonly Discovery[] = /* @__PURE__ */ Object.freeze([]);

/** Every ln(w E) of S, and a finding for each fixed term and each candidate. */
function collectEvidence(
  fixed: SearchedSnapshot,
  { snapshot, firstRules }: ExtendedSnapshot,
  search: SearchSettings | undefined,
): { logTerms: number[]; listFindings: () => Finding[] } {
  const fixedTerms = computeEvidenceTerms(fixed);
  const candidates = fixed.search?.candidates ?? [];
  const candidateTerms = candidates.map((candidate) =>
    computeCandidateTerms(search as SearchSettings, candidate, fixed.counts),
  );
  const listFindings = (): Finding[] => [
    ...fixedTerms.map((term) => createFixedFinding(snapshot, term)),
    ...candidateTerms.flatMap((terms, index) =>
      terms
        .toSorted((a, b) => b.logEvidence - a.logEvidence)
        .slice(0, 1)
        .map((best) =>
          createCandidateFinding(search as SearchSettings, snapshot, candidates[index], firstRules[index], best),
        ),
    ),
  ];
  return { logTerms: [...fixedTerms, ...candidateTerms.flat()].map(({ logEvidence }) => logEvidence), listFindings };
}

function listWitnesses(certificates: Iterable<Certificate>): number[] {
  return Array.from(certificates, ({ bounds }) => bounds?.map(({ rule }) => rule) ?? []).flat();
}

/** The witnesses of the strongest certificate, or for the split test the rule that deviates most. */
function createWitnessFindings(snapshot: Snapshot, { certificates }: Verdict): Finding[] {
  const { layout, counts } = snapshot;
  const { outcomes } = layout.ruleSet;
  const strongest = [...certificates.values()].sort((a, b) => a.logPValue - b.logPValue).slice(0, 1);
  const rules = certificates.size > 0 ? listWitnesses(strongest) : screenRules(snapshot).slice(0, 1);
  const penalties = layout.computePenalties();
  return rules
    .filter((rule) => rule > 0)
    .map((rule) => {
      const finding = createRuleFinding(snapshot, rule, { logE: 0, logEvidence: 0 });
      const [hits, overall] = [rule, 0].map((row) => sumEventHits(counts, row, finding.membership, outcomes));
      const logE = computeRuleRatio(hits, overall);
      return { ...finding, logE, logEvidence: logE - penalties[rule] };
    });
}

/** Drops the candidates that are neither in `rules` nor witnesses. */
function pruneCandidates(extended: ExtendedSnapshot, verdict: Verdict, rules: number[]): Omit<Analysis, "discoveries"> {
  const { snapshot, mapRule } = extended.selectRules(
    new Set([...rules, ...listWitnesses(verdict.certificates.values())]),
  );
  if (snapshot.layout.ruleCount === extended.snapshot.layout.ruleCount) return { snapshot, verdict };
  const mapBound = ({ value, rule }: Bound): Bound => ({ value, rule: mapRule(rule) });
  const certificates = new Map<number, Certificate>();
  for (const [track, { bounds, logPValue }] of verdict.certificates) {
    certificates.set(track, { bounds: bounds && [mapBound(bounds[0]), mapBound(bounds[1])], logPValue });
  }
  const observedCounts = countObserved(snapshot.counts, snapshot.layout.ruleCount, snapshot.layout.ruleSet.outcomes);
  return { snapshot, verdict: { ...verdict, certificates, observedCounts } };
}

export function analyzeSnapshot(fixed: SearchedSnapshot, settings: AnalysisSettings): Analysis {
  const { search, test, alpha, tracks } = settings;
  if (!search && test !== "combined") {
    return { snapshot: fixed, verdict: computeVerdict(fixed, settings), discoveries: NO_DISCOVERIES };
  }
  const { outcomes } = tracks;
  const extended = extendSnapshot(fixed, search);
  // The evidence of S is not valid once an outcome is missing.
  const usesTerms = test === "combined" && countMissing(fixed.counts, outcomes) === 0;
  const evidence = usesTerms ? collectEvidence(fixed, extended, search) : undefined;
  const partialVerdict = computeVerdict(extended.snapshot, settings);
  const verdict =
    test === "combined" ? combineVerdict(partialVerdict, evidence?.logTerms ?? [], alpha) : partialVerdict;
  const coverage = fixed.search?.coverage;
  if (!verdict.imprecise) return { ...pruneCandidates(extended, verdict, []), discoveries: NO_DISCOVERIES, coverage };

  const termFindings = evidence?.listFindings() ?? [];
  const findings = termFindings.length > 0 ? termFindings : createWitnessFindings(extended.snapshot, verdict);
  // A user's function is not called a second time for the same trials.
  const sample = fixed.layout.ruleSet.traits.callsUserCode ? undefined : fixed.search?.sample;
  const distinct = selectDistinct(
    findings.sort((a, b) => b.logEvidence - a.logEvidence),
    computeLog(4 / alpha),
    outcomes,
    fixed.layout.trialCount,
    sample,
  );
  const discoveries = distinct.map((finding) => {
    const logPValue = termFindings.length > 0 ? computeTermLogPValue(finding.logEvidence) : verdict.logPValue;
    return createDiscovery(finding, logPValue, fixed.counts, outcomes, settings.comparison);
  });
  const rules = distinct.flatMap(({ rule }) => rule ?? []);
  return { ...pruneCandidates(extended, verdict, rules), discoveries: Object.freeze(discoveries), coverage };
}
