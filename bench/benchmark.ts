import { Bench } from "tinybench";

export interface Runner {
  /** The trials, rows or queries in one run. The baseline may do fewer, since ratios compare time per item. */
  itemCount: number;
  run(): unknown;
}

/** The time per item that a runner in another process or a browser measured itself. */
export interface Measurement {
  nanoseconds: number;
}

type RunnerFactory = () => Runner | Measurement | Promise<Runner | Measurement>;

/** One workload. Each of its functions builds its own data, and runs in a thread of its own. */
export interface Benchmark {
  name: string;
  /** The target for baseline time divided by candidate time. */
  target?: number;
  /** Whether `--quick` excludes the benchmark. */
  isLong?: boolean;
  /** Why it cannot run here, if it cannot. */
  getSkipReason?(): string | undefined;
  /** Throws unless the candidate and the baseline give the same result. */
  verifyResults(): void | Promise<void>;
  createCandidate: RunnerFactory;
  createBaseline: RunnerFactory;
}

/** The median nanoseconds per item over the runs that fit in `durationMs`, with at least one run. */
async function measureMedian({ itemCount, run }: Runner, durationMs: number): Promise<number> {
  const bench = new Bench({ iterations: 1, time: durationMs, warmup: false, throws: true });
  // Without `async`, tinybench makes an extra run to detect whether a function is asynchronous.
  const [{ result }] = await bench.add("run", run, { async: true }).run();
  if (result.state !== "completed") throw new Error(`the benchmark ended as ${result.state}`);
  return (result.latency.p50 * 1e6) / itemCount;
}

/** A self-timed measurement that takes less than this is repeated in each round, so that both sides see the same load. */
const MAX_REPEAT_DURATION_MS = 10_000;

/** Calls `createRunner`, and returns a function that measures one round in nanoseconds per item. */
export async function createRoundTimer(
  createRunner: RunnerFactory,
  durationMs: number,
): Promise<() => Promise<number>> {
  const startTime = performance.now();
  const runner = await createRunner();
  if (!("nanoseconds" in runner)) return () => measureMedian(runner, durationMs);
  const isRepeated = performance.now() - startTime < MAX_REPEAT_DURATION_MS;
  return async () => (isRepeated ? ((await createRunner()) as Measurement) : runner).nanoseconds;
}
