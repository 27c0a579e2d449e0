// Each rule has a queue of windows, one for each position of a trace. Window w opens when the rule's own count reaches
// its start, and they close in order. The openings divide the rule's trials into intervals, and only the last interval
// is searched, so many windows cost little more than one. A window is a union of intervals, in a two-stack queue:
//
//   intervals   [closed ...][oldest ... boundary)[boundary ... last)[last]
//   stored in    results     suffix unions        `backRanges`       `currentRanges`
import { countOnes } from "./counts";
import { SubsequenceSearch, scanSubsequence } from "./extremes";
import { mayExceedRanges, searchFrequency } from "./frequency";
import { dropSymbol } from "./gather";
import { packPlane } from "./pack";
import {
  includeMean,
  includeMeans,
  isBinaryRangeSafe,
  MEAN_TOLERANCE,
  mayExceedRange,
  sumCounts,
  sumTotals,
  Tracks,
  widenRange,
} from "./tracks";

// Scratch memory, which holds nothing between calls of `refineRule`.
const RULE_TOTALS = memory.data(256 * 8, 16);
const REMAINING_COUNTS = memory.data(256 * 4, 16);

/** In memory, because V8 would rebuild a constant vector for each rule. */
const TOLERANCE = memory.data<f64>([MEAN_TOLERANCE]);

@unmanaged
export class Windows extends SubsequenceSearch {
  /** Tables indexed as [rule][symbol]: doubles for the trials before the block, and 32-bit counts for those in it. */
  totals: usize;
  counts: usize;
  /** Whether there are two outcomes and no other symbol or track, so that a rule's trials may arrive as a plane. */
  isBinary: bool;
  ruleCount: u32;
  windowCount: u32;
  /** The index of the oldest window that is not closed. */
  oldestWindow: u32;
  /** Doubles, indexed as [window][rule]. They do not decrease with the window. */
  starts: usize;
  /** Indexed as [window][rule][track]: means that lie in that window and in every later one. They prune the search. */
  initialRanges: usize;
  /** Indexed likewise, with two more windows for `currentRanges` and `backRanges`. */
  results: usize;
  currentRanges: usize;
  backRanges: usize;
  /** Two words for each rule: the number of windows opened, and the boundary between the two stacks. */
  queues: usize;
}

export function getWindowsSize(): usize {
  return offsetof<Windows>();
}

/** `queues` must be zeroed. */
export function initializeWindows(
  windows: Windows,
  tracks: Tracks,
  totals: usize,
  counts: usize,
  ruleCount: u32,
  windowCount: u32,
  starts: usize,
  initialRanges: usize,
  results: usize,
  queues: usize,
  scratchPlane: usize,
): void {
  assert(ruleCount >= 1, "initializeWindows: ruleCount must be positive");
  assert(((starts | initialRanges | results) & 7) == 0, "initializeWindows: tables must be aligned to 8 bytes");
  windows.tracks = tracks;
  windows.totals = totals;
  windows.counts = counts;
  windows.isBinary = tracks.symbolCount == 2 && tracks.outcomeCount == 2 && tracks.trackCount == 2;
  windows.scratchPlane = scratchPlane;
  windows.ruleCount = ruleCount;
  windows.windowCount = windowCount;
  windows.oldestWindow = 0;
  windows.starts = starts;
  windows.initialRanges = initialRanges;
  windows.results = results;
  windows.currentRanges = getRangesAddress(windows, results, windowCount, 0);
  windows.backRanges = getRangesAddress(windows, results, windowCount + 1, 0);
  windows.queues = queues;
}

function getRangesAddress(windows: Windows, table: usize, window: u32, rule: u32): usize {
  return table + (((window * windows.ruleCount + rule) * windows.tracks.trackCount) << 4);
}

function getOpenedCount(windows: Windows, rule: u32): u32 {
  return load<u32>(windows.queues + (rule << 3));
}

