// The tracks are the outcomes and then the gambles, scaled to [0, 1]. The range of a track's running mean is the vector
// (min, -max), so one vector minimum widens it. The counts of a span of trials bound the means within that span.
//
// Every mean is computed from integer counts, and rounded division is monotonic. A range therefore ends at the correctly
// rounded extremes, however the sequence was divided into blocks.

/** Far above the rounding error of a gamble's mean. A bound within this distance of a range counts as exceeding it. */
export const MEAN_TOLERANCE: f64 = 1e-11;

@unmanaged
export class Tracks {
  outcomeCount: u32;
  /** The length of a row of counts: the outcomes, and the missing symbol if there is one. */
  symbolCount: u32;
  trackCount: u32;
  /** Doubles, indexed as [gamble][outcome]. */
  payoffs: usize;
}

export function getTracksSize(): usize {
  return offsetof<Tracks>();
}

export function initializeTracks(
  tracks: Tracks,
  outcomeCount: u32,
  symbolCount: u32,
  payoffs: usize,
  gambleCount: u32,
): void {
  assert(symbolCount >= 1 && symbolCount <= 256, "initializeTracks: symbolCount must be from 1 to 256");
  assert(outcomeCount <= symbolCount, "initializeTracks: outcomeCount must not exceed symbolCount");
  tracks.outcomeCount = outcomeCount;
  tracks.symbolCount = symbolCount;
  tracks.trackCount = outcomeCount + gambleCount;
  tracks.payoffs = payoffs;
}

export function widenRange(range: usize, other: v128): void {
  v128.store(range, f64x2.pmin(v128.load(range), other));
}

export function getPayoffs(tracks: Tracks, track: u32): usize {
  const outcomeCount = tracks.outcomeCount;
  return tracks.payoffs + (((track - outcomeCount) * outcomeCount) << 3);
}

export function sumPayoffs(payoffs: usize, totals: usize, outcomeCount: u32): f64 {
  let sum: f64 = 0;
  for (let offset: usize = 0; offset < outcomeCount << 3; offset += 8)
    sum += load<f64>(payoffs + offset) * load<f64>(totals + offset);
  return sum;
}

export function sumTotals(totals: usize, outcomeCount: u32): f64 {
  let sum: f64 = 0;
  for (let offset: usize = 0; offset < outcomeCount << 3; offset += 8) sum += load<f64>(totals + offset);
  return sum;
}

export function sumCounts(counts: usize, outcomeCount: u32): u32 {
  let sum: u32 = 0;
  for (let offset: usize = 0; offset < outcomeCount << 2; offset += 4) sum += load<u32>(counts + offset);
  return sum;
}

export function includeMean(range: usize, sum: f64, observedCount: f64): void {
  const mean = sum / observedCount;
  widenRange(range, f64x2(mean, -mean));
}

export function includeGambleMeans(tracks: Tracks, ranges: usize, totals: usize, observedCount: f64): void {
  const outcomeCount = tracks.outcomeCount;
  for (let track = outcomeCount, trackCount = tracks.trackCount; track < trackCount; track++) {
    const sum = sumPayoffs(getPayoffs(tracks, track), totals, outcomeCount);
    inline.always(includeMean(ranges + (track << 4), sum, observedCount));
  }
}

/** Widens `ranges` to contain the means of `totals`, which add up to `observedCount`. */
export function includeMeans(tracks: Tracks, ranges: usize, totals: usize, observedCount: f64): void {
  const outcomeCount = tracks.outcomeCount;
  for (let outcome: u32 = 0; outcome < outcomeCount; outcome++) {
    inline.always(includeMean(ranges + (outcome << 4), load<f64>(totals + (outcome << 3)), observedCount));
  }
  if (tracks.trackCount > outcomeCount) includeGambleMeans(tracks, ranges, totals, observedCount);
}

/** Widens `ranges` by the means of each rule that has observed at least `minCount` trials. */
export function sampleRanges(tracks: Tracks, ranges: usize, totals: usize, ruleCount: u32, minCount: f64): void {
  assert((totals & 7) == 0, "sampleRanges: totals must be aligned to 8 bytes");
  const outcomeCount = tracks.outcomeCount;
  const totalsStride = tracks.symbolCount << 3;
  const rangesStride = tracks.trackCount << 4;
  for (; ruleCount > 0; ruleCount--, totals += totalsStride, ranges += rangesStride) {
    const observedCount = sumTotals(totals, outcomeCount);
    if (observedCount >= minCount) includeMeans(tracks, ranges, totals, observedCount);
  }
}

/**
 * Whether `hitCount` hits in `length` trials, after `hitTotal` hits in `observedCount`, can exceed `range`. The extreme
 * orders have all misses first, or all hits first.
 */
export function mayFrequencyExceedRange(
  range: usize,
  hitTotal: f64,
  observedCount: f64,
  hitCount: f64,
  length: f64,
): bool {
  const bound = f64x2.div(
    f64x2(hitTotal, -hitTotal - hitCount),
    f64x2(observedCount + length - hitCount, observedCount + hitCount),
  );
  return i64x2.bitmask(f64x2.lt(bound, v128.load(range))) != 0;
}

