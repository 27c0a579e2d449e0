// Measures on a sample how much evidence a rule keeps once other rules are accounted for. It only chooses what to report.
import type { Outcomes } from "../core/outcomes.ts";
import type { CellCodes } from "../engine/operators/cell-codes.ts";
import { runSteps } from "../engine/scan.ts";
import { approximateLogEvidence } from "../statistics/combined-test.ts";
import { createTermLayout, sumEventHits } from "./candidate.ts";
import { countSample, createSampleSequence } from "./sample.ts";
import type { Subject } from "./strata.ts";
import { computeOwnCells, computeStrata } from "./strata.ts";

/** The approximate ln E of a subject in the sample, without and with the explanations so far. */
export interface RetainedEvidence {
  readonly raw: number;
  readonly residual: number;
}

/** The indicator of one event minus its fitted probability. It is 0 for a missing trial. */
interface EventResiduals {
  readonly frequency: number;
  /** By symbol, before any explanation. */
  readonly centered: Float32Array;
  /** By trial. */
  readonly residuals: Float32Array;
  /** How many of the explanations are subtracted. */
  fittedCount: number;
}

/** The median of a chi-squared variable with one degree of freedom. */
const MEDIAN_CHI_SQUARED = 0.455;
/** A row of sums has the observed trials of a cell, their centered indicators, and their residuals. */
const ROW_LENGTH = 3;

/** The number of leading trials that give a ln E of about 60 to a rule that has `logE` in `trialCount` trials. */
export function getMeasuredLength(logE: number, trialCount: number): number {
  return Math.max(Math.ceil((60 * trialCount) / Math.max(logE, 1)), 2 ** 16);
}

export class ResidualModel {
  readonly #sample: Uint8Array;
  readonly #outcomes: Outcomes;
  readonly #symbolCounts: Float64Array;
  /** 1 for each symbol that is not missing. */
  readonly #observed: Float32Array;
  readonly #explanations: Subject[] = [];
  readonly #strata: CellCodes[] = [];
  readonly #byEvent = new Map<string, EventResiduals>();

  constructor(sample: Uint8Array, outcomes: Outcomes) {
    this.#sample = sample;
    this.#outcomes = outcomes;
    this.#symbolCounts = runSteps(
      countSample(createSampleSequence(sample, outcomes), createTermLayout([], outcomes), sample.length),
    );
    this.#observed = new Float32Array(outcomes.symbolCount).fill(1, 0, outcomes.count);
  }

  get trialCount(): number {
    return this.#sample.length;
  }

  addExplanation(subject: Subject): void {
    this.#explanations.push(subject);
  }

  #centerEvent(membership: Uint8Array): EventResiduals {
    const sample = this.#sample;
    const { selected, hits } = sumEventHits(this.#symbolCounts, 0, membership, this.#outcomes);
    const frequency = hits / selected;
    const centered = this.#observed.map((isObserved, symbol) => isObserved * (membership[symbol] - frequency));
    const residuals = new Float32Array(sample.length);
    for (let t = 0; t < sample.length; t++) residuals[t] = centered[sample[t]];
    return { frequency, centered, residuals, fittedCount: 0 };
  }

  #sumByCell({ centered, residuals }: EventResiduals, { codes, codeCount }: CellCodes): Float64Array {
    const sample = this.#sample;
    const observed = this.#observed;
    const sums = new Float64Array(ROW_LENGTH * codeCount);
    for (let t = 0; t < codes.length; t++) {
      const row = ROW_LENGTH * codes[t];
      sums[row] += observed[sample[t]];
      sums[row + 1] += centered[sample[t]];
      sums[row + 2] += residuals[t];
    }
    return sums;
  }

  #subtractMeans(event: EventResiduals, strata: CellCodes): void {
    const sample = this.#sample;
    const observed = this.#observed;
    const { residuals } = event;
    const { codes } = strata;
    const sums = this.#sumByCell(event, strata);
    const means = new Float64Array(strata.codeCount).map(
      (_, code) => sums[ROW_LENGTH * code + 2] / (sums[ROW_LENGTH * code] || 1),
    );
    for (let t = 0; t < codes.length; t++) residuals[t] -= observed[sample[t]] * means[codes[t]];
  }

  #fitEvent(membership: Uint8Array): EventResiduals {
    const event = this.#byEvent.getOrInsertComputed(membership.join(""), () => this.#centerEvent(membership));
    for (; event.fittedCount < this.#explanations.length; event.fittedCount++) {
      const index = event.fittedCount;
      this.#strata[index] ??= computeStrata(this.#explanations[index], this.#sample, this.#outcomes);
      this.#subtractMeans(event, this.#strata[index]);
    }
    return event;
  }

  /** Reads the first `length` trials of the sample. */
  measureEvidence(subject: Subject, length: number = this.#sample.length): RetainedEvidence {
    const event = this.#fitEvent(subject.membership);
    const sums = this.#sumByCell(event, computeOwnCells(subject, this.#sample.subarray(0, length), this.#outcomes));
    const [raw, residual] = [1, 2].map((column) => {
      let total = 0;
      let size = 0;
      let squares = 0;
      let cellCount = 0;
      for (let row = 0; row < sums.length; row += ROW_LENGTH) {
        if (sums[row] === 0) continue;
        size += sums[row];
        total += sums[row + column];
        squares += sums[row + column] ** 2 / sums[row];
        cellCount++;
      }
      const chiSquared = (squares - (total * total) / size) / (event.frequency * (1 - event.frequency));
      return approximateLogEvidence(chiSquared, cellCount - 1);
    });
    return { raw, residual };
  }

  /** The factor, at least 1, by which the variance of typical sums of `length` trials exceeds that of i.i.d. trials. */
  measureDispersion(membership: Uint8Array, length: number): number {
    const sample = this.#sample;
    const { frequency, centered } = this.#fitEvent(membership);
    const blockLength = Math.max(Math.floor(Math.min(length, sample.length / 32)), 1);
    const sums = new Float64Array(Math.min(Math.floor(sample.length / blockLength), 256));
    for (let block = 0, t = 0; block < sums.length; block++) {
      let sum = 0;
      for (const end = t + blockLength; t < end; t++) sum += centered[sample[t]];
      sums[block] = sum;
    }
    const center = sums.sort()[sums.length >> 1];
    const deviation = sums.map((sum) => Math.abs(sum - center)).sort()[sums.length >> 1];
    return Math.max(deviation ** 2 / (MEDIAN_CHI_SQUARED * blockLength * frequency * (1 - frequency)) || 1, 1);
  }
}
