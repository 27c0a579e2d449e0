// Tests a sequence for imprecision while its trials still arrive.

import { computeLog } from "../core/elementary.ts";
import { CredalError } from "../core/errors.ts";
import { sumObserved } from "../engine/snapshot.ts";
import { analyzeSnapshot } from "../search/analysis.ts";
import type { Discovery } from "../search/discovery.ts";
import type { TrialChunk } from "../sources/chunked-source.ts";
import type { ChunkCounter } from "./count-chunks.ts";
import type { CountedTrials } from "./counted.ts";

/** A look repeats the search until its sample is full, by default at 2^22 trials or fewer, so it is costly just below that. */
const FIRST_LOOK_POSITIONS = [2 ** 10, 2 ** 14, 2 ** 22];
/** The ratio between later positions. */
const LOOK_RATIO = 4;

/** The first look that found imprecision. */
export interface EarlyFinding {
  readonly trialCount: number;
  readonly logPValue: number;
  readonly discoveries: readonly Discovery[];
}

/**
 * The verdict allows for any number of looks with the same outcomes. Where the outcomes come from the data, each new
 * label starts a different test, so the looks with the j-th list of outcomes use the level alpha / (j (j + 1)). These
 * levels sum to less than alpha.
 */
export class Monitor {
  finding: EarlyFinding | undefined;
  readonly #onFinding: (finding: EarlyFinding) => void;
  /** The j of each list of outcomes, by its text. */
  readonly #testNumbers = new Map<string, number>();
  #nextPosition = FIRST_LOOK_POSITIONS[0];

  constructor(onFinding: (finding: EarlyFinding) => void) {
    this.#onFinding = onFinding;
  }

  /** Pushes `chunk` to `counter`, with looks at geometrically spaced positions. It stops when `signal` aborts. */
  pushChunk(counter: ChunkCounter, { bytes, alphabet }: TrialChunk, signal: AbortSignal): void {
    for (let offset = 0; offset < bytes.length;) {
      signal.throwIfAborted();
      const length = (this.#nextPosition - counter.trialCount) / (alphabet.packed ? 8 : 1);
      counter.pushChunk({ bytes: bytes.subarray(offset, offset + length), alphabet });
      offset += length;
      if (counter.trialCount < this.#nextPosition) continue;
      this.#nextPosition =
        FIRST_LOOK_POSITIONS.find((position) => position > counter.trialCount) ?? LOOK_RATIO * counter.trialCount;
      this.testTrials(counter);
    }
  }

  /** Looks at the trials of `counter`, unless an earlier look had a finding. */
  testTrials(counter: ChunkCounter): void {
    const counted = this.finding ? undefined : countIfPossible(counter);
    if (!counted) return;
    const { snapshot, settings } = counted;
    const { outcomes } = settings.tracks;
    if (outcomes.count < 2 || sumObserved(snapshot.counts, outcomes) === 0) return;
    const key = JSON.stringify(outcomes.labels.map(String));
    const testNumber = this.#testNumbers.getOrInsert(key, this.#testNumbers.size + 1);
    const alpha = settings.alpha / (counter.hasFixedOutcomes ? 1 : testNumber * (testNumber + 1));
    const { verdict, discoveries } = analyzeSnapshot(snapshot, settings);
    if (!verdict.imprecise || verdict.logPValue > computeLog(alpha)) return;
    this.finding = { trialCount: counter.trialCount, logPValue: verdict.logPValue, discoveries };
    this.#onFinding(this.finding);
  }
}

/** Undefined if the options are invalid for the outcomes so far. A rule or a gamble may name a label that comes later. */
function countIfPossible(counter: ChunkCounter): CountedTrials | undefined {
  try {
    return counter.countWindowless();
  } catch (error) {
    if (error instanceof CredalError && !counter.hasFixedOutcomes) return undefined;
    throw error;
  }
}
