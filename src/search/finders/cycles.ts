import { selectBest } from "../../core/select-best.ts";
import { sumValues } from "../../core/vectors.ts";
import type { RuleDescription } from "../../rules/descriptions.ts";
import { cycle } from "../../rules/kinds/cycle.ts";
import type { PlaneAnalyzer } from "../../wasm/plane-analyzer.ts";
import type { Spectrum } from "../../wasm/spectrum.ts";
import { ARC_START_COUNT, ARC_WIDTHS, getLogCycleWeight } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";

const PEAK_COUNT = 8;
const MAX_DIGIT_COUNT = 12;
/** The weights of the digits and of the arc cost a peak at least this much of its score. */
const PEAK_MARGIN = 4;
/** The basic rules and the search for periods cover integer periods up to this with more weight. */
const MAX_SKIPPED_PERIOD = 16;

/** In cycles over the whole sample. A pure tone has no power at these distances from its own frequency. */
const NEIGHBOUR_OFFSETS = [-12, -10, -8, -6, -4, -2, 2, 4, 6, 8, 10, 12];
/** Within a raised band, a peak must exceed the median power of its neighbours by this factor. */
const MIN_PROMINENCE = 50;

interface RoundedPeriod {
  readonly score: number;
  readonly period: number;
  readonly logWeight: number;
}

/** Climbs from the bin at `frequency` to the top of its peak. */
function refineFrequency(spectrum: Spectrum, frequency: number): number {
  let best = frequency;
  let maxPower = spectrum.interpolatePower(frequency);
  for (let step = 0.5 / spectrum.sampleCount, count = 0; count < 5; step /= 2, count++) {
    for (const trial of [best - step, best + step]) {
      const power = trial > 0 && trial < 0.5 ? spectrum.interpolatePower(trial) : 0;
      if (power > maxPower) [best, maxPower] = [trial, power];
    }
  }
  return best;
}

/** Long memory raises a whole band of the spectrum, whose highest bin is no cycle. */
function isInRaisedBand(spectrum: Spectrum, frequency: number, trialCount: number, noisePower: number): boolean {
  const neighbours = NEIGHBOUR_OFFSETS.map((offset) => frequency + offset / trialCount).filter(
    (other) => other > 0 && other < 0.5,
  );
  const powers = neighbours.map((other) => spectrum.interpolatePower(other)).sort((a, b) => a - b);
  const medianPower = powers[powers.length >> 1];
  return medianPower > 4 * noisePower && spectrum.interpolatePower(frequency) < MIN_PROMINENCE * medianPower;
}

/** More digits keep the phase for longer, and have less weight. Returns the roundings of 1 / `frequency`, best first. */
function roundPeriod(spectrum: Spectrum, frequency: number, noisePower: number): RoundedPeriod[] {
  const roundings = Array.from({ length: MAX_DIGIT_COUNT }, (_, index) => {
    const period = Math.max(Number((1 / frequency).toPrecision(index + 1)), 2);
    const logWeight = getLogCycleWeight(String(Math.floor(period)).length, index + 1);
    return { score: spectrum.interpolatePower(1 / period) / noisePower + logWeight, period, logWeight };
  });
  return selectBest(roundings, 2, (entry, better) => entry.period === better.period);
}

function createArc(period: number, start: number, width: number): RuleDescription {
  const end = ((start + width - 1) % ARC_START_COUNT) + 1;
  return cycle(period, (start % ARC_START_COUNT) / ARC_START_COUNT, end / ARC_START_COUNT);
}

function findArc(analyzer: PlaneAnalyzer, { period, logWeight }: RoundedPeriod): Proposal {
  const cells = analyzer.countCyclePhases(1 / period);
  let best = { score: -Infinity, start: 0, width: 0 };
  for (const width of ARC_WIDTHS) {
    for (let start = 0; start < ARC_START_COUNT; start++) {
      const arc = Array.from({ length: width }, (_, index) => cells[(start + index) % ARC_START_COUNT]);
      const ratio = analyzer.computeSplitRatio(
        sumValues(arc.map(({ selected }) => selected)),
        sumValues(arc.map(({ hits }) => hits)),
      );
      // Two halves form a partition, whose evidence is higher than that of either.
      const score = ratio + logWeight + (2 * width === ARC_START_COUNT ? 2 : 0);
      if (score > best.score) best = { score, start, width };
    }
  }
  const { score, start, width } = best;
  const starts = 2 * width === ARC_START_COUNT ? [start % width, (start % width) + width] : [start];
  return { score, logWeight, rules: starts.map((first) => createArc(period, first, width)) };
}

export function findCycles({ analyzer, loadSpectrum, periodProfile }: FinderContext, minScore: number): Proposal[] {
  const { trialCount, frequency } = analyzer;
  const spectrum = loadSpectrum();
  const noisePower = trialCount * frequency * (1 - frequency);
  const proposals: Proposal[] = [];
  const examined: number[] = [];
  for (const peak of spectrum.findPeaks(noisePower, PEAK_COUNT, minScore + PEAK_MARGIN)) {
    // A cycle needs a few repetitions to differ from drift, and a neighbouring bin belongs to the same peak.
    const isDistinct = examined.every((other) => Math.abs(other - peak) * trialCount > 2);
    if (peak * trialCount < 3 || !isDistinct || examined.push(peak) > 3) continue;
    const refined = refineFrequency(spectrum, peak);
    if (isInRaisedBand(spectrum, refined, trialCount, noisePower)) continue;
    const roundings = roundPeriod(spectrum, refined, noisePower);
    const [{ period, score }] = roundings;
    periodProfile.addPoint(period, score);
    if (score < minScore - 2 || (Number.isInteger(period) && period <= MAX_SKIPPED_PERIOD)) continue;
    const arcs = roundings.map((rounding) => findArc(analyzer, rounding));
    proposals.push(...selectBest(arcs, 1).filter((arc) => arc.score > minScore));
  }
  return proposals;
}
