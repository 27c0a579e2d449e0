// A scan in segments, which can run concurrently and be resumed.
//
// Counts add, so a count pass scans the segments concurrently and merges them in order. Windows need the counts before
// a segment, so that pass records window segments: ranges with known starting counts, which a second pass scans. For
// the window on the whole sequence, they cover only the few ranges that could change it. A scan with state runs
// concurrently where `Speculation` can predict the state, and otherwise in order.

import { raceWithAbort, yieldToEventLoop } from "../../core/abort.ts";
import type { ProgressListener } from "../../core/progress.ts";
import { sumValues } from "../../core/vectors.ts";
import { createBlockListener } from "../../engine/scan.ts";
import type { ScanSettings } from "../../engine/scan-plan.ts";
import { type ScanPlan, validateRepeatedCounts } from "../../engine/scan-plan.ts";
import type { Snapshot } from "../../engine/snapshot.ts";
import type { RuleLayout } from "../../rules/layout.ts";
import type { ExecutionContext, Executor } from "../../runtime/executor.ts";
import { getConcurrency, runInOrder, runStepsAsync } from "../../runtime/scheduling.ts";
import { SegmentSizer } from "../../runtime/segment-sizer.ts";
import type { SearchState } from "../../search/extension.ts";
import type { SearchedSnapshot } from "../../search/search-result.ts";
import type { SearchedScanSettings, SequenceSearch } from "../../search/sequence-search.ts";
import { completeSearch, createSearchSteps, prepareSearch } from "../../search/sequence-search.ts";
import type { Sequence } from "../../sources/sequence.ts";
import type { CountedTrials } from "../counted.ts";
import type { Job } from "../job.ts";
import { collectSnapshots } from "../job.ts";
import { decodeScanState, encodeScanState } from "./checkpoint-codec.ts";
import { CountPass } from "./count-pass.ts";
import type { ScanState, WindowSegment } from "./scan-state.ts";
import { createScanState } from "./scan-state.ts";
import { decodeStoredFindings, SearchPass } from "./search-pass.ts";
import type { Segment, SegmentResult } from "./segment.ts";
import { SegmentScanner } from "./segment.ts";
import { sendMappedRange, sendSegment } from "./segment-task.ts";
import { isPredictableScan, Speculation } from "./speculation.ts";
import { WindowAccumulator } from "./window-accumulator.ts";

/** Recorded trials are copied to the thread that counts them, so their segments are shorter. */
const MAX_RECORDED_LENGTH = 2 ** 23;
const MAX_SIMULATED_LENGTH = 2 ** 38;

/** Whether the segments of a scan can be sent to a thread or a queue. */
export function isSerializableScan(sequence: Sequence, { ruleSet }: ScanSettings): boolean {
  return sequence.traits.isSerializable && ruleSet.traits.isSerializable;
}

class SegmentedScan implements Disposable {
  readonly #sequence: Sequence;
  readonly #plan: ScanPlan;
  readonly #context: ExecutionContext;
  readonly #onProgress: ProgressListener | undefined;
  /** Whether a segment needs the state at its start. */
  readonly #hasState: boolean;
  /** Present if there is such a state, and it can be predicted. */
  readonly #speculation: Speculation | undefined;
  readonly #countSizer: SegmentSizer;
  readonly #state: ScanState;
  readonly #countPass: CountPass;
  readonly #searchPass: SearchPass | undefined;
  readonly #localScanner = new SegmentScanner();
  #hasEnded = false;

