// One or two passes over a whole sequence on this thread.

import type { ProgressListener } from "../core/progress.ts";
import type { Sequence } from "../sources/sequence.ts";
import { MAX_BLOCK_LENGTH, RNG_BLOCK_SIZE, roundUp } from "../wasm/block.ts";
import type { Operator, ScanExtension } from "./operator.ts";
import { WindowOperator } from "./operators/windows.ts";
import { RangeSampler } from "./ranges.ts";
import { type ScanPlan, validateRepeatedCounts } from "./scan-plan.ts";
import { Scanner } from "./scanner.ts";
import type { Snapshot } from "./snapshot.ts";

/** Up to this length, a second plan for the pass that counts would cost more than it saves. */
const MAX_SHARED_SCAN_LENGTH = 2 ** 17;

/** Work that yields the length of each block that it has read, so that its caller can report progress or pause. A step of other work yields 0. */
export type BlockSteps<Result> = Generator<number, Result, void>;

/** For each snapshot: the counts, and ranges that lie within its windows. */
interface CountPassResult {
  readonly counts: Float64Array[];
  readonly initialRanges: Float64Array[];
  readonly extensionStates: unknown[];
}

function* scanBlocks(scanner: Scanner, end: number): BlockSteps<void> {
  while (scanner.position < end) yield scanner.scanBlock(end);
}

function attachExtension(scanner: Scanner, extension: ScanExtension | undefined): Operator | undefined {
  return extension && scanner.addOperator(extension.createOperator(scanner.block));
}

/** `sharedScanner` must have the layout of `plan`, and the history of its extension. */
function* runCountPass(sequence: Sequence, plan: ScanPlan, sharedScanner?: Scanner): BlockSteps<CountPassResult> {
  const { trialCount, layout, snapshotPositions } = plan;
  const minSpacing = Math.max(trialCount / 4096, Math.min(trialCount / 16, MAX_BLOCK_LENGTH), 16 * layout.ruleCount);
  const spacing = roundUp(minSpacing, RNG_BLOCK_SIZE);
  const pauseCount = Math.max(trialCount / spacing, snapshotPositions.length);
  const shape = { from: 0, to: trialCount, pauseCount, historyDepth: plan.extension?.historyDepth };
  using ownScanner = sharedScanner ? undefined : new Scanner(layout, shape);
  const scanner = sharedScanner ?? (ownScanner as Scanner);
  scanner.startScan(sequence);
  const extension = attachExtension(scanner, plan.extension);
  const { counter } = scanner;
  const sampler = new RangeSampler(counter, plan.settings.tracks, plan.windowRuleCount, plan.maxWindowStart);
  const result: CountPassResult = { counts: [], initialRanges: [], extensionStates: [] };
  for (const position of snapshotPositions) {
    for (let next = roundUp(scanner.position + 1, spacing); next < position; next += spacing) {
      yield* scanBlocks(scanner, next);
      sampler.sampleMeans();
    }
    yield* scanBlocks(scanner, position);
    result.initialRanges.push(sampler.sampleMeans().slice());
    result.counts.push(counter.flushTotals().slice());
    result.extensionStates.push(extension?.getState());
  }
  return result;
}

/** Scans `sequence`, and returns a snapshot for each position of `plan`. */
export function* createScanSteps(sequence: Sequence, plan: ScanPlan): BlockSteps<Snapshot[]> {
  const { trialCount, snapshotPositions, windowRuleCount: ruleCount } = plan;
  const sharesScanner = ruleCount > 1 && trialCount <= MAX_SHARED_SCAN_LENGTH;
  let counted = plan.needsCountPass && !sharesScanner ? yield* runCountPass(sequence, plan) : undefined;
  const shape = {
    from: 0,
    to: trialCount,
    pauseCount: snapshotPositions.length,
    screensEveryRule: ruleCount > 1,
    historyDepth: counted ? undefined : plan.extension?.historyDepth,
  };
  using scanner = new Scanner(counted ? plan.windowLayout : plan.layout, shape);
  if (sharesScanner) counted = yield* runCountPass(sequence, plan, scanner);
  const starts = plan.computeWindowStarts(counted?.counts);
  scanner.startScan(sequence);
  const { counter } = scanner;
  const gambles = plan.settings.tracks.declaredPayoffs;
  const windows = new WindowOperator(counter, { gambles, ruleCount, starts, initialRanges: counted?.initialRanges });
  scanner.addOperator(windows);
  const extension = attachExtension(scanner, counted ? undefined : plan.extension);
  const snapshots: Snapshot[] = [];
  for (let index = 0; index < snapshotPositions.length; index++) {
    const position = snapshotPositions[index];
    yield* scanBlocks(scanner, position);
    if (counted) validateRepeatedCounts(counter.flushTotals(), counted.counts[index]);
    const counts = counted?.counts[index] ?? counter.copyCounts();
    const extensionState = counted ? counted.extensionStates[index] : extension?.getState();
    snapshots.push(plan.createSnapshot(position, counts, windows.closeOldest().slice(), extensionState));
  }
  return snapshots;
}

/** Runs `steps` to their end. `onBlock` receives the length of each block. */
export function runSteps<Result>(steps: BlockSteps<Result>, onBlock?: (length: number) => void): Result {
  try {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      onBlock?.(step.value);
    }
  } catch (error) {
    // The generator releases its scanner, and throws the error again.
    steps.throw(error);
    throw error;
  }
}

/** Converts block lengths to reports of progress. */
export function createBlockListener(plan: ScanPlan, onProgress?: ProgressListener): (length: number) => void {
  const total = (plan.needsCountPass ? 2 : 1) * plan.trialCount;
  let done = 0;
  return (length) => {
    done += length;
    if (length > 0) onProgress?.({ done, total });
  };
}

export function scanSequence(sequence: Sequence, plan: ScanPlan): Snapshot[] {
  return runSteps(createScanSteps(sequence, plan));
}
