// Each other kind of rule. An estimate always has the window on the whole sequence, so the baseline finds that too.
import { deepStrictEqual } from "node:assert";
import { estimate, packedBits, type Rules, rules } from "credal";
import type { Benchmark } from "./benchmark.ts";
import { createSimulation, formatPower, OUTCOME_COUNTS } from "./data.ts";
import { flattenCounts } from "./estimates.ts";
import * as plainEvents from "./plain/event-rules.ts";
import * as plain from "./plain/families.ts";

/** The rules, and the baseline loop that counts them. */
type FamilyFactory = (outcomeCount: number, trialCount: number) => [Rules, (x: Uint8Array) => Int32Array];

function createAutomataFamily(automatonCount: number): FamilyFactory {
  return (k) => {
    const automata = Array.from({ length: automatonCount }, (_, rule) => {
      const stateCount = 2 + (rule % 15);
      const nextStates = [...createSimulation("fair", stateCount, stateCount * k, rule).slice()];
      return {
        transitions: Array.from({ length: stateCount }, (_, state) => nextStates.slice(state * k, (state + 1) * k)),
        select: [1],
      };
    });
    return [
      automata.map((automaton, rule) => rules.automaton(`a${rule}`, automaton)),
      (x) => plain.countAutomata(x, k, automata),
    ];
  };
}

const FAMILIES: Record<string, FamilyFactory> = {
  all: () => ["all", () => new Int32Array()],
  "lags(10)": (k) => ["lags(10)", (x) => plain.countLags(x, k, 10)],
  "runs(10)": (k) => ["runs(10)", (x) => plain.countRuns(x, k, 10)],
  "blocks(1000)": (k) => ["blocks(1000)", (x) => plain.countBlocks(x, k, 1000)],
  secondBit: (k) => ["secondBit", (x) => plain.countSecondBit(x, k)],
  "periods(8) & contexts(1)": (k) => ["periods(8) & contexts(1)", (x) => plain.countPhasesAfter(x, k, 8)],
  "phases(97)": (k) => ["phases(97)", (x) => plainEvents.countPhases(x, k, 97)],
  cycle: (k) => ["cycle(365.24,0,0.25)", (x) => plainEvents.countCycle(x, k, 36524, 100, 9131)],
  parity: (k) => ["parity([3,31],bit(0))=1", (x) => plainEvents.countParity(x, k, 3, 31)],
  recent: (k) => ["recent(24,bit(0))>12", (x) => plainEvents.countRecent(x, k, 24, 12)],
  frequency: (k) => ["frequency(bit(0))<1/2", (x) => plainEvents.countFrequency(x, k)],
  "contexts(6,bit(0))": (k) => ["contexts(6,bit(0))", (x) => plainEvents.countEventContexts(x, k, 6)],
  "10 masks": (k, trialCount) => {
    const masks = Array.from({ length: 10 }, (_, seed) => createSimulation("fair", 2, trialCount, seed).slice());
    return [masks.map((mask, rule) => rules.mask(`m${rule}`, mask)), (x) => plain.countMasks(x, k, masks)];
  },
  "10 automata": createAutomataFamily(10),
};

function createBenchmark(
  name: string,
  createFamily: FamilyFactory,
  outcomeCount: number,
  trialCount: number,
  target: number,
): Benchmark {
  const createRunners = (): {
    runCandidate(): ReturnType<typeof estimate>;
    runBaseline(): [plain.PlainWindows, Int32Array];
  } => {
    const x = createSimulation("fair", outcomeCount, trialCount, 99).slice();
    const [ruleList, countBaseline] = createFamily(outcomeCount, trialCount);
    return {
      runCandidate: () => estimate(x, { outcomes: outcomeCount, rules: ruleList }),
      runBaseline: () => [plain.computeStridedWindows(x, outcomeCount), countBaseline(x)],
    };
  };
  return {
    name: `${name}; ${outcomeCount} outcomes, fair, array, ${formatPower(trialCount)}`,
    target,
    isLong: outcomeCount > 2 && outcomeCount < 256,
    verifyResults() {
      const { runCandidate, runBaseline } = createRunners();
      const [result, [{ lower, upper }, counts]] = [runCandidate(), runBaseline()];
      deepStrictEqual(flattenCounts(result.rules.slice(1)), counts);
      deepStrictEqual(result.probability(1).walleyFine, { lower: lower[1], upper: upper[1] });
    },
    createCandidate: () => ({ itemCount: trialCount, run: createRunners().runCandidate }),
    createBaseline: () => ({ itemCount: trialCount, run: createRunners().runBaseline }),
  };
}

function createPackedMasksBenchmark(trialCount: number): Benchmark {
  const createRunners = (): { runCandidate(): ReturnType<typeof estimate>; runBaseline(): Int32Array } => {
    const [coin, ...masks] = Array.from({ length: 1001 }, (_, seed) =>
      createSimulation("fair", 256, trialCount / 8, seed).slice(),
    );
    const ruleList = masks.map((mask, rule) => rules.mask(`m${rule}`, packedBits(mask)));
    const [ones, ...words] = [coin, ...masks].map((bytes) => new Int32Array(bytes.buffer));
    return {
      runCandidate: () => estimate(packedBits(coin), { rules: ruleList }),
      runBaseline: () => plain.countPackedMasks(ones, words),
    };
  };
  return {
    name: `1,000 packed masks, against bit-packed TypeScript; ${formatPower(trialCount)}`,
    target: 3,
    verifyResults() {
      const { runCandidate, runBaseline } = createRunners();
      deepStrictEqual(flattenCounts(runCandidate().rules.slice(1)), runBaseline());
    },
    createCandidate: () => ({ itemCount: trialCount, run: createRunners().runCandidate }),
    createBaseline: () => ({ itemCount: trialCount, run: createRunners().runBaseline }),
  };
}

export const ruleBenchmarks: Benchmark[] = [
  createPackedMasksBenchmark(2 ** 20),
  { ...createBenchmark("1,000 automata", createAutomataFamily(1000), 2, 1e6, 3), isLong: true },
  ...Object.entries(FAMILIES).flatMap(([name, createFamily]) =>
    OUTCOME_COUNTS.flatMap((outcomeCount) => [
      createBenchmark(name, createFamily, outcomeCount, 1e4, 1),
      createBenchmark(name, createFamily, outcomeCount, 1e6, 2),
    ]),
  ),
];
