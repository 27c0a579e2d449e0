import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate, natures, simulate } from "../../src/index.ts";
import { formatJson, rulesCsv } from "../../src/io.ts";
import { readSamples } from "../package/doc-samples.js";
import {
  getCommandOutput,
  startCredal,
  startProcess,
  temporaryDirectory,
  waitUntil,
  writeTemporaryFile,
} from "../support/command.js";

const PYTHON = process.env.PYAGRUM_PYTHON ?? "python3";
const hasNumpy = spawnSync(PYTHON, ["-c", "import numpy"]).status === 0;
const hasPandas = spawnSync(PYTHON, ["-c", "import pandas"]).status === 0;
const hasJsonlite = spawnSync("Rscript", ["-e", "library(jsonlite)"]).status === 0;
const NATURE = "markov([0.2, 0.7])";
const RULES = "periods(3), contexts(2)";
const simulation = simulate(natures.markov([0.2, 0.7]), { trials: 8000 });
const EXPORT = ["simulate", NATURE, "--trials", "8000", "--out"];

const createPath = (name) => join(mkdtempSync(join(temporaryDirectory, "export-")), name);
const listSiblings = (path) => readdirSync(join(path, ".."));

test.each([
  ["trials.bin", [], ["--format", "bytes"]],
  ["trials.bin", ["--format", "bits"], ["--format", "bits"]],
  ["trials.TXT", [], []],
  ["trials.npy", [], []],
])("credal estimate finds the simulation's counts in %s %j", async (name, exportFlags, inputFlags) => {
  const path = createPath(name);
  expect(await getCommandOutput([...EXPORT, path, ...exportFlags])).toBe("");
  const json = await getCommandOutput(["estimate", path, ...inputFlags, "--rules", RULES, "--json"]);
  expect(JSON.parse(json).rules).toEqual(estimate(simulation, { rules: RULES }).rules);
});

test.skipIf(!hasNumpy && !process.env.PYAGRUM_PYTHON).each([
  ["npy", "numpy.load(path)"],
  ["bytes", "numpy.fromfile(path, numpy.uint8)"],
  ["bits", "numpy.unpackbits(numpy.fromfile(path, numpy.uint8))"],
  ["text", "numpy.loadtxt(path, numpy.uint8)"],
])("NumPy reads the trials from %s", async (format, expression) => {
  const path = createPath("trials");
  await getCommandOutput([...EXPORT, path, "--format", format]);
  const script = `import sys, numpy; path = sys.argv[1]; print(${expression}.tolist())`;
  expect(JSON.parse(execFileSync(PYTHON, ["-c", script, path]))).toEqual([...simulation.slice()]);
});

test.for([
  { language: "python", interpreter: PYTHON, isInstalled: hasPandas },
  { language: "r", interpreter: "Rscript", isInstalled: hasJsonlite },
])("the manual's $language reads what its commands write", async ({ language, interpreter, isInstalled }, { skip }) => {
  skip(!isInstalled && !process.env.CI, `${interpreter} or one of its packages is absent`);
  const [[commands], [program]] = ["sh", language].map((name) => readSamples("docs/export.md", [name]));
  const script = `set -e; cli=$PWD/dist/cli.js; credal() { "$0" "$cli" "$@"; }; cd "$1"; shift\n${commands.code}"$@"`;
  const programPath = writeTemporaryFile(`sample.${language}`, program.code);
  const args = ["-c", script, process.execPath, createPath(""), interpreter, programPath];
  expect(await startProcess("bash", args).ended).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("- writes text to standard output, and stops when the reader closes the pipe", async () => {
  expect(await getCommandOutput([...EXPORT, "-"])).toBe(`${simulation.slice().join("\n")}\n`);
  const script = `set -o pipefail; "$0" dist/cli.js simulate "iid(1)" --trials 1e14 --out - | head -n 2`;
  const ended = await startProcess("bash", ["-c", script, process.execPath]).ended;
  expect(ended).toEqual({ status: 0, stdout: "1\n1\n", stderr: "" });
});

test("a flag of the estimate gives both the file and the result", async () => {
  const path = createPath("trials.bin");
  const json = await getCommandOutput([...EXPORT, path, "--rules", RULES, "--json"]);
  expect(JSON.parse(json).rules).toEqual(estimate(readFileSync(path), { rules: RULES }).rules);
});

test.each([
  ["trials.npy", "drift(0.1, 0.9)"],
  ["trials.txt", `iid([${new Array(20).fill(0.05)}])`],
])("%s is replaced by the same simulation at any length, and by no other", async (name, nature) => {
  const path = createPath(name);
  const runExport = (...flags) => startCredal(["simulate", nature, "--out", path, ...flags]).ended;
  for (const trials of ["800", "800", "1600", "400"]) expect((await runExport("--trials", trials)).stderr).toBe("");
  const contents = readFileSync(path);
  expect(await runExport("--trials", "400", "--seed", "2")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("it exists and is not an export of the same nature, seed"),
  });
  expect(readFileSync(path)).toEqual(contents);
});

test("a file that differs from the export only in its last byte is kept", async () => {
  const path = createPath("trials.bin");
  const contents = simulate(simulation.nature, { trials: 3e6 }).slice();
  contents[contents.length - 1] ^= 1;
  writeFileSync(path, contents);
  expect((await startCredal([...EXPORT, path]).ended).status).toBe(2);
  expect(readFileSync(path).equals(contents)).toBe(true);
});

test("a failed write keeps the old file, and leaves no other", async () => {
  const path = createPath("trials.bin");
  await getCommandOutput([...EXPORT, path]);
  const script = `ulimit -f 2000; exec "$0" dist/cli.js simulate "$1" --trials 1e7 --out "$2"`;
  const ended = await startProcess("bash", ["-c", script, process.execPath, NATURE, path]).ended;
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringMatching(/--out: cannot write .*: file too large/) });
  expect(readFileSync(path).equals(simulation.slice())).toBe(true);
  expect(listSiblings(path)).toEqual(["trials.bin"]);
});

