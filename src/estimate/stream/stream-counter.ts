import type { Counts } from "../../core/counts.ts";
import { createArgumentError } from "../../core/errors.ts";
import { formatInteger } from "../../core/format.ts";
import { MAX_TRIALS } from "../../core/limits.ts";
import { getMissingTokens, Outcomes } from "../../core/outcomes.ts";
import { PAGE_SIZE, PagedBuffer } from "../../core/paged-buffer.ts";
import { SymbolList } from "../../core/symbol-list.ts";
import type { Operator } from "../../engine/operator.ts";
import { WindowOperator } from "../../engine/operators/windows.ts";
import { mergeRanges } from "../../engine/ranges.ts";
import { getWindowStart } from "../../engine/scan-plan.ts";
import type { CarryState } from "../../engine/scanner.ts";
import { Scanner } from "../../engine/scanner.ts";
import { createPointRanges, sumObserved } from "../../engine/snapshot.ts";
import { RuleLayout } from "../../rules/layout.ts";
import type { SearchState } from "../../search/extension.ts";
import { reduceSearchState } from "../../search/extension.ts";
import { createSampleSequence } from "../../search/sample.ts";
import type { SearchedSnapshot } from "../../search/search-result.ts";
import { createSymbolBlockReader } from "../../sources/block-reader.ts";
import type { RecordedSource } from "../../sources/source.ts";
import { createRecordedSource } from "../../sources/source.ts";
import { SymbolReader } from "../../sources/symbol-reader.ts";
import { runWithArena } from "../../wasm/arena-pool.ts";
import { MAX_BLOCK_LENGTH } from "../../wasm/block.ts";
import type { CountedTrials } from "../counted.ts";
import type { EstimateOptions, Settings } from "../options.ts";
import { createRuleSet, createSettings, getTracePositions } from "../options.ts";
import type { Shard } from "../pooling.ts";
import { computePrefixRanges, createPrefixOperator, MAX_PREFIX_LENGTH } from "./prefix.ts";
import type { StreamSearchState } from "./stream-search.ts";
import { StreamSearch } from "./stream-search.ts";

/** A short stream is planned for short blocks. A longer one gets whole blocks at once, since each plan takes time. */
const FIRST_HORIZON = 2 ** 14;

/** The counts of a stream's first `trialCount` trials, for the rules that a sequence of that length has. */
export interface StreamTables {
  readonly trialCount: number;
  readonly counts: Counts;
  readonly ranges: Float64Array;
  readonly search?: SearchState;
}

/** Here `ranges` is the window on the whole sequence from `windowStart` on, or else from the end of the prefix. */
export interface StreamPosition extends StreamTables {
  readonly carry: CarryState;
}

/** Everything that a stream needs in order to continue. */
export interface StreamState {
  readonly position: StreamPosition;
  readonly prefix: Uint8Array;
  readonly trace: readonly StreamTables[];
  readonly search?: StreamSearchState;
}

interface StreamScan {
  readonly scanner: Scanner;
  readonly windows: WindowOperator;
  readonly search: Operator<SearchState> | undefined;
}

/** Counts chunks of a sequence of unknown length. For any chunking, the counts and windows are those of one scan. */
export class StreamCounter {
  readonly settings: Settings;
  readonly tracePositions: readonly number[];
  readonly #reader: SymbolReader;
  readonly #prefix = new SymbolList(MAX_PREFIX_LENGTH);
  /** Small chunks are buffered until they are worth a scan. */
  readonly #buffer = new SymbolList(MAX_BLOCK_LENGTH);
  readonly #trace: StreamTables[];
  /** Up to this length, the rules are known to stay within their limits. */
  #horizon = 0;
  /** The state before the buffered trials. The scanner is there too, and can always be rebuilt from this. */
  #position: StreamPosition | undefined;
  #scan: StreamScan | undefined;
  readonly #search: StreamSearch | undefined;
  /** While the buffer is shorter than this, one more trial reaches no limit and no position of the trace. */
  #uncheckedLength = 0;
  #scannedCount = 0;

  /** Takes only the options that need no known length: a list as `trace`, and a number as `windowStart`. */
  constructor(options: EstimateOptions, loadState?: (settings: Settings) => StreamState) {
    const outcomes = new Outcomes(options.outcomes, getMissingTokens(options));
    this.settings = createSettings(options, createRuleSet(options, outcomes, 0), 0);
    this.tracePositions = getTracePositions(options.trace, MAX_TRIALS);
    this.#reader = new SymbolReader(outcomes);
    const state = loadState?.(this.settings);
    this.#position = state?.position;
    this.#scannedCount = state?.position.trialCount ?? 0;
    this.#trace = [...(state?.trace ?? [])];
    if (state) this.#prefix.append(state.prefix);
    this.#search = this.settings.search && new StreamSearch(this.settings.search, state?.search);
    this.#extendHorizon(this.trialCount);
  }

  get trialCount(): number {
    return this.#scannedCount + this.#buffer.length;
  }

  get #nextTracePosition(): number {
    return this.tracePositions[this.#trace.length] ?? Infinity;
  }

