// npm run bench [-- --quick WORD...] times the workloads whose names hold every word, and sorts them by ratio.
// A word may list alternatives, as in "search|CSV". With --list, it prints their names instead.
import { once } from "node:events";
import { enableCompileCache, flushCompileCache } from "node:module";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import { type Benchmark, createRoundTimer } from "./benchmark.ts";

interface WorkerRequest {
  suite: Suite;
  name: string;
  method: "verifyResults" | "createCandidate" | "createBaseline";
  mode: keyof typeof TIMING_MODES;
}

/** A worker loads just one suite, since a browser driver or a solver takes longer to load than a quick benchmark to run. */
const SUITES = {
  estimates: async () => (await import("./estimates.ts")).estimateBenchmarks,
  search: async () => (await import("./search.ts")).searchBenchmarks,
  windows: async () => (await import("./windows.ts")).windowBenchmarks,
  rules: async () => (await import("./rules.ts")).ruleBenchmarks,
  conjunctions: async () => (await import("./conjunctions.ts")).conjunctionBenchmarks,
  natures: async () => (await import("./natures.ts")).natureBenchmarks,
  export: async () => (await import("./export.ts")).exportBenchmarks,
  streams: async () => (await import("./streams.ts")).streamBenchmarks,
  growth: async () => (await import("./growth.ts")).growthBenchmarks,
  programs: async () => (await import("./programs.ts")).programBenchmarks,
  browser: async () => (await import("./browser.ts")).browserBenchmarks,
  sets: async () => (await import("./sets.ts")).setBenchmarks,
  tables: async () => (await import("./tables.ts")).tableBenchmarks,
  networks: async () => (await import("./networks.ts")).networkBenchmarks,
  studies: async () => (await import("./studies.ts")).studyBenchmarks,
} satisfies Record<string, () => Promise<Benchmark[]>>;

type Suite = keyof typeof SUITES;

const QUICK_SUITES: Suite[] = [
  "estimates",
  "search",
  "windows",
  "rules",
  "conjunctions",
  "natures",
  "growth",
  "programs",
];

const TIMING_MODES = { quick: { roundCount: 2, durationMs: 20 }, full: { roundCount: 6, durationMs: 100 } };

/** The workers that the quick form keeps between workloads, by method. */
const sharedWorkers = new Map<string, Worker>();

/**
 * Each method gets a fresh engine: once WebAssembly memory has grown, V8 slows every typed array, the baseline's too.
 * The quick form has no time to warm one up, so there only the baseline gets one.
 */
async function prepareWorker(request: WorkerRequest): Promise<Worker> {
  const createWorker = (): Worker => new Worker(new URL(import.meta.url));
  const isShared = request.mode === "quick" && request.method !== "createBaseline";
  const worker = isShared ? sharedWorkers.getOrInsertComputed(request.method, createWorker) : createWorker();
  worker.postMessage(request);
  await once(worker, "message");
  return worker;
}

async function releaseWorker(worker: Worker): Promise<void> {
  if (!sharedWorkers.values().some((shared) => shared === worker)) await worker.terminate();
}

/** Candidate and baseline alternate and each keeps its fastest round, so that transient load biases neither. */
async function measureBenchmark(benchmark: Omit<WorkerRequest, "method">): Promise<number[]> {
  const verification = prepareWorker({ ...benchmark, method: "verifyResults" }).then(releaseWorker);
  // A long workload may share an input file with its check, or measure itself while it is prepared.
  if (benchmark.mode === "full") await verification;
  const baseline = await prepareWorker({ ...benchmark, method: "createBaseline" });
  const workers = [await prepareWorker({ ...benchmark, method: "createCandidate" }), baseline];
  await verification;
  const bestTimes = [Infinity, Infinity];
  for (let round = 0; round < TIMING_MODES[benchmark.mode].roundCount; round++) {
    for (const [index, worker] of workers.entries()) {
      worker.postMessage("time");
      bestTimes[index] = Math.min(bestTimes[index], ...(await once(worker, "message")));
    }
  }
  await Promise.all(workers.map(releaseWorker));
  return bestTimes;
}

function formatColumn(value: number | undefined): string {
  return (value === undefined ? "" : String(Number(value.toPrecision(3)))).padStart(11);
}

async function main(): Promise<void> {
  const { values, positionals: words } = parseArgs({
    options: { quick: { type: "boolean" }, list: { type: "boolean" } },
    allowPositionals: true,
  });
  const isQuick = values.quick ?? false;
  const rows: { ratio: number; line: string }[] = [];
  const benchmarks: (Benchmark & { suite: Suite })[] = [];
  for (const suite of isQuick ? QUICK_SUITES : (Object.keys(SUITES) as Suite[])) {
    benchmarks.push(...(await SUITES[suite]()).map((benchmark) => ({ ...benchmark, suite })));
  }
  const selected = benchmarks.filter(
    ({ name, isLong }) =>
      !(isQuick && isLong) && words.every((word) => word.split("|").some((text) => name.includes(text))),
  );
  if (values.list) return console.log(selected.map(({ name }) => name).join("\n"));
  for (const { suite, name, target, getSkipReason } of selected) {
    const reason = getSkipReason?.();
    console.error(reason ? `skipped ${name}: ${reason}` : name);
    if (reason) continue;
    const [candidate, baseline] = await measureBenchmark({ suite, name, mode: isQuick ? "quick" : "full" });
    const ratio = baseline / candidate;
    rows.push({
      ratio,
      line: `${[candidate, baseline, ratio, target].map(formatColumn).join("")} ${ratio < (target ?? 0) ? "miss" : "    "}  ${name}`,
    });
  }
  for (const worker of sharedWorkers.values()) await worker.terminate();
  console.log(`${cpus()[0].model}, Node ${process.versions.node}. Times are nanoseconds an item.`);
  console.log("     credal   baseline      ratio     target       workload");
  for (const { line } of rows.sort((a, b) => a.ratio - b.ratio)) console.log(line);
}

function serveRequests(port: MessagePort): void {
  // Hundreds of workers load the same modules.
  enableCompileCache();
  let timeRound: () => Promise<number>;
  port.on("message", async (request: WorkerRequest | "time") => {
    if (request === "time") return port.postMessage(await timeRound());
    const { suite, name, method, mode } = request;
    const benchmark = (await SUITES[suite]()).find((entry) => entry.name === name) as Benchmark;
    if (method === "verifyResults") await benchmark.verifyResults();
    else timeRound = await createRoundTimer(benchmark[method], TIMING_MODES[mode].durationMs);
    flushCompileCache();
    port.postMessage("ready");
  });
}

if (parentPort) serveRequests(parentPort);
else await main();