function getNextStart(windows: Windows, rule: u32): f64 {
  const openedCount = getOpenedCount(windows, rule);
  if (openedCount == windows.windowCount) return Infinity;
  return load<f64>(windows.starts + ((openedCount * windows.ruleCount + rule) << 3));
}

function clearRanges(target: usize, trackCount: u32): void {
  for (let offset: usize = 0; offset < trackCount << 4; offset += 16)
    v128.store(target + offset, f64x2.splat(Infinity));
}

function mergeRanges(target: usize, source: usize, trackCount: u32): void {
  for (let offset: usize = 0; offset < trackCount << 4; offset += 16)
    widenRange(target + offset, v128.load(source + offset));
}

function copyRanges(target: usize, source: usize, trackCount: u32): void {
  for (let offset: usize = 0; offset < trackCount << 4; offset += 16)
    v128.store(target + offset, v128.load(source + offset));
}

function openRuleWindows(windows: Windows, rule: u32, totals: usize, observedCount: f64): void {
  while (inline.always(getNextStart(windows, rule)) <= observedCount) {
    const trackCount = windows.tracks.trackCount;
    const current = getRangesAddress(windows, windows.currentRanges, 0, rule);
    const openedCount = getOpenedCount(windows, rule);
    if (openedCount > windows.oldestWindow) {
      copyRanges(getRangesAddress(windows, windows.results, openedCount - 1, rule), current, trackCount);
      mergeRanges(getRangesAddress(windows, windows.backRanges, 0, rule), current, trackCount);
    }
    copyRanges(current, getRangesAddress(windows, windows.initialRanges, windows.oldestWindow, rule), trackCount);
    if (observedCount > 0) includeMeans(windows.tracks, current, totals, observedCount);
    store<u32>(windows.queues + (rule << 3), openedCount + 1);
  }
}

/** Opens the windows that start at or before the totals. */
export function openWindows(windows: Windows): void {
  let totals = windows.totals;
  const tracks = windows.tracks;
  for (let rule: u32 = 0; rule < windows.ruleCount; rule++, totals += tracks.symbolCount << 3)
    openRuleWindows(windows, rule, totals, sumTotals(totals, tracks.outcomeCount));
}

/** The first rule from `rule` on, or `ruleCount`, that may change in the block. The rules have two outcomes and tracks. */
function skipSettledRules(windows: Windows, rule: u32): u32 {
  const tolerance = v128.load64_splat(TOLERANCE);
  const ruleCount = windows.ruleCount;
  const windowCount = windows.windowCount;
  let ranges = windows.currentRanges + (rule << 5);
  let totals = windows.totals + (rule << 4);
  let counts = windows.counts + (rule << 3);
  let queue = windows.queues + (rule << 3);
  for (; rule < ruleCount; rule++, ranges += 32, totals += 16, counts += 8, queue += 8) {
    if (load<u32>(queue) != windowCount || !inline.always(isBinaryRangeSafe(ranges, totals, counts, tolerance))) break;
  }
  return rule;
}

/** Whether the block opens a window of `rule`, or may widen one. */
function mayChangeWindows(windows: Windows, rule: u32, totals: usize, counts: usize): bool {
  const tracks = windows.tracks;
  const outcomeCount = tracks.outcomeCount;
  const length = <f64>(<i32>inline.always(sumCounts(counts, outcomeCount)));
  if (length == 0) return false;
  const observedCount = inline.always(sumTotals(totals, outcomeCount));
  if (observedCount + length >= inline.always(getNextStart(windows, rule))) return true;
  if (getOpenedCount(windows, rule) <= windows.oldestWindow) return false;
  const ranges = windows.currentRanges + ((rule * tracks.trackCount) << 4);
  return inline.always(mayExceedRange(tracks, ranges, totals, observedCount, counts, length));
}

