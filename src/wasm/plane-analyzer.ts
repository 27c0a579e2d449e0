// The kernels of the rule search, on the plane of one event in a sample of trials.

import { computeFloorLog2 } from "../core/numerics.ts";
import type { Arena } from "./arena.ts";
import { MAX_ROW_BYTES } from "./block.ts";
import { packEventPlane } from "./event-plane.ts";
import type { Spectrum } from "./spectrum.ts";

/** The largest modulus that `summarizePeriods` accepts. */
export const MAX_SUMMARIZED_MODULUS = MAX_ROW_BYTES;
/** `countLagPairs` covers the lags up to this. */
export const MAX_PAIRED_LAG = 64;
/** The row length of the kernels' tables that are indexed by a depth or a lag, and by a number of set bits. */
export const TABLE_ROW_LENGTH = 32;
const SUMMARY_LENGTH = 5;

/** The trials that a rule selects, and how many of them are in the event. */
export interface Hits {
  readonly selected: number;
  readonly hits: number;
}

export interface ModulusSummary {
  /** The phases with the lowest and the highest frequency. */
  readonly extremes: readonly { readonly phase: number; readonly hits: number }[];
  readonly chiSquared: number;
}

/** The context that deviates most, whose lowest bit is its oldest trial, and the statistic of all contexts. */
export interface DepthSummary extends Hits {
  readonly context: number;
  readonly chiSquared: number;
  readonly occupiedCount: number;
}

export interface ParityScore {
  readonly lags: number[];
  readonly score: number;
}

/** The rule `count <= threshold` on a window, with the log likelihood ratio of its split. */
export interface WindowSplit {
  readonly threshold: number;
  readonly ratio: number;
}

export class PlaneAnalyzer {
  readonly trialCount: number;
  /** The length of the contexts that `countPatterns` counts. */
  readonly depth: number;
  /** The fraction of the trials that are in the loaded event. */
  frequency = 0;
  readonly #arena: Arena;
  readonly #symbols: number;
  readonly #plane: number;
  readonly #histogram: number;
  readonly #scratch: number;
  readonly #results: number;
  readonly #bySum: number;
  #depthSummaries: DepthSummary[] | undefined;

  /** `symbols` has no missing trial. */
  constructor(arena: Arena, symbols: Uint8Array, depth: number) {
    this.trialCount = symbols.length;
    this.depth = depth;
    this.#arena = arena;
    this.#symbols = arena.allocateCopy(symbols);
    this.#plane = arena.allocate(symbols.length / 8 + this.#paddingBytes);
    this.#histogram = arena.allocate(8 << depth);
    this.#scratch = arena.allocate(Math.max(8 << depth, 2 ** 20));
    this.#results = arena.allocate(8 * SUMMARY_LENGTH * (MAX_SUMMARIZED_MODULUS + 1));
    this.#bySum = arena.allocate(8 * TABLE_ROW_LENGTH * TABLE_ROW_LENGTH);
  }

