import type { Counts } from "../core/counts.ts";
import type { Outcomes } from "../core/outcomes.ts";
import type { TrackedGambles } from "../core/tracked-gambles.ts";
import type { RuleLayout } from "../rules/layout.ts";

/** All that an estimate keeps of the trials up to one position. */
export interface Snapshot {
  readonly layout: RuleLayout;
  readonly counts: Counts;
  /** Windows, as [rule][track] pairs (least, -greatest), for `all` alone or for every rule. Counts with no order have none. */
  readonly ranges: Float64Array;
  /** The state of the plan's extension, if it has one. */
  readonly extensionState?: unknown;
}

/** What each of the first `rules` rules gained from a gamble on the symbols. Sums run in the order of the outcomes. */
export function sumPayoffs(counts: Counts, rules: number, symbols: number, payoffs: readonly number[]): Float64Array {
  const sums = new Float64Array(rules);
  payoffs.forEach((payoff, symbol) => {
    if (payoff === 0) return;
    for (let rule = 0, at = symbol; rule < rules; rule++, at += symbols) sums[rule] += payoff * counts[at];
  });
  return sums;
}

/** The gains of a gamble with payoffs in [0, 1], as evidence counts them: a missing trial is a hit, which weakens it. */
export function sumHits(counts: Counts, { symbolCount: symbols }: Outcomes, payoffs: readonly number[]): Float64Array {
  return sumPayoffs(counts, counts.length / symbols, symbols, [...payoffs, 1].slice(0, symbols));
}

/** How many trials one rule selected, excluding the missing ones. Rule 0 is the whole sequence. */
export function sumObserved(counts: Counts, { count, symbolCount }: Outcomes, rule = 0): number {
  let sum = 0;
  for (let outcome = 0; outcome < count; outcome++) sum += counts[rule * symbolCount + outcome];
  return sum;
}

/** `sumObserved` for each of the first `ruleCount` rules. */
export function countObserved(counts: Counts, ruleCount: number, outcomes: Outcomes): Float64Array {
  const sums = new Float64Array(ruleCount);
  for (let rule = 0; rule < ruleCount; rule++) sums[rule] = sumObserved(counts, outcomes, rule);
  return sums;
}

/** The number of missing trials in the whole sequence. */
export function countMissing(counts: Counts, { count, symbolCount }: Outcomes): number {
  return symbolCount > count ? counts[count] : 0;
}

/** The ranges of a window on the whole sequence that holds only its last point. */
export function createPointRanges(counts: Counts, { outcomes, declaredPayoffs: extra }: TrackedGambles): Float64Array {
  const observed = sumObserved(counts, outcomes);
  const sums = [...counts.subarray(0, outcomes.count), ...extra.map((payoffs) => sumPayoffs(counts, 1, 0, payoffs)[0])];
  return Float64Array.from(sums.flatMap((sum) => [sum / observed, -(sum / observed)]));
}
