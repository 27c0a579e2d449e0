import { expect, test } from "vitest";
import { natures, simulate } from "../../src/index.ts";
import { runWithArena } from "../../src/wasm/arena-pool.ts";
import { MAX_PAIRED_LAG, PlaneAnalyzer } from "../../src/wasm/plane-analyzer.ts";

function countDiffering(x, end, minLag, maxLag, outcome) {
  let count = 0;
  for (let t = MAX_PAIRED_LAG; t < end; t++) count += Number(x[t] === outcome && x[t - minLag] !== x[t - maxLag]);
  return count;
}

test.for([
  [0.45, 7000],
  [0.02, 1000],
  [0.9, 200],
])("every pair of lags has the plain count of the rarer outcome, at frequency %d", ([frequency, trials]) => {
  const x = simulate(natures.iid(frequency), { trials, seed: 3 }).slice();
  const rareOutcome = Number(frequency < 0.5);
  const actual = [];
  const expected = [];
  runWithArena((arena) => {
    const analyzer = new PlaneAnalyzer(arena, x, 4);
    analyzer.loadEvent(Uint8Array.of(0, 1));
    analyzer.countLagPairs(
      () => -1,
      (minLag, maxLag, selected, hits, trialCount) => {
        actual.push(rareOutcome === 1 ? hits : selected - hits);
        expected.push(countDiffering(x, MAX_PAIRED_LAG + trialCount, minLag, maxLag, rareOutcome));
      },
    );
  });
  expect(actual).toHaveLength((MAX_PAIRED_LAG * (MAX_PAIRED_LAG - 1)) / 2);
  expect(actual).toEqual(expected);
});

function getExtremeHits(x, modulus) {
  const hits = new Array(modulus).fill(0);
  for (let t = 0; t < x.length; t++) hits[t % modulus] += x[t];
  return [Math.min(...hits), Math.max(...hits)];
}

test.for([
  [2, 40],
  [9, 200],
  [47, 1000],
  [625, 10_001],
])("every modulus up to %d has the plain counts of its extreme phases", ([maxModulus, trials]) => {
  const x = simulate(natures.iid(0.4), { trials, seed: 5 }).slice();
  const actual = [];
  runWithArena((arena) => {
    const analyzer = new PlaneAnalyzer(arena, x, 4);
    analyzer.loadEvent(Uint8Array.of(0, 1));
    analyzer.summarizePeriods(maxModulus, (_, { extremes }) => actual.push(extremes.map(({ hits }) => hits)));
  });
  expect(actual).toEqual(Array.from({ length: maxModulus - 1 }, (_, index) => getExtremeHits(x, index + 2)));
});