/** Writes to `list`, as bytes, the outcomes whose `ranges` may be exceeded by `length` trials with these `counts`. */
export function listCandidateOutcomes(
  outcomeCount: u32,
  ranges: usize,
  totals: usize,
  observedCount: f64,
  counts: usize,
  length: f64,
  list: usize,
): u32 {
  let candidateCount: u32 = 0;
  for (let outcome: u32 = 0; outcome < outcomeCount; outcome++) {
    const hitTotal = load<f64>(totals + (outcome << 3));
    const hitCount = <f64>load<i32>(counts + (outcome << 2));
    store<u8>(list + candidateCount, outcome);
    candidateCount += <u32>(
      inline.always(mayFrequencyExceedRange(ranges + (outcome << 4), hitTotal, observedCount, hitCount, length))
    );
  }
  return candidateCount;
}

export function mayAnyGambleExceedRange(
  tracks: Tracks,
  ranges: usize,
  totals: usize,
  observedCount: f64,
  counts: usize,
): bool {
  const outcomeCount = tracks.outcomeCount;
  for (let track = outcomeCount, trackCount = tracks.trackCount; track < trackCount; track++) {
    const range = ranges + (track << 4);
    if (mayGambleExceedRange(outcomeCount, range, getPayoffs(tracks, track), totals, observedCount, counts))
      return true;
  }
  return false;
}

const DISCARDED_LIST = memory.data(256);

/** Whether some order of `length` trials with these `counts`, coming after `totals`, would exceed `ranges`. */
export function mayExceedRange(
  tracks: Tracks,
  ranges: usize,
  totals: usize,
  observedCount: f64,
  counts: usize,
  length: f64,
): bool {
  const outcomeCount = tracks.outcomeCount;
  const candidateCount = inline.always(
    listCandidateOutcomes(outcomeCount, ranges, totals, observedCount, counts, length, DISCARDED_LIST),
  );
  if (candidateCount > 0) return true;
  return tracks.trackCount > outcomeCount && mayAnyGambleExceedRange(tracks, ranges, totals, observedCount, counts);
}

/**
 * If true, `mayExceedRange` is false for two outcomes. One outcome's maximum is the other's minimum up to rounding, so
 * this tests only the maxima, without a division. Each lane of `tolerance` holds `MEAN_TOLERANCE`.
 */
export function isBinaryRangeSafe(ranges: usize, totals: usize, counts: usize, tolerance: v128): bool {
  const hitTotals = v128.load(totals);
  const sums = f64x2.add(hitTotals, f64x2.convert_low_i32x4_s(v128.load64_zero(counts)));
  const trialCounts = f64x2.add(sums, v128.shuffle<f64>(hitTotals, hitTotals, 1, 0));
  const limits = f64x2.add(v128.load64_lane(ranges, v128.load64_zero(ranges, 8), 1, 24), tolerance);
  return i64x2.bitmask(f64x2.add(sums, f64x2.mul(limits, trialCounts))) == 3;
}

/** Whether every payoff is 0 or 1. Sums of those are exact, so they need no `MEAN_TOLERANCE`. */
export function isIndicator(payoffs: usize, outcomeCount: u32): bool {
  for (let offset: usize = 0; offset < outcomeCount << 3; offset += 8) {
    const payoff = load<f64>(payoffs + offset);
    if (payoff != 0 && payoff != 1) return false;
  }
  return true;
}

/** The extreme order has every payoff outside `range` first. */
export function mayGambleExceedRange(
  outcomeCount: u32,
  range: usize,
  payoffs: usize,
  totals: usize,
  observedCount: f64,
  counts: usize,
): bool {
  const sum = sumPayoffs(payoffs, totals, outcomeCount);
  // With a tolerance, an event that never or always occurs would count as exceeding its range at every trial.
  if (isIndicator(payoffs, outcomeCount)) {
    let hitCount: u32 = 0;
    for (let outcome: u32 = 0; outcome < outcomeCount; outcome++)
      hitCount += select<u32>(load<u32>(counts + (outcome << 2)), 0, load<f64>(payoffs + (outcome << 3)) != 0);
    return mayFrequencyExceedRange(range, sum, observedCount, hitCount, sumCounts(counts, outcomeCount));
  }
  const limits = f64x2.add(v128.load(range), f64x2.splat(MEAN_TOLERANCE));
  let margin = f64x2.sub(f64x2(sum, -sum), f64x2.mul(limits, f64x2.splat(observedCount)));
  for (let outcome: u32 = 0; outcome < outcomeCount; outcome++) {
    const payoff = load<f64>(payoffs + (outcome << 3));
    const excess = f64x2.pmin(f64x2.sub(f64x2(payoff, -payoff), limits), f64x2.splat(0));
    margin = f64x2.add(margin, f64x2.mul(excess, f64x2.splat(load<i32>(counts + (outcome << 2)))));
  }
  return v128.any_true(f64x2.lt(margin, f64x2.splat(0)));
}