  /** Extends the horizon to `trialCount`, and to twice that if the limits on rules allow. */
  #extendHorizon(trialCount: number): void {
    const { ruleSet } = this.settings;
    if (trialCount > MAX_TRIALS) {
      throw createArgumentError(
        "chunk",
        `at most ${formatInteger(MAX_TRIALS)} trials in all`,
        trialCount,
        "LIMIT_EXCEEDED",
      );
    }
    ruleSet.validateLength(trialCount);
    const minHeadroom = trialCount > FIRST_HORIZON ? MAX_BLOCK_LENGTH : FIRST_HORIZON;
    let headroom = Math.min(Math.max(trialCount, minHeadroom), MAX_TRIALS - trialCount);
    while (headroom > 0 && !ruleSet.fitsLimits(trialCount + headroom)) headroom = Math.floor(headroom / 2);
    this.#horizon = trialCount + headroom;
  }

  /** Adds all of the trials of `chunk`, or, if it throws, none. */
  pushChunk(chunk: RecordedSource): void {
    const { ruleSet } = this.settings;
    const end = this.trialCount + chunk.trials;
    ruleSet.validateCoverage(end);
    if (end > this.#horizon) this.#extendHorizon(end);
    // A user's function can throw, so its trials are counted while their chunk can still be rejected.
    const isImmediate =
      ruleSet.traits.callsUserCode || chunk.trials > MAX_BLOCK_LENGTH / 2 || end >= this.#nextTracePosition;
    if (isImmediate) this.#scanPending(chunk);
    else this.#bufferChunk(chunk);
  }

  /** Adds one trial. */
  pushValue(value: unknown): void {
    const buffer = this.#buffer;
    if (buffer.length < this.#uncheckedLength) buffer.appendSymbol(this.#reader.readValue(value, this.trialCount));
    else this.#pushCheckedValue(value);
  }

  #pushCheckedValue(value: unknown): void {
    this.pushChunk({ trials: 1, values: [value] });
    const { traits, maxTrialCount } = this.settings.ruleSet;
    const end = Math.min(this.#horizon, maxTrialCount, this.#nextTracePosition - 1);
    this.#uncheckedLength = traits.callsUserCode ? 0 : Math.min(end - this.#scannedCount, MAX_BLOCK_LENGTH);
  }

  /** Adds all of `values`, or, if it throws, none. It holds one byte for each until the last has been validated. */
  pushIterable(values: Iterable<unknown>): void {
    const pages = new PagedBuffer();
    const page = new SymbolList(PAGE_SIZE);
    for (const value of values) {
      page.appendSymbol(this.#reader.readValue(value, this.trialCount + pages.length + page.length));
      if (page.remainingCapacity > 0) continue;
      pages.append(page.symbols);
      page.length = 0;
    }
    const { labels, missingTokens } = this.settings.ruleSet.outcomes;
    if (pages.length > 0) pages.append(page.symbols);
    const symbols =
      pages.length > 0
        ? { trials: pages.length, read: pages.read.bind(pages) }
        : createRecordedSource("chunk", page.symbols);
    this.pushChunk({ ...symbols, labels: [...labels, ...missingTokens] });
  }

  #bufferChunk(chunk: RecordedSource): void {
    if (chunk.trials > this.#buffer.remainingCapacity) this.#scanPending();
    runWithArena((arena) => this.#buffer.append(this.#reader.readChunk(arena, chunk, this.trialCount)));
  }

  /** Scans the buffered trials and then those of `chunk`: all of them or none. */
  #scanPending(chunk?: RecordedSource): StreamPosition {
    const chunkStart = this.trialCount;
    const end = chunkStart + (chunk?.trials ?? 0);
    if (end === this.#position?.trialCount) return this.#position;
    const rollbackLengths = [this.#prefix.length, this.#trace.length];
    const isFirstScan = this.#scan === undefined;
    try {
      const scan = this.#resumeScan(end, this.#extendSample(chunk));
      const { scanner } = scan;
      scanner.setReader(createSymbolBlockReader(scanner.block, this.#buffer.symbols));
      scanner.advanceTo(chunkStart);
      if (chunk) scanner.setReader(this.#reader.openChunk(scanner.block, chunk));
      while (scanner.position < end) {
        scanner.advanceTo(Math.min(end, this.#nextTracePosition));
        if (scanner.position === this.#nextTracePosition) this.#trace.push(this.#createTraceEntry(scan));
      }
      this.#position = this.#capturePosition(scan);
      scanner.setReader(undefined);
      // Many streams are scanned only once, and one arena then serves them all.
      if (isFirstScan) scanner[Symbol.dispose]();
      else scanner.lease.suspend();
    } catch (error) {
      [this.#prefix.length, this.#trace.length] = rollbackLengths;
      this.#search?.rollBack(this.#scannedCount);
      this.#scan?.scanner[Symbol.dispose]();
      throw error;
    }
    this.#buffer.length = this.#uncheckedLength = 0;
    this.#scannedCount = end;
    return this.#position;
  }

  /** Adds the pending trials to the sample of the search, and returns the state from which to scan them. */
  #extendSample(chunk?: RecordedSource): StreamPosition | undefined {
    const search = this.#search;
    const saved = this.#position;
    if (!search?.remainingCapacity) return saved;
    search.appendSymbols(this.#buffer.symbols);
    const length = Math.min(chunk?.trials ?? 0, search.remainingCapacity);
    if (chunk)
      runWithArena((arena) => search.appendSymbols(this.#reader.readChunk(arena, chunk, this.trialCount, length)));
    const start = search.finalizeCandidates(saved?.trialCount ?? 0);
    if (!start) return saved;
    this.#scan?.scanner[Symbol.dispose]();
    const { history, counts } = start;
    return (
      saved && { ...saved, carry: { ...saved.carry, history }, search: { ...(saved.search as SearchState), counts } }
    );
  }

  #resumeScan(end: number, saved: StreamPosition | undefined): StreamScan {
    if (this.#scan && end <= this.#scan.scanner.layout.trialCount && this.#scan.scanner.lease.resume())
      return this.#scan;
    this.#scan?.scanner[Symbol.dispose]();
    const { ruleSet, tracks, windowStart } = this.settings;
    const layout = new RuleLayout(ruleSet, this.#horizon);
    const extension = this.#search?.extension;
    const scanner = new Scanner(layout, { from: 0, to: this.#horizon, historyDepth: extension?.historyDepth });
    const counts =
      saved && layout.remapTable(saved.counts, layout.resizeTo(saved.trialCount), ruleSet.outcomes.symbolCount);
    scanner.startScan(undefined, { position: saved?.trialCount ?? 0, counts, carry: saved?.carry });
    const starts = Float64Array.of((windowStart as number | undefined) ?? MAX_PREFIX_LENGTH);
    const plan = { gambles: tracks.declaredPayoffs, ruleCount: 1, starts, initialRanges: saved && [saved.ranges] };
    if (windowStart === undefined)
      scanner.addOperator(createPrefixOperator(scanner.block, ruleSet.outcomes, this.#prefix));
    const windows = scanner.addOperator(new WindowOperator(scanner.counter, plan));
    const search = extension && scanner.addOperator(extension.createOperator(scanner.block, saved?.search));
    this.#scan = { scanner, windows, search };
    return this.#scan;
  }

  #capturePosition({ scanner, windows, search }: StreamScan): StreamPosition {
    const { layout, position, counter, block } = scanner;
    const counts = layout.resizeTo(position).remapTable(counter.copyCounts(), layout, block.symbolCount);
    return {
      trialCount: position,
      counts,
      ranges: windows.getState().slice(),
      carry: scanner.getCarryState(),
      search: search?.getState(),
    };
  }

  #createTraceEntry(scan: StreamScan): StreamTables {
    const position = this.#capturePosition(scan);
    const search = this.#search && reduceSearchState(this.#search.settings, position.search as SearchState);
    return { ...this.#completeWindow(position), search };
  }

  /** Adds the part of the window that lies in the prefix, or the latest mean if the window has not started. */
  #completeWindow({ trialCount, counts, ranges }: StreamPosition): StreamTables {
    const { settings } = this;
    const observedCount = sumObserved(counts, settings.tracks.outcomes);
    if (observedCount === 0) return { trialCount, counts, ranges };
    const earlyRanges =
      settings.windowStart === undefined
        ? computePrefixRanges(this.#prefix.symbols, settings, getWindowStart(settings, observedCount))
        : createPointRanges(counts, settings.tracks);
    return { trialCount, counts, ranges: mergeRanges(ranges.slice(), earlyRanges) };
  }

  #createSnapshot({ trialCount, counts, ranges, search }: StreamTables, isTraced: boolean): SearchedSnapshot {
    const snapshot = { layout: new RuleLayout(this.settings.ruleSet, trialCount), counts, ranges };
    return this.#search?.attachResult(snapshot, search as SearchState, isTraced) ?? snapshot;
  }

  getCountedTrials(): CountedTrials {
    const position = this.#scanPending();
    const trace = this.#trace.map((entry) => this.#createSnapshot(entry, true));
    const snapshot = this.#createSnapshot({ ...position, ...this.#completeWindow(position) }, false);
    return { settings: this.settings, snapshot, trace };
  }

  /** The counts without the trace and the window, which costs a scan of the prefix. They suffice for a verdict. */
  getWindowlessTrials(): CountedTrials {
    const snapshot = this.#createSnapshot({ ...this.#scanPending(), ranges: new Float64Array(0) }, false);
    return { settings: this.settings, snapshot };
  }

  /** The counts of the fixed rules, and the trials if the sample of the search holds all of them. */
  getShard(): Shard {
    const { trialCount, counts } = this.#scanPending();
    const { ruleSet } = this.settings;
    const sample = this.#search?.getState().sample;
    const sequence = sample?.length === trialCount ? createSampleSequence(sample, ruleSet.outcomes) : undefined;
    return { layout: new RuleLayout(ruleSet, trialCount), counts, sequence };
  }

  getState(): StreamState {
    return {
      position: this.#scanPending(),
      prefix: this.#prefix.symbols,
      trace: this.#trace,
      search: this.#search?.getState(),
    };
  }
}
