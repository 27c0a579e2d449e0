// Runs the examples of the API reference. They omit their imports, and many use variables such as `result` or `network`.
import * as fs from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import * as credal from "credal";
import * as io from "credal/io";
import * as networks from "credal/networks";
import * as plot from "credal/plot";
import { beforeAll, expect, test } from "vitest";
import { readEntryPoints } from "../../scripts/api.ts";
import { temporaryDirectory } from "../support/command.js";
import { writeSampleInputs } from "./doc-inputs.js";
import { instrumentSample } from "./doc-samples.js";

const { CredalSet, HierarchicalModel, calibrate, estimate, natures, simulate, study } = credal;
const AsyncFunction = (async () => {}).constructor;

const examples = readEntryPoints().flatMap(({ entries }) =>
  entries.flatMap(({ name, examples }) => examples.map((code) => ({ name, code }))),
);

const coin = simulate(natures.periodic(0.6, 0.4), { trials: 1e4 });
const set = CredalSet.fromIntervals([0.1, 0.1, 0.1], [0.8, 0.8, 0.8]);
const rows = Array.from({ length: 28 }, (_, row) => ({
  date: `2024-02-${row + 1}`,
  rain: row % 3,
  won: row % 2,
  chance: 0.5,
}));
const records = Array.from({ length: 40 }, (_, row) => {
  const [rain, wet, tax, trade] = [0, 1, 2, 3].map((bit) => "yn"[(row >> bit) & 1]);
  return {
    rain,
    wet,
    tax,
    trade,
    lawn: row % 3 ? "wet" : "dry",
    party: row % 5 ? "left" : "right",
    name: "ab"[row % 2],
  };
});
const lawnNetwork = networks.learn(records, { arcs: "rain -> lawn, rain -> wet" });

const LIBRARY = { ...credal, ...io, ...networks, ...plot };

const SHARED_VARIABLES = {
  ...LIBRARY,
  readSync: fs.readSync,
  createReadStream: fs.createReadStream,
  console: { log() {}, table() {} },
  coin,
  trials: coin,
  tosses: coin,
  set,
  first: set,
  second: set,
  rows,
  games: rows,
  records,
  acts: { safe: [1, 1, 1], risky: [0, 1, 3] },
  calibration: calibrate(coin, { set: "uniform" }),
  error: new Error("not a CredalError"),
  input: { files: [new File(["0110"], "tosses.txt")] },
  model: HierarchicalModel.from(set),
  text: JSON.stringify(lawnNetwork),
};

/** The alternatives for the variables whose meaning depends on the example. */
const SCOPES = [
  { result: estimate(coin, { trace: 5 }), network: lawnNetwork },
  {
    result: estimate(["rain", "snow", "sun", "rain"]),
    records: records.map(({ party, tax, trade }) => ({ party, tax, trade })),
    network: networks.learn(records, { arcs: "party -> tax" }),
  },
  {
    result: await study({
      natures: [natures.iid(0.5), natures.iid(0.3)],
      rules: ["periods(2)"],
      trials: [100, 1000],
      replications: 5,
    }),
  },
];

beforeAll(() => {
  const projectDirectory = process.cwd();
  writeSampleInputs(temporaryDirectory);
  process.chdir(temporaryDirectory);
  const file = fs.openSync("noise.bin");
  Object.assign(SHARED_VARIABLES, { file, size: fs.fstatSync(file).size });
  return () => {
    fs.closeSync(file);
    process.chdir(projectDirectory);
  };
});

/** Whether `code` reads a variable whose value only this test defines. Its comments then cannot be checked. */
function usesFixture(code) {
  const names = Object.keys({ ...SHARED_VARIABLES, ...SCOPES[0] }).filter((name) => !(name in LIBRARY));
  return names.some(
    (name) =>
      new RegExp(`(?<![.\\w])${name}\\b(?!:)`).test(code.replace(/\/\/.*/g, "")) && !code.includes(`const ${name}`),
  );
}

test.each(examples)("the example of $name runs, and returns the values in its comments", async ({ code }) => {
  const script = stripTypeScriptTypes(code.replace(/(?<=trials: )1e(9|1\d)\b/g, "1e7"));
  const body = `{${usesFixture(code) || /trials: 1e(9|1\d)\b/.test(code) ? script : instrumentSample(script)}\n}`;
  const messages = [];
  for (const scope of SCOPES) {
    const variables = { ...SHARED_VARIABLES, ...scope };
    try {
      await new AsyncFunction(...Object.keys(variables), body)(...Object.values(variables));
      break;
    } catch (error) {
      messages.push(error.message);
    }
  }
  expect(messages.length, [code, ...messages].join("\n")).toBeLessThan(SCOPES.length);
});
