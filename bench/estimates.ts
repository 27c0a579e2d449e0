// The main job: `periods(64)` with contexts, through each interface, on data of each shape and length.
import { deepStrictEqual } from "node:assert";
import { type Estimate, type EstimateOptions, Estimator, estimate, estimateAsync, type Simulation } from "credal";
import type { Benchmark, Runner } from "./benchmark.ts";
import { createSimulation, formatPower, NATURES_BY_SHAPE, OUTCOME_COUNTS, type Shape } from "./data.ts";
import { computeStridedWindows } from "./plain/families.ts";
import { computeRuleWindows, countRules, type PlainCounts } from "./plain/loops.ts";

/** The baseline's longest prefix. It fits in the cache, which favors the baseline. */
const MAX_BASELINE_TRIALS = 2 ** 21;
const CHUNK_SIZE = 100;

export const MAIN_RULES = "periods(64), contexts(10)";

export function getContextDepth(outcomeCount: number): number {
  return outcomeCount === 2 ? 10 : outcomeCount <= 6 ? 4 : 1;
}

export function flattenCounts(rules: Estimate["rules"]): Int32Array {
  return Int32Array.from(rules.flatMap((rule) => rule.counts));
}

function assertSameCounts({ rules }: Estimate, { counts, lower, upper }: PlainCounts): void {
  deepStrictEqual(flattenCounts(rules), counts);
  if (!lower || !upper) return;
  const windows = rules.map(({ selected }, rule) => (selected ? { lower: lower[rule], upper: upper[rule] } : null));
  deepStrictEqual(
    rules.map((rule) => rule.windows?.[1]),
    windows,
  );
}

/** Each entry takes a simulation and returns the function to measure. */
const INTERFACES = {
  array: (source: Simulation, options: EstimateOptions) => {
    const x = source.slice();
    return () => estimate(x, options);
  },
  simulated: (source: Simulation, options: EstimateOptions) => () => estimate(source, options),
  stream: (source: Simulation, { rules }: EstimateOptions) => {
    const x = source.slice();
    return () => {
      const estimator = new Estimator({ outcomes: source.outcomes, rules });
      for (let t = 0; t < x.length; t += CHUNK_SIZE) estimator.push(x.subarray(t, t + CHUNK_SIZE));
      return estimator.result();
    };
  },
};

interface Workload {
  outcomes: number;
  trials: number;
  shape?: Shape;
  inputKind?: keyof typeof INTERFACES;
  windows?: "rules";
  target?: number;
}

export function createCountingBaseline(outcomeCount: number, trialCount: number, shape: Shape = "fair"): Runner {
  const x = createSimulation(shape, outcomeCount, Math.min(trialCount, MAX_BASELINE_TRIALS)).slice();
  return { itemCount: x.length, run: () => countRules(x, outcomeCount, 64, getContextDepth(outcomeCount)) };
}

export function createBenchmark({
  outcomes: outcomeCount,
  trials: trialCount,
  shape = "fair",
  inputKind = "array",
  windows,
  target,
}: Workload): Benchmark {
  const depth = getContextDepth(outcomeCount);
  // A short or skewed sample may lack an outcome.
  const declaredOutcomes = shape === "fair" && trialCount > 1e4 ? undefined : outcomeCount;
  const options = { rules: `periods(64), contexts(${depth})`, windows, outcomes: declaredOutcomes };
  const prefix = createSimulation(shape, outcomeCount, Math.min(trialCount, MAX_BASELINE_TRIALS));
  const createBaseline = (): Runner => {
    if (!windows) return createCountingBaseline(outcomeCount, trialCount, shape);
    const x = prefix.slice();
    return { itemCount: x.length, run: () => computeRuleWindows(x, 64, depth) };
  };
  return {
    name: `${options.rules}${windows ? ", windows on every rule" : ""}; ${outcomeCount} outcomes, ${shape}, ${inputKind}, ${formatPower(trialCount)}`,
    target: target ?? (trialCount > 1e4 ? 2 : 1),
    isLong: trialCount > 1e6 || (shape !== "fair" && outcomeCount === 6),
    verifyResults: () =>
      assertSameCounts(INTERFACES[inputKind](prefix, options)(), createBaseline().run() as PlainCounts),
    createCandidate: () => ({
      itemCount: trialCount,
      run: INTERFACES[inputKind](createSimulation(shape, outcomeCount, trialCount), options),
    }),
    createBaseline,
  };
}

