import { deepStrictEqual, ok } from "node:assert";
import { estimate, estimateAsync, type Nature, natures, type Rules, rules, simulate } from "credal";
import type { Benchmark } from "./benchmark.ts";
import { createGeometricDistribution, formatPower } from "./data.ts";
import { MAIN_RULES } from "./estimates.ts";
import { sampleBernoulli } from "./plain/loops.ts";
import { simulateBaseline } from "./plain/natures.ts";

const NATURES: Record<string, (p: number[], q: number[]) => Nature> = {
  iid: (p) => natures.iid(p),
  periodic: natures.periodic,
  uniform: natures.uniform,
  secondBit: natures.secondBit,
  drift: natures.drift,
  markov: (p, q) => natures.markov(p.map((_, previous) => (previous % 2 ? p : q))),
  "markov with lags": (p, q) =>
    p.length === 256
      ? natures.markov(
          p.map((_, earlier) => (earlier % 2 ? p : q)),
          { lags: [31] },
        )
      : natures.markov(
          p.flatMap((_, first) => p.map((_, second) => ((first + second) % 2 ? p : q))),
          { lags: [3, 31] },
        ),
  hiddenMarkov: (p, q) => natures.hiddenMarkov([0.01, 0.98], [p, q]),
  flicker: natures.flicker,
  regimes: (p, q) => natures.regimes([p, q], { meanLength: 100 }),
  adversary: (p, q) => natures.adversary([p, q]),
};

function computeMean(x: Uint8Array): number {
  return x.reduce((sum, outcome) => sum + outcome, 0) / x.length;
}

function createSamplingBenchmark(kind: string, outcomeCount: number, trialCount: number): Benchmark {
  const nature = NATURES[kind](
    createGeometricDistribution(outcomeCount, 0.45),
    createGeometricDistribution(outcomeCount, 1.7),
  );
  const runCandidate = (length = trialCount): Uint8Array => simulate(nature, { trials: length }).slice();
  const runBaseline = (length = trialCount): Uint8Array => simulateBaseline(nature, outcomeCount, length, 1);
  const isSimple = ["iid", "periodic", "uniform", "secondBit", "drift"].includes(kind);
  return {
    name: `drawing ${kind}, against the same generator; ${outcomeCount} outcomes, ${formatPower(trialCount)}`,
    target: trialCount === 1e4 ? 1 : isSimple ? 2 : 3,
    isLong: outcomeCount === 6,
    verifyResults() {
      // Bernoulli trials and regime switches are sampled bit by bit, so only their distribution matches the baseline.
      const isBitSliced = kind === "regimes" || (outcomeCount === 2 && ["iid", "periodic", "uniform"].includes(kind));
      if (isBitSliced)
        ok(Math.abs(computeMean(runCandidate(1e6)) - computeMean(runBaseline(1e6))) < 0.005 * outcomeCount);
      else deepStrictEqual(runCandidate(), runBaseline());
    },
    createCandidate: () => ({ itemCount: trialCount, run: () => runCandidate() }),
    createBaseline: () => ({ itemCount: trialCount, run: () => runBaseline() }),
  };
}

/** 0.3 has a non-terminating binary expansion, which is the slowest case. */
const coin = simulate(natures.iid(0.3), { trials: 1e9 });

/** The ratio is the time of `iid(0.3)` divided by that of `nature`, so a target of 1/2 allows twice the time. */
function createMainJobBenchmark(name: string, nature: Nature, target: number): Benchmark {
  const trialCount = 2 ** 27;
  const runJob = (given: Nature, trials = trialCount) => estimate(simulate(given, { trials }), { rules: MAIN_RULES });
  return {
    name: `the main job on ${name}, against iid(0.3); ${formatPower(trialCount)}`,
    target,
    isLong: true,
    verifyResults: () =>
      deepStrictEqual(
        runJob(nature, 1e6).rules,
        estimate(simulate(nature, { trials: 1e6 }).slice(), { rules: MAIN_RULES }).rules,
      ),
    createCandidate: () => ({ itemCount: trialCount, run: () => runJob(nature) }),
    createBaseline: () => ({ itemCount: trialCount, run: () => runJob(coin.nature) }),
  };
}

function createThreadsBenchmark(name: string, nature: Nature, family: Rules = MAIN_RULES): Benchmark {
  const [shortSource, source] = [1e8, 2 ** 32].map((trials) => simulate(nature, { trials }));
  const runOnThreads = (given = source) => estimateAsync(given, { rules: family, threads: 2 });
  return {
    name: `two threads against one, ${name}; ${formatPower(source.trials)}`,
    target: 1.7,
    isLong: true,
    verifyResults: async () =>
      deepStrictEqual((await runOnThreads(shortSource)).toJSON(), estimate(shortSource, { rules: family }).toJSON()),
    createCandidate: () => ({ itemCount: source.trials, run: () => runOnThreads() }),
    createBaseline: () => ({ itemCount: source.trials, run: () => estimate(source, { rules: family }) }),
  };
}

/** It never coalesces, which is the slowest case. */
const parity = rules.automaton("parity", {
  transitions: [
    [0, 1],
    [1, 0],
  ],
  select: [1],
});

const saturatingCounter = rules.automaton("counter", {
  transitions: [
    [0, 1],
    [0, 2],
    [1, 3],
    [2, 3],
  ],
  select: [2, 3],
});

export const natureBenchmarks: Benchmark[] = [
  {
    name: "drawing and counting iid(0.3), against Math.random; 10^9",
    target: 25,
    isLong: true,
    verifyResults() {
      for (const x of [coin.slice(0, 1e6), sampleBernoulli(new Uint8Array(1e6), 0.3)])
        ok(Math.abs(computeMean(x) - 0.3) < 0.003);
    },
    createCandidate: () => ({ itemCount: coin.trials, run: () => estimate(coin, { rules: "all" }) }),
    createBaseline() {
      const output = new Uint8Array(2 ** 21);
      return { itemCount: output.length, run: () => sampleBernoulli(output, 0.3) };
    },
  },
  createMainJobBenchmark("secondBit", natures.secondBit(0.4, 0.6), 1 / 2),
  createMainJobBenchmark("drift", natures.drift(0.4, 0.6), 1 / 2),
  createMainJobBenchmark("drift with period 1,000", natures.drift(0.4, 0.6, { period: 1000 }), 1 / 4),
  createMainJobBenchmark("regimes", natures.regimes([0.4, 0.6]), 1 / 2),
  createMainJobBenchmark("markov", natures.markov([0.4, 0.6]), 1 / 2),
  createThreadsBenchmark("markov", natures.markov([0.4, 0.6])),
  createThreadsBenchmark("hiddenMarkov", natures.hiddenMarkov([0.01, 0.98], [0.4, 0.6])),
  createThreadsBenchmark("regimes", natures.regimes([0.4, 0.6])),
  createThreadsBenchmark("an automaton that coalesces", coin.nature, [MAIN_RULES, saturatingCounter]),
  createThreadsBenchmark("a parity automaton", coin.nature, [MAIN_RULES, parity]),
  ...Object.keys(NATURES).flatMap((kind) =>
    [2, 6, 256].flatMap((k) => [createSamplingBenchmark(kind, k, 1e4), createSamplingBenchmark(kind, k, 1e6)]),
  ),
];
