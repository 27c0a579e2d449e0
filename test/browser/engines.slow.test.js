// The same jobs run in Node, Chromium and Firefox, on one thread and on workers.
import * as credal from "credal";
import { beforeAll, describe, expect, test } from "vitest";
import { browserSkipReason, launchBrowser, openDirectory } from "./chromium.js";
import { evaluateInFirefox, firefoxSkipReason } from "./firefox.js";

const { natures } = credal;
/** More than the search's longest default sample of 2^22 trials, so that workers count the candidates on the rest. */
const SEARCH_TRIALS = 2 ** 22 + 2 ** 20 + 77;
/** Bit 3 of the outcome is 1 with probability `probability`, and the other seven bits are fair. */
const createByteDistribution = (probability) =>
  Array.from({ length: 256 }, (_, outcome) => (outcome & 8 ? probability : 1 - probability) / 128);

const JOBS = [
  {
    name: "the main job",
    nature: natures.periodic(0.6, 0.4),
    trials: 2e7,
    options: { rules: "periods(64), contexts(10)", trace: 5 },
  },
  {
    name: "a search that finds a period",
    nature: natures.periodic(...Array.from({ length: 997 }, (_, phase) => (phase === 123 ? 0.4 : 0.3))),
    trials: SEARCH_TRIALS,
    discovery: { name: "period(997,123)" },
  },
  {
    name: "a search that finds a cycle",
    nature: natures.drift(0.495, 0.505, { period: 365.25 }),
    trials: SEARCH_TRIALS,
    discovery: { kind: "cycle" },
  },
  {
    name: "a search of 256 outcomes",
    nature: natures.periodic(
      ...Array.from({ length: 101 }, (_, phase) => createByteDistribution(phase === 7 ? 0.55 : 0.5)),
    ),
    trials: 2 ** 21 + 77,
    discovery: { name: "period(101,7)" },
  },
];

/** Runs in a page, so it refers to nothing outside itself. */
async function runJobs(jobs) {
  let workerCount = 0;
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      workerCount++;
    }
  };
  const { estimate, estimateAsync, simulate } = await import("/index.js");
  const runs = [];
  for (const { nature, trials, options } of jobs) {
    const source = simulate(nature, { trials, seed: 7 });
    workerCount = 0;
    const single = estimate(source, options);
    const threaded = await estimateAsync(source, { ...options, threads: 2 });
    runs.push({
      single: JSON.stringify(single),
      threaded: JSON.stringify(threaded),
      text: String(single),
      workerCount,
    });
  }
  return runs;
}

async function evaluateInChromium(directory, pageFunction, argument) {
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await openDirectory(page, directory);
  return await page.evaluate(pageFunction, argument);
}

function* listDifferences(actual, expected, path = "result") {
  if (typeof expected === "object" && expected && actual) {
    for (const key of Object.keys({ ...actual, ...expected }))
      yield* listDifferences(actual[key], expected[key], `${path}.${key}`);
  } else if (actual !== expected) yield `${path}: expected ${expected}, got ${actual}`;
}

let nodeResults;
beforeAll(() => {
  nodeResults = JOBS.map(({ nature, trials, options }) =>
    credal.estimate(credal.simulate(nature, { trials, seed: 7 }), options),
  );
});

test("each search has its discovery in Node", () => {
  expect(nodeResults.map(({ discoveries }) => discoveries)).toMatchObject(
    JOBS.map(({ discovery }) => (discovery ? [discovery] : [])),
  );
});

describe.for([
  { browser: "Chromium", evaluate: evaluateInChromium, skipReason: browserSkipReason },
  { browser: "Firefox", evaluate: evaluateInFirefox, skipReason: firefoxSkipReason },
])("in $browser", ({ evaluate, skipReason }) => {
  let runs;
  beforeAll(async () => {
    if (!skipReason) runs = await evaluate("dist", runJobs, JOBS);
  });

  test.skipIf(skipReason).each(JOBS)("$name gives Node's result, on one thread and on workers", (job) => {
    const index = JOBS.indexOf(job);
    const { single, threaded, text, workerCount } = runs[index];
    expect(workerCount).toBeGreaterThan(0);
    expect(threaded).toBe(single);
    expect(text).toBe(String(nodeResults[index]));
    expect([...listDifferences(JSON.parse(single), JSON.parse(JSON.stringify(nodeResults[index])))]).toEqual([]);
  });
});