function createWindowsBenchmark(outcomeCount: number, trialCount: number): Benchmark {
  const options = { rules: "periods(16)", windows: "rules", outcomes: outcomeCount } as const;
  const computeBaselineWindows = (x: Uint8Array): ReturnType<typeof computeStridedWindows>[] =>
    Array.from({ length: 16 }, (_, modulusIndex) =>
      Array.from({ length: modulusIndex + 1 }, (_, phase) =>
        computeStridedWindows(x, outcomeCount, phase, modulusIndex + 1),
      ),
    ).flat();
  const createRunnerFactory = (run: (x: Uint8Array) => unknown) => (): Runner => {
    const x = createSimulation("fair", outcomeCount, trialCount).slice();
    return { itemCount: trialCount, run: () => run(x) };
  };
  return {
    name: `periods(16), windows on every rule; ${outcomeCount} outcomes, fair, array, ${formatPower(trialCount)}`,
    target: trialCount > 1e4 ? 2 : 1,
    verifyResults() {
      const x = createSimulation("fair", outcomeCount, trialCount).slice();
      const expected = computeBaselineWindows(x).map(({ lower, upper }) => ({ lower: lower[1], upper: upper[1] }));
      deepStrictEqual(
        estimate(x, options).rules.map((rule) => rule.windows?.[1]),
        expected,
      );
    },
    createCandidate: createRunnerFactory((x) => estimate(x, options)),
    createBaseline: createRunnerFactory(computeBaselineWindows),
  };
}

function createThreadsBenchmark(trialCount: number, windows?: "rules"): Benchmark {
  const source = createSimulation("fair", 2, trialCount);
  const options = { rules: MAIN_RULES, windows };
  return {
    name: `two threads against one${windows ? ", windows on every rule" : ""}; simulated, ${formatPower(trialCount)}`,
    target: 1.8,
    isLong: true,
    async verifyResults() {
      const shortSource = createSimulation("fair", 2, 1e8);
      deepStrictEqual(
        (await estimateAsync(shortSource, { ...options, threads: 2 })).toJSON(),
        estimate(shortSource, options).toJSON(),
      );
    },
    createCandidate: () => ({ itemCount: trialCount, run: () => estimateAsync(source, { ...options, threads: 2 }) }),
    createBaseline: () => ({ itemCount: trialCount, run: () => estimate(source, options) }),
  };
}

const otherShapes = (Object.keys(NATURES_BY_SHAPE) as Shape[]).slice(1);

const workloads: Workload[] = [
  { outcomes: 2, trials: 2 ** 28, target: 450 },
  { outcomes: 2, trials: 1e9, inputKind: "simulated", windows: "rules", shape: "drifting", target: 10 },
  ...OUTCOME_COUNTS.slice(1).map((outcomeCount) => ({
    outcomes: outcomeCount,
    trials: 2 ** 25,
    target: outcomeCount <= 6 ? 45 : 5,
  })),
  ...[2, 6].map((outcomeCount): Workload => ({ outcomes: outcomeCount, trials: 1e9, inputKind: "simulated" })),
  ...[1e4, 1e6].flatMap((trialCount): Workload[] => [
    ...OUTCOME_COUNTS.map((outcomeCount) => ({ outcomes: outcomeCount, trials: trialCount })),
    ...[2, 6, 256].flatMap((outcomeCount): Workload[] => [
      { outcomes: outcomeCount, trials: trialCount, inputKind: "stream" },
      { outcomes: outcomeCount, trials: trialCount, inputKind: "simulated" },
    ]),
  ]),
  ...otherShapes.flatMap((shape): Workload[] => [
    ...[2, 6, 256].map((outcomeCount) => ({ outcomes: outcomeCount, trials: 1e6, shape })),
    { outcomes: 2, trials: 1e6, shape, windows: "rules" },
  ]),
];

export const estimateBenchmarks: Benchmark[] = [
  ...workloads.map(createBenchmark),
  ...[6, 256].flatMap((outcomeCount) =>
    [1e4, 1e6].map((trialCount) => createWindowsBenchmark(outcomeCount, trialCount)),
  ),
  createThreadsBenchmark(1e10),
  createThreadsBenchmark(2 ** 35),
  createThreadsBenchmark(1e10, "rules"),
];
