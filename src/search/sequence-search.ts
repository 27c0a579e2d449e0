// The search of one sequence of known length. It is prepared before the scan of all trials, and completed after it.

import type { ProgressListener } from "../core/progress.ts";
import type { BlockSteps } from "../engine/scan.ts";
import { createBlockListener, createScanSteps, runSteps } from "../engine/scan.ts";
import type { ScanSettings } from "../engine/scan-plan.ts";
import { ScanPlan } from "../engine/scan-plan.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import type { Sequence } from "../sources/sequence.ts";
import { createTermLayout, parseTerm } from "./candidate.ts";
import { listSingleRules } from "./candidate-rules.ts";
import type { SearchState } from "./extension.ts";
import { createSearchExtension, type SearchExtension } from "./extension.ts";
import type { Findings } from "./find-candidates.ts";
import { findCandidates } from "./find-candidates.ts";
import { createSampleSequence, readSample } from "./sample.ts";
import { SampleSearch } from "./sample-search.ts";
import type { SearchedSnapshot, SearchResult } from "./search-result.ts";
import { attachSearchResult } from "./search-result.ts";
import type { SearchSettings } from "./settings.ts";

export interface SearchedScanSettings extends ScanSettings {
  readonly search?: SearchSettings;
}

export interface SequenceSearch {
  readonly search: SearchSettings;
  readonly sample: Uint8Array;
  /** Those of the final sample, if the sequence is that long. */
  readonly findings: Findings | undefined;
  readonly extension: SearchExtension;
  /** What to scan. It is the sample itself if that saves a second call of a user's function. */
  readonly sequence: Sequence;
  readonly plan: ScanPlan;
}

/** `storedFindings` come from a checkpoint, and replace the search of the final sample. */
export function* prepareSearch(
  search: SearchSettings,
  sequence: Sequence,
  { settings, snapshotPositions }: ScanPlan,
  storedFindings?: Findings,
): BlockSteps<SequenceSearch> {
  const { outcomes, maxSampleLength } = search;
  const sample = yield* readSample(sequence, outcomes, Math.min(sequence.trialCount, maxSampleLength));
  const findings =
    sample.length < maxSampleLength ? undefined : (storedFindings ?? (yield* findCandidates(search, sample)));
  const extension = createSearchExtension(search, findings);
  const isReplaced = !sequence.traits.isSerializable && sample.length === sequence.trialCount;
  return {
    search,
    sample,
    findings,
    extension,
    sequence: isReplaced ? createSampleSequence(sample, outcomes) : sequence,
    plan: new ScanPlan(settings, snapshotPositions, extension),
  };
}

/** Finds the windows of the single rules among the candidates, in a scan of their own. */
function* attachWindows(
  { sequence, plan }: SequenceSearch,
  snapshots: SearchedSnapshot[],
): BlockSteps<SearchedSnapshot[]> {
  const names = [...new Set(snapshots.flatMap(listSingleRules))];
  if (names.length === 0) return snapshots;
  const { outcomes, count } = plan.settings.tracks;
  const { ruleSet } = createTermLayout(
    names.map((name) => parseTerm(name, outcomes)),
    outcomes,
  );
  const scanned = yield* hideProgress(
    createScanSteps(sequence, new ScanPlan({ ...plan.settings, ruleSet }, plan.snapshotPositions)),
  );
  return snapshots.map((snapshot, index) => {
    const getRow = (rule: number): Float64Array =>
      scanned[index].ranges.subarray(2 * count * rule, 2 * count * (rule + 1));
    const windows = new Map(listSingleRules(snapshot).map((name) => [name, getRow(names.indexOf(name) + 1)]));
    return { ...snapshot, search: { ...(snapshot.search as SearchResult), windows } };
  });
}

function* hideProgress<Result>(steps: BlockSteps<Result>): BlockSteps<Result> {
  using iterator = steps;
  for (let step = iterator.next(); ; step = iterator.next()) {
    if (step.done) return step.value;
    yield 0;
  }
}

/** `snapshots` come from a scan with the plan of `prepared`. */
export function* completeSearch(
  prepared: SequenceSearch,
  snapshots: readonly Snapshot[],
): BlockSteps<SearchedSnapshot[]> {
  const { search, sample, findings, plan } = prepared;
  const sampleSearch = new SampleSearch(search);
  const completed: SearchedSnapshot[] = [];
  for (const snapshot of snapshots) {
    const { counts, ranges } = snapshot.extensionState as SearchState;
    const position = snapshot.layout.trialCount;
    const counted =
      findings && position >= search.maxSampleLength
        ? { findings, counts }
        : yield* sampleSearch.countCandidates(sample, position);
    completed.push(attachSearchResult(search, snapshot, counted, ranges, sample));
  }
  return plan.settings.windows === "rules" ? yield* attachWindows(prepared, completed) : completed;
}

function* scanWithSearch(search: SearchSettings, sequence: Sequence, plan: ScanPlan): BlockSteps<SearchedSnapshot[]> {
  const prepared = yield* prepareSearch(search, sequence, plan);
  return yield* completeSearch(prepared, yield* createScanSteps(prepared.sequence, prepared.plan));
}

/** Scans `sequence` on this thread, with the search if the settings of `plan` have one. */
export function createSearchSteps(
  sequence: Sequence,
  plan: ScanPlan<SearchedScanSettings>,
): BlockSteps<SearchedSnapshot[]> {
  const { search } = plan.settings;
  return search ? scanWithSearch(search, sequence, plan) : createScanSteps(sequence, plan);
}

export function searchSequence(
  sequence: Sequence,
  plan: ScanPlan<SearchedScanSettings>,
  onProgress?: ProgressListener,
): SearchedSnapshot[] {
  return runSteps(createSearchSteps(sequence, plan), createBlockListener(plan, onProgress));
}