/**
 * Writes to `list` the rules whose windows the block may change, and returns their number. A binary rule that selects
 * only one outcome is updated at once instead, because its counts determine its trials.
 */
export function findCandidateRules(windows: Windows, list: usize): u32 {
  const symbolCount = windows.tracks.symbolCount;
  const isBinary = windows.tracks.outcomeCount == 2 && windows.tracks.trackCount == 2;
  let candidateCount: u32 = 0;
  for (let rule: u32 = 0; rule < windows.ruleCount; rule++) {
    if (windows.isBinary) {
      rule = inline.always(skipSettledRules(windows, rule));
      if (rule == windows.ruleCount) break;
    }
    const totals = windows.totals + ((rule * symbolCount) << 3);
    const counts = windows.counts + ((rule * symbolCount) << 2);
    if (!inline.always(mayChangeWindows(windows, rule, totals, counts))) continue;
    if (isBinary && min(load<u32>(counts), load<u32>(counts, 4)) == 0)
      refineBinaryRule(windows, rule, totals, counts, 0);
    else store<u32>(list + (candidateCount++ << 2), rule);
  }
  return candidateCount;
}

/** The block's `counts`, less those that have advanced `totals` to `RULE_TOTALS`. */
function computeRemainingCounts(totals: usize, counts: usize, outcomeCount: u32): usize {
  for (let offset: usize = 0; offset < outcomeCount << 2; offset += 4) {
    const consumedCount = <i32>(load<f64>(RULE_TOTALS + (offset << 1)) - load<f64>(totals + (offset << 1)));
    store<i32>(REMAINING_COUNTS + offset, load<i32>(counts + offset) - consumedCount);
  }
  return REMAINING_COUNTS;
}

/** `refineRule` for two outcomes and no gambles. `totals` and `counts` are the rule's rows. `plane` is 0 if either count is. */
function refineBinaryRule(windows: Windows, rule: u32, totals: usize, counts: usize, plane: usize): void {
  const missRange = windows.currentRanges + (rule << 5);
  const hitRange = missRange + 16;
  windows.plane = plane;
  windows.hitRange = hitRange;
  windows.missRange = missRange;
  let remainingHitCount = load<u32>(counts, 4);
  const length = load<u32>(counts) + remainingHitCount;
  let hitTotal = load<f64>(totals, 8);
  let observedCount = load<f64>(totals) + hitTotal;
  for (let from: u32 = 0; from < length;) {
    const startDistance = inline.always(getNextStart(windows, rule)) - observedCount;
    const to = startDistance < length - from ? from + <u32>startDistance : length;
    const hitCount = to == length || !plane ? min(remainingHitCount, to - from) : countOnes(plane, from, to);
    const nextHitTotal = hitTotal + hitCount;
    const nextObservedCount = observedCount + (to - from);
    if (getOpenedCount(windows, rule) > windows.oldestWindow) {
      inline.always(includeMean(hitRange, nextHitTotal, nextObservedCount));
      inline.always(includeMean(missRange, nextObservedCount - nextHitTotal, nextObservedCount));
      if (plane && inline.always(mayExceedRanges(hitRange, missRange, hitTotal, observedCount, hitCount, to - from)))
        searchFrequency(windows, from, to, hitTotal, observedCount, hitCount);
    }
    if (startDistance <= length - from) {
      v128.store(RULE_TOTALS, f64x2(nextObservedCount - nextHitTotal, nextHitTotal));
      openRuleWindows(windows, rule, RULE_TOTALS, nextObservedCount);
    }
    remainingHitCount -= hitCount;
    hitTotal = nextHitTotal;
    observedCount = nextObservedCount;
    from = to;
  }
}

/** The number of trials, missing ones included, that `rule` selects in the block. */
export function countSelected(windows: Windows, rule: u32): u32 {
  const symbolCount = windows.tracks.symbolCount;
  return sumCounts(windows.counts + ((rule * symbolCount) << 2), symbolCount);
}

