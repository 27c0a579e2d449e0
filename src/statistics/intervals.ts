// The intervals of an estimate, for a track whose payoffs lie in [0, 1], and their map to the units of a gamble.

import type { Interval } from "../core/interval.ts";
import { joinIntervals } from "../core/interval.ts";
import type { ScaledGamble } from "../core/tracked-gambles.ts";
import { getRange } from "../engine/ranges.ts";
import type { Bound } from "./certificate.ts";

/** A gamble that pays `base + span * x` where its track pays x. */
export interface TrackMap {
  readonly base: number;
  readonly span: number;
}

/** If `isFlipped`, the track pays 1 minus the scaled gamble. */
export function createTrackMap({ min, max }: ScaledGamble, isFlipped: boolean): TrackMap {
  return isFlipped ? { base: max, span: min - max } : { base: min, span: max - min };
}

export function mapInterval({ base, span }: TrackMap, { lower, upper }: Interval): Interval {
  return span < 0
    ? { lower: base + span * upper, upper: base + span * lower }
    : { lower: base + span * lower, upper: base + span * upper };
}

/** An interval with the indices of the rules that give its ends. */
export interface RuleInterval extends Interval {
  readonly lowerRule: number;
  readonly upperRule: number;
}

/** The minimum and maximum of `sums[rule] / observedCounts[rule]`. Ties go to the earlier rule. */
export function findRawInterval(sums: Float64Array, observedCounts: Float64Array): RuleInterval {
  let lowerRule = 0;
  let upperRule = 0;
  let lower = sums[0] / observedCounts[0];
  let upper = lower;
  for (let rule = 1; rule < sums.length; rule++) {
    // A rule that observed nothing has the mean NaN, which fails both comparisons.
    const mean = sums[rule] / observedCounts[rule];
    if (mean < lower) {
      lower = mean;
      lowerRule = rule;
    }
    if (mean > upper) {
      upper = mean;
      upperRule = rule;
    }
  }
  return { lower, upper, lowerRule, upperRule };
}

export function getCertifiedInterval([low, high]: readonly [Bound, Bound]): RuleInterval {
  return { lower: low.value, upper: 1 - high.value, lowerRule: low.rule, upperRule: high.rule };
}

/** The window of `track` on the whole sequence, and the hull of its windows on all rules that have one. */
export function getWindowIntervals(ranges: Float64Array, track: number, trackCount: number): [Interval, Interval] {
  const whole = getRange(ranges, track) as Interval;
  let hull = whole;
  for (let pair = track + trackCount; 2 * pair < ranges.length; pair += trackCount) {
    hull = joinIntervals(hull, getRange(ranges, pair) ?? whole);
  }
  return [whole, hull];
}