  /** The row sums read up to 17 rows past the plane, and a row is no longer than the sample. */
  get #paddingBytes(): number {
    return 17 * Math.min(MAX_SUMMARIZED_MODULUS, this.trialCount / 8 + 16);
  }

  loadEvent(membership: Uint8Array): void {
    const { kernels } = this.#arena;
    packEventPlane(this.#arena, this.#symbols, this.trialCount, membership, this.#plane);
    kernels.clearBits(this.#plane, this.trialCount, this.trialCount + 8 * this.#paddingBytes);
    this.frequency = kernels.countOnes(this.#plane, 0, this.trialCount) / this.trialCount;
    this.#depthSummaries = undefined;
  }

  loadSpectrum(spectrum: Spectrum): void {
    spectrum.transformPlane(this.#plane, this.trialCount, this.frequency);
  }

  /** The log likelihood ratio of separate frequencies inside and outside a rule, among `trialCount` trials. */
  computeSplitRatio(selected: number, hits: number, trialCount: number = this.trialCount): number {
    return this.#arena.kernels.computeSplitRatio(selected, hits, trialCount, this.frequency);
  }

  /** Calls `visit` for each modulus from 2 to `maxModulus`, which is at most an eighth of the trials. */
  summarizePeriods(maxModulus: number, visit: (modulus: number, summary: ModulusSummary) => void): void {
    const arena = this.#arena;
    arena.kernels.summarizePeriods(
      this.#plane,
      this.trialCount,
      this.frequency,
      maxModulus,
      this.#scratch,
      this.#results,
    );
    const table = arena.viewDoubles(this.#results, SUMMARY_LENGTH * (maxModulus + 1));
    for (let modulus = 2, row = 2 * SUMMARY_LENGTH; modulus <= maxModulus; modulus++, row += SUMMARY_LENGTH) {
      const extremes = [
        { phase: table[row], hits: table[row + 1] },
        { phase: table[row + 2], hits: table[row + 3] },
      ];
      visit(modulus, { extremes, chiSquared: table[row + 4] });
    }
  }

  /** The trials and the hits in each sixteenth of a cycle that starts at trial 0. */
  countCyclePhases(frequency: number): Hits[] {
    const words = this.#arena.viewWords(this.#results, 32).fill(0);
    this.#arena.kernels.countCyclePhases(this.#plane, this.trialCount, frequency, this.#results);
    return Array.from({ length: 16 }, (_, phase) => ({ selected: words[2 * phase], hits: words[2 * phase + 1] }));
  }

  /** A summary for each depth from 1. The first call for an event also counts its patterns. */
  summarizeContexts(): DepthSummary[] {
    if (this.#depthSummaries) return this.#depthSummaries;
    const arena = this.#arena;
    const depth = this.depth;
    arena.kernels.countPatterns(this.#plane, this.trialCount, depth, this.#histogram);
    arena.viewBytes(this.#scratch, 8 << depth).set(arena.viewBytes(this.#histogram, 8 << depth));
    arena.viewDoubles(this.#bySum, TABLE_ROW_LENGTH * (depth + 1)).fill(0);
    const table = arena.viewDoubles(this.#results, SUMMARY_LENGTH * (depth + 1)).fill(0);
    arena.kernels.summarizeContexts(this.#scratch, depth, this.frequency, this.#results, this.#bySum);
    this.#depthSummaries = Array.from({ length: depth }, (_, index) => {
      const row = SUMMARY_LENGTH * (index + 1);
      const context = table[row];
      const selected = table[row + 1];
      const hits = table[row + 2];
      return { context, selected, hits, chiSquared: table[row + 3], occupiedCount: table[row + 4] };
    });
    return this.#depthSummaries;
  }

  /**
   * For each largest lag J up to `depth`, the set of lags whose parity has the highest ratio minus
   * `penalties[J][number of lags]`, if that score exceeds `minScore`.
   */
  findParities(penalties: Float64Array, minScore: number): ParityScore[] {
    const arena = this.#arena;
    const depth = this.depth;
    this.summarizeContexts();
    const penaltiesAddress = this.#results + 16 * TABLE_ROW_LENGTH;
    arena.writeArray(penaltiesAddress, penalties);
    const best = arena.viewDoubles(this.#results, 2 * (depth + 1)).fill(minScore);
    arena.kernels.findParities(this.#histogram, depth, penaltiesAddress, this.#scratch, this.#results);
    const scores: ParityScore[] = [];
    for (let maxLag = 2; maxLag <= depth; maxLag++) {
      if (best[2 * maxLag] <= minScore) continue;
      const allLags = Array.from({ length: maxLag }, (_, index) => index + 1);
      scores.push({
        lags: allLags.filter((lag) => (best[2 * maxLag + 1] >> (depth - lag)) & 1),
        score: best[2 * maxLag],
      });
    }
    return scores;
  }

  /**
   * Calls `visit` with approximate counts for the trials at which two lags differ, for each pair whose chi-squared
   * statistic exceeds `getMinChiSquared` of the larger lag.
   */
  countLagPairs(
    getMinChiSquared: (maxLag: number) => number,
    visit: (minLag: number, maxLag: number, selected: number, hits: number, trialCount: number) => void,
  ): void {
    const { kernels } = this.#arena;
    const { frequency } = this;
    const wordCount = Math.floor(this.trialCount / 64);
    const trialCount = 64 * (wordCount - 1);
    const rareOutcome = Number(frequency <= 0.5);
    const table = this.#arena.viewWords(this.#results, MAX_PAIRED_LAG * MAX_PAIRED_LAG).fill(0);
    kernels.countLagPairs(this.#plane, wordCount, rareOutcome, this.#scratch, this.#results);
    const selectedByGap = [0];
    for (let maxLag = 2; maxLag <= MAX_PAIRED_LAG; maxLag++) {
      selectedByGap.push(kernels.countDifferences(this.#plane, wordCount, maxLag - 1));
      const threshold = (getMinChiSquared(maxLag) * frequency * (1 - frequency)) / trialCount;
      for (let minLag = 1; minLag < maxLag; minLag++) {
        const selected = selectedByGap[maxLag - minLag];
        const rareCount = table[(MAX_PAIRED_LAG - minLag) * MAX_PAIRED_LAG + MAX_PAIRED_LAG - maxLag];
        const hits = rareOutcome === 1 ? rareCount : selected - rareCount;
        const deviation = hits - frequency * selected;
        if (deviation * deviation > threshold * selected * (trialCount - selected))
          visit(minLag, maxLag, selected, hits, trialCount);
      }
    }
  }

  /** The best split by the number of hits in the last `width` trials, up to 65,536. It is approximate above `depth`. */
  findWindowSplit(width: number): WindowSplit {
    const { kernels } = this.#arena;
    let histogram = this.#scratch;
    if (width <= this.depth) {
      this.summarizeContexts();
      histogram = this.#bySum + 8 * TABLE_ROW_LENGTH * width;
    } else {
      const stride = Math.min(2 ** computeFloorLog2(Math.max(width / 6, 1)), 32);
      kernels.countWindowSums(this.#plane, this.trialCount, width, stride, histogram);
    }
    const ratio = kernels.findWindowThreshold(histogram, width, this.#results);
    return { threshold: this.#arena.viewWords(this.#results, 1)[0], ratio };
  }
}
