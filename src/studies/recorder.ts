// What a study keeps of an estimate. An `Estimate` has the same numbers, but its p-value, witnesses and weights take
// several times as long as a short replication.

import type { Counts } from "../core/counts.ts";
import type { Interval } from "../core/interval.ts";
import { joinIntervals } from "../core/interval.ts";
import { analyzeSnapshot } from "../search/analysis.ts";
import type { SearchedSnapshot } from "../search/search-result.ts";
import type { Certificate } from "../statistics/certificate.ts";
import { findCertifiedBounds } from "../statistics/certificate.ts";
import { findRawInterval, getCertifiedInterval, getWindowIntervals, mapInterval } from "../statistics/intervals.ts";
import { RuleStatistics } from "../statistics/rule-statistics.ts";
import { getCertificateAlpha } from "../statistics/verdict.ts";
import type { StudyCondition, Target } from "./condition.ts";

/** Writes the records of some replications of a condition. Each replication's snapshots must come in order. */
export class Recorder {
  readonly records: Float64Array;
  readonly #condition: StudyCondition;
  /** For each snapshot, its index among the lengths, or -1 for a look between them. */
  readonly #lengthIndices: number[];
  readonly #statistics: RuleStatistics;
  /** By track, for the present snapshot. */
  readonly #bounds: Certificate["bounds"][] = [];

  constructor(condition: StudyCondition, replicationCount: number) {
    const { layout, snapshotPositions, settings } = condition.plan;
    const indices = new Map(condition.lengths.map((length, index) => [length, index]));
    this.records = new Float64Array(replicationCount * condition.recordSize).fill(Infinity);
    this.#condition = condition;
    this.#lengthIndices = snapshotPositions.map((position) => indices.get(position) ?? -1);
    this.#statistics = new RuleStatistics(layout, settings.tracks);
  }

  /** A look between the lengths only serves to find the time to detection. */
  #isNeeded(replication: number, snapshotIndex: number): boolean {
    return (
      this.#lengthIndices[snapshotIndex] >= 0 || this.records[replication * this.#condition.recordSize] === Infinity
    );
  }

  /** `counts` has a row for every rule of the whole sequence. Rules that start later have selected nothing. */
  recordSnapshot(replication: number, snapshotIndex: number, counts: Counts, ranges: Float64Array): void {
    if (!this.#isNeeded(replication, snapshotIndex)) return;
    const isImprecise = this.#certifyTracks(this.#statistics, counts);
    this.#writeRecord(replication, snapshotIndex, isImprecise, this.#statistics, ranges);
  }

  recordScan(replication: number, snapshots: readonly SearchedSnapshot[]): void {
    const { layout: whole, settings } = this.#condition.plan;
    snapshots.forEach((searched, index) => {
      if (settings.test !== "combined") {
        const { layout, counts, ranges } = searched;
        this.recordSnapshot(
          replication,
          index,
          whole.remapTable(counts, layout, layout.ruleSet.outcomes.count),
          ranges,
        );
      } else if (this.#isNeeded(replication, index)) {
        const { snapshot, verdict } = analyzeSnapshot(searched, settings);
        const statistics = new RuleStatistics(snapshot.layout, settings.tracks);
        this.#certifyTracks(statistics, snapshot.counts);
        this.#writeRecord(replication, index, verdict.imprecise, statistics, snapshot.ranges);
      }
    });
  }

  /** Loads `counts` into `statistics`, finds the bounds of each track, and returns whether any is certified. */
  #certifyTracks(statistics: RuleStatistics, counts: Counts): boolean {
    const alpha = getCertificateAlpha(this.#condition.plan.settings);
    let isCertified = false;
    this.#bounds.length = 0;
    for (const track of statistics.findCandidateTracks(counts, alpha)) {
      const { low, high } = statistics.loadTrack(track);
      this.#bounds[track] = findCertifiedBounds(low, high, alpha);
      isCertified ||= this.#bounds[track] !== null;
    }
    return isCertified;
  }

  #writeRecord(
    replication: number,
    snapshotIndex: number,
    isImprecise: boolean,
    statistics: RuleStatistics,
    ranges: Float64Array,
  ): void {
    const condition = this.#condition;
    const record = replication * condition.recordSize;
    const lengthIndex = this.#lengthIndices[snapshotIndex];
    if (isImprecise)
      this.records[record] = Math.min(this.records[record], condition.plan.snapshotPositions[snapshotIndex]);
    if (lengthIndex < 0) return;
    this.records[record + condition.getVerdictOffset(lengthIndex)] = Number(isImprecise);
    condition.targets.forEach((target, index) => {
      this.#recordTarget(record + condition.getIntervalOffset(lengthIndex, index, 0), target, statistics, ranges);
    });
  }

  /** Writes the ends of every estimator from `offset` on, in the order of `ESTIMATORS`. */
  #recordTarget(offset: number, target: Target, statistics: RuleStatistics, ranges: Float64Array): void {
    const { track } = target;
    const { hits, selected } = statistics.loadTrack(track).low;
    const raw = findRawInterval(hits, selected);
    const [window, hull] = getWindowIntervals(ranges, track, this.#condition.plan.settings.tracks.count);
    const bounds = this.#bounds[track];
    if (bounds && target.span !== 0) this.#writeInterval(offset, target, getCertifiedInterval(bounds));
    this.#writeInterval(offset + 2, target, raw);
    this.#writeInterval(offset + 4, target, window);
    this.#writeInterval(offset + 6, target, joinIntervals(raw, hull));
  }

  #writeInterval(offset: number, target: Target, interval: Interval): void {
    const { lower, upper } = mapInterval(target, interval);
    this.records[offset] = lower;
    this.records[offset + 1] = upper;
  }
}