/**
 * Updates the windows of `rule` by `symbols`, the trials that it selects in the block. Windows skip missing trials, so
 * the others are first copied to `scratch`, which may be `symbols`.
 */
export function refineRule(windows: Windows, rule: u32, symbols: usize, isPlane: bool, scratch: usize): void {
  assert(rule < windows.ruleCount, "refineRule: rule must be below ruleCount");
  const outcomeCount = windows.tracks.outcomeCount;
  const totals = windows.totals + ((rule * windows.tracks.symbolCount) << 3);
  const counts = windows.counts + ((rule * windows.tracks.symbolCount) << 2);
  const length = sumCounts(counts, outcomeCount);
  if (windows.tracks.symbolCount > outcomeCount) {
    dropSymbol(symbols, countSelected(windows, rule), outcomeCount, scratch);
    symbols = scratch;
  }
  if (outcomeCount == 2 && windows.tracks.trackCount == 2) {
    if (!isPlane) packPlane(symbols, length, 1, windows.scratchPlane);
    refineBinaryRule(windows, rule, totals, counts, isPlane ? symbols : windows.scratchPlane);
    return;
  }
  assert(!isPlane, "refineRule: isPlane requires two outcomes and no gambles");
  for (let offset: usize = 0; offset < outcomeCount << 3; offset += 8)
    store<f64>(RULE_TOTALS + offset, load<f64>(totals + offset));
  windows.symbols = symbols;

  windows.ranges = getRangesAddress(windows, windows.currentRanges, 0, rule);
  let observedCount = sumTotals(RULE_TOTALS, outcomeCount);
  for (let from: u32 = 0; from < length;) {
    const to = from + <u32>min<f64>(length - from, getNextStart(windows, rule) - observedCount);
    const isInWindow = getOpenedCount(windows, rule) > windows.oldestWindow;
    const cachedCounts = to == length ? computeRemainingCounts(totals, counts, outcomeCount) : 0;
    scanSubsequence(windows, from, to, RULE_TOTALS, observedCount, isInWindow, cachedCounts);
    observedCount += to - from;
    from = to;
    openRuleWindows(windows, rule, RULE_TOTALS, observedCount);
  }
}

/** Completes the oldest window of every rule. A window that has not opened is empty. */
export function closeWindow(windows: Windows): void {
  const oldestWindow = windows.oldestWindow;
  assert(oldestWindow < windows.windowCount, "closeWindow: oldestWindow must be below windowCount");
  const trackCount = windows.tracks.trackCount;
  const ruleCount = windows.ruleCount;
  const windowStride = (ruleCount * trackCount) << 4;
  for (let rule: u32 = 0; rule < ruleCount; rule++) {
    const offset = (rule * trackCount) << 4;
    const result = windows.results + oldestWindow * windowStride + offset;
    const openedCount = getOpenedCount(windows, rule);
    if (openedCount <= oldestWindow) {
      clearRanges(result, trackCount);
      continue;
    }
    const lastWindow = openedCount - 1;
    const current = windows.currentRanges + offset;
    const back = windows.backRanges + offset;
    if (oldestWindow >= load<u32>(windows.queues + (rule << 3), 4)) {
      for (let window = lastWindow; window > oldestWindow + 1; window--) {
        const suffix = windows.results + (window - 1) * windowStride + offset;
        mergeRanges(suffix - windowStride, suffix, trackCount);
      }
      store<u32>(windows.queues + (rule << 3), lastWindow, 4);
      clearRanges(back, trackCount);
    }
    if (oldestWindow == lastWindow) clearRanges(result, trackCount);
    mergeRanges(result, back, trackCount);
    mergeRanges(result, current, trackCount);
    if (oldestWindow < lastWindow)
      mergeRanges(current, windows.initialRanges + (oldestWindow + 1) * windowStride + offset, trackCount);
  }
  windows.oldestWindow = oldestWindow + 1;
}