test("Ctrl-C deletes the temporary file", async () => {
  const path = createPath("trials.bin");
  const child = startCredal(["simulate", NATURE, "--trials", "8e10", "--format", "bits", "--out", path]);
  // The probe of the directory is a temporary file too, so the stream's file is the one with contents.
  await waitUntil(() => listSiblings(path).some((name) => readFileSync(join(path, "..", name)).length > 0));
  expect((await child.kill("SIGINT")).status).toBe(null);
  expect(listSiblings(path)).toEqual([]);
});

test("a file that appears during the export is kept", async () => {
  const path = createPath("trials.bin");
  const child = startCredal(["simulate", NATURE, "--trials", "4e8", "--format", "bits", "--out", path]);
  await waitUntil(() => listSiblings(path).length > 0);
  writeFileSync(path, "measurements");
  expect(await child.ended).toMatchObject({ status: 2, stderr: expect.stringContaining("it exists and is not") });
  expect([readFileSync(path, "utf8"), listSiblings(path)]).toEqual(["measurements", ["trials.bin"]]);
});

test.each([
  ["a.bin", ["--format", "bits", "--trials", "9"], "--trials: expected a multiple of 8 for --format bits, such as 16"],
  ["a.dat", [], "--out: expected a file name that ends in .bin, .txt or .npy"],
  ["a.npy", ["--format", "bits"], "--format: expected npy for"],
  ["a.npy", ["--out", "-", "--json"], "--json asks for an estimate"],
  ["a.npy", ["--rules", "unknown(1)"], "unknown"],
])("%s with %j is an error that writes nothing", async (name, flags, message) => {
  const path = createPath(name);
  const ended = await startCredal([...EXPORT, path, ...flags]).ended;
  expect(ended).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(listSiblings(path)).toEqual([]);
});

test("--trace-rules selects the rules of a trace, and an unknown name does not discard the result", async () => {
  const args = ["simulate", NATURE, "--trials", "8000", "--rules", RULES, "--trace", "100,1000"];
  const result = estimate(simulation, { rules: RULES, trace: [100, 1000] });
  const traceRules = ["period(2,0)", "after(1)"];
  const flags = traceRules.flatMap((name) => ["--trace-rules", name]);
  expect(await getCommandOutput([...args, ...flags, "--json"])).toBe(`${formatJson(result, { traceRules })}\n`);
  expect(await getCommandOutput([...args, ...flags, "--csv"])).toBe(rulesCsv(result, { traceRules }));
  expect(await startCredal([...args, "--trace-rules", "period(9,0)", "--csv"]).ended).toEqual({
    status: 2,
    stdout: rulesCsv(result),
    stderr: expect.stringContaining("--trace-rules: expected names"),
  });
  expect(await startCredal([...args, ...flags]).ended).toMatchObject({ status: 2, stdout: "" });
});