  constructor(
    sequence: Sequence,
    plan: ScanPlan,
    context: ExecutionContext,
    onProgress?: ProgressListener,
    prepared?: SequenceSearch,
  ) {
    const isSerializable = isSerializableScan(sequence, plan.settings);
    const savedState = context.checkpoint?.savedState;
    this.#sequence = sequence;
    this.#plan = plan;
    this.#context = isSerializable ? context : { ...context, executor: undefined };
    this.#onProgress = onProgress;
    const { traits, historyDepth } = plan.settings.ruleSet;
    const extension = prepared?.extension;
    const needsOrder = !isSerializable || Boolean(extension?.isStateful) || !isPredictableScan(sequence, traits);
    this.#hasState = needsOrder || sequence.traits.hasMemory || traits.isStateful;
    if (this.#hasState && !needsOrder) {
      this.#speculation = new Speculation(sequence, Math.max(historyDepth, extension?.historyDepth ?? 0), {
        scanSegment: (segment) => this.#scanSegment(plan.layout, segment),
        computeStateMaps: (range) =>
          this.#runTask((executor) => sendMappedRange(executor, sequence, plan.layout, range)),
      });
    }
    this.#countSizer = this.#createSizer(plan.layout);
    this.#state = savedState === undefined ? createScanState(plan) : decodeScanState(savedState, plan);
    this.#countPass = new CountPass(plan, this.#state, this.#hasState, getConcurrency(this.#context));
    const tracedCount = Math.min(this.#state.snapshotCounts.length, plan.snapshotPositions.length - 1);
    this.#searchPass = prepared && new SearchPass(prepared, savedState, tracedCount);
  }

  async collectSnapshots(): Promise<Snapshot[]> {
    const plan = this.#plan;
    const state = this.#state;
    // In order, the counts before each segment are known, so one pass can find the windows too.
    const isOnePass = this.#hasState && !plan.needsCountPass;
    let accumulator = isOnePass ? new WindowAccumulator(plan, state, plan.computeWindowStarts()) : undefined;
    while (state.position < plan.trialCount) {
      await (this.#allowsConcurrency() ? this.#countConcurrently() : this.#countNextSegment(accumulator));
    }
    accumulator ??= new WindowAccumulator(plan, state, plan.computeWindowStarts(state.snapshotCounts));
    await this.#findWindows(accumulator);
    const windows = accumulator.collectWindows();
    return plan.snapshotPositions.map((position, index) =>
      plan.createSnapshot(
        position,
        state.snapshotCounts[index],
        windows[index],
        this.#searchPass?.getSnapshotState(index),
      ),
    );
  }

  #createSizer({ counterCount }: RuleLayout, initialLength = 0): SegmentSizer {
    return new SegmentSizer(
      counterCount,
      "nature" in this.#sequence.origin ? MAX_SIMULATED_LENGTH : MAX_RECORDED_LENGTH,
      { executor: this.#context.executor, totalLength: this.#plan.trialCount, initialLength },
    );
  }

  #allowsConcurrency(): boolean {
    if (!this.#hasState) return true;
    return getConcurrency(this.#context) > 1 && this.#speculation?.allowsAttempt(this.#state.position) === true;
  }

  #throwIfStopped(): void {
    this.#context.signal?.throwIfAborted();
    if (this.#hasEnded) throw new Error("the scan has ended");
  }

  /** The context must have an executor. */
  async #runTask<Result>(sendTask: (executor: Executor) => Promise<Result>): Promise<Result> {
    this.#throwIfStopped();
    return raceWithAbort(sendTask(this.#context.executor as Executor), this.#context.signal);
  }

  async #scanSegment(layout: RuleLayout, segment: Segment): Promise<SegmentResult> {
    if (this.#context.executor)
      return this.#runTask((executor) => sendSegment(executor, this.#sequence, layout, segment));
    await yieldToEventLoop();
    this.#throwIfStopped();
    return this.#localScanner.scanSegment(this.#sequence, layout, segment);
  }

  #reportProgress(): void {
    this.#context.checkpoint?.offerState(() => encodeScanState(this.#state, this.#searchPass?.encodeState()));
    if (!this.#onProgress) return;
    const { trialCount, needsCountPass } = this.#plan;
    const { position, windowSegments } = this.#state;
    const remainingCount =
      position < trialCount ? trialCount : sumValues(windowSegments.map(({ from, to }) => to - from));
    this.#onProgress(
      needsCountPass
        ? { done: position + trialCount - remainingCount, total: 2 * trialCount }
        : { done: position, total: trialCount },
    );
  }

  *#generateSegments(sizer: SegmentSizer): Generator<Segment, undefined> {
    const { snapshotPositions, trialCount } = this.#plan;
    let from = this.#state.position;
    for (const position of snapshotPositions) {
      while (from < position) {
        if (this.#speculation?.hasFailed) return;
        const to = sizer.getEnd(from, position, (trialCount - from) / (2 * getConcurrency(this.#context)));
        yield {
          from,
          to,
          histogramStep: this.#countPass.getHistogramStep(from, to),
          search: this.#searchPass?.createRequest(false),
        };
        from = to;
      }
    }
  }

  #mergeSegment(segment: Segment, result: SegmentResult): void {
    this.#countPass.mergeSegment(segment, result);
    this.#searchPass?.mergeSegment(segment, result.search as SearchState);
    this.#reportProgress();
  }

  /** Counts to the end, or until a prediction of the state fails. */
  async #countConcurrently(): Promise<void> {
    const state = this.#state;
    const sizer = this.#countSizer;
    const speculation = this.#speculation;
    speculation?.startAttempt(state.position, state.carry);
    await runInOrder(
      this.#context,
      this.#generateSegments(sizer),
      (segment) => speculation?.scanSegment(segment) ?? this.#scanSegment(this.#plan.layout, segment),
      (result, segment) => {
        sizer.recordDuration(segment.to - segment.from, result.durationMs);
        this.#mergeSegment(segment, result);
      },
      () => sizer.concurrency,
    );
    speculation?.finishAttempt(state.position);
  }

  async #countNextSegment(accumulator?: WindowAccumulator): Promise<void> {
    const { layout, snapshotPositions } = this.#plan;
    const { position: from, totals: counts, carry, snapshotCounts } = this.#state;
    const to = this.#countSizer.getEnd(from, snapshotPositions[snapshotCounts.length]);
    const request = accumulator?.createRequest(snapshotCounts.length, counts, to - from);
    const segment = {
      from,
      to,
      counts,
      carry,
      windows: request?.windows,
      search: this.#searchPass?.createRequest(true),
    };
    const result = await this.#scanSegment(layout, segment);
    this.#countSizer.recordDuration(to - from, result.durationMs);
    request?.mergeResult(result.ranges);
    this.#mergeSegment(segment, result);
  }

  async #findWindows(accumulator: WindowAccumulator): Promise<void> {
    const unclaimed = this.#state.windowSegments.values();
    const runWorker = async (): Promise<void> => {
      const sizer = this.#createSizer(this.#plan.windowLayout, this.#countSizer.rateLimitedLength);
      for (const segment of unclaimed) await this.#scanWindowSegment(segment, accumulator, sizer);
    };
    await Promise.all(Array.from({ length: getConcurrency(this.#context) }, runWorker));
  }

  async #scanWindowSegment(segment: WindowSegment, accumulator: WindowAccumulator, sizer: SegmentSizer): Promise<void> {
    const { windowLayout, snapshotPositions } = this.#plan;
    while (segment.from < segment.to) {
      const { from, counts, carry, snapshotIndex } = segment;
      const to = sizer.getEnd(from, Math.min(segment.to, snapshotPositions[snapshotIndex]));
      const { windows, mergeResult } = accumulator.createRequest(snapshotIndex, counts, to - from);
      const result = await this.#scanSegment(windowLayout, { from, to, counts, carry, windows });
      if (to === snapshotPositions[snapshotIndex]) {
        validateRepeatedCounts(result.counts, this.#state.snapshotCounts[segment.snapshotIndex++]);
      }
      sizer.recordDuration(to - from, result.durationMs);
      mergeResult(result.ranges);
      Object.assign(segment, { from: to, counts: result.counts, carry: result.carry });
      this.#reportProgress();
    }
  }

  /** Also stops the segments that are still pending after a failure. */
  [Symbol.dispose](): void {
    this.#hasEnded = true;
    this.#localScanner[Symbol.dispose]();
  }
}

/** The snapshots of `searchSequence`, bit for bit, in any context. With a checkpoint, it resumes from the saved state. */
export async function scanInContext(
  sequence: Sequence,
  plan: ScanPlan<SearchedScanSettings>,
  context: ExecutionContext,
  onProgress?: ProgressListener,
): Promise<SearchedSnapshot[]> {
  const { checkpoint, executor, signal } = context;
  if (!checkpoint && !(executor && isSerializableScan(sequence, plan.settings))) {
    return runStepsAsync(createSearchSteps(sequence, plan), signal, createBlockListener(plan, onProgress));
  }
  const { search } = plan.settings;
  const prepared =
    search &&
    (await runStepsAsync(
      prepareSearch(search, sequence, plan, decodeStoredFindings(checkpoint?.savedState, search)),
      signal,
    ));
  using scan = new SegmentedScan(sequence, plan, context, onProgress, prepared);
  const snapshots = await scan.collectSnapshots();
  return prepared ? runStepsAsync(completeSearch(prepared, snapshots), signal) : snapshots;
}

export async function countJobInContext(
  job: Job,
  context: ExecutionContext,
  onProgress?: ProgressListener,
): Promise<CountedTrials> {
  return collectSnapshots(job, await scanInContext(job.sequence, job.plan, context, onProgress));
}
