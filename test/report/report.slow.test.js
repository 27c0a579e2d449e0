import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseHTML } from "linkedom";
import { afterAll, expect, test, vi } from "vitest";
import { runWithReportTrace } from "../../src/cli/report-flag.ts";
import { estimate } from "../../src/index.ts";
import { formatCommandLine } from "../../src/report/command-line.ts";
import { renderReport } from "../../src/report/report.ts";

vi.setConfig({ testTimeout: 60_000 });
const MARKUP = "<img src=x onerror=alert(1)>&amp;";
const directory = mkdtempSync(join(tmpdir(), "credal-report-"));

const CLI = resolve("dist/cli.js");
const createSimulateArgs = (trialCount) => ["simulate", "periodic(0.6, 0.4)", "--trials", trialCount];

afterAll(() => rmSync(directory, { recursive: true }));

const runCredal = (args, input) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: directory, encoding: "utf8", input });

function createReport(args, input) {
  const { status, stdout, stderr } = runCredal([...args, "--report", "out.html"], input);
  expect(status, stderr).toBe(0);
  const html = readFileSync(join(directory, "out.html"), "utf8");
  const { document } = parseHTML(html);
  const getTexts = (selector) => Array.from(document.querySelectorAll(selector), (node) => node.textContent);
  expect(getTexts("script, img, link, iframe, [src], [href], [onerror]")).toEqual([]);
  return { html, stdout, getTexts };
}

function writeRecords(name, createRecord) {
  writeFileSync(join(directory, name), JSON.stringify(Array.from({ length: 600 }, (_, index) => createRecord(index))));
  return name;
}

test("a report has the verdict, the plots, the top rules and the command, and changes nothing that is printed", () => {
  const args = [...createSimulateArgs("1e5"), "--rules", "periods(4), contexts(2)"];
  const { stdout, getTexts } = createReport(args);
  expect(stdout).toBe(runCredal(args).stdout);
  expect(getTexts("h1")).toEqual([stdout.split("\n")[0]]);
  expect(getTexts("svg title")).toEqual(["P(1) over 100,000 trials", "P(1) under each rule"]);
  expect(getTexts("td:first-child").slice(0, 2).sort()).toEqual(["period(2,0)", "period(2,1)"]);
  expect(getTexts(".command")).toEqual([
    'credal simulate "periodic(0.6, 0.4)" --trials 1e5 --rules "periods(4), contexts(2)" --report out.html',
  ]);
});

test("the user's own trace is kept and printed", () => {
  expect(createReport([...createSimulateArgs("1e4"), "--trace", "3"]).stdout).toContain("along the sequence");
});

test("markup in labels, groups, rules and file names stays text", () => {
  const file = writeRecords(`${MARKUP}.json`, (index) => ({
    outcome: [MARKUP, "</pre>", "</svg>"][index % 3],
    g: MARKUP,
  }));
  const { getTexts } = createReport(["estimate", file, "--outcome", "outcome", "--rules", "contexts(1)"]);
  expect(getTexts("svg")).toHaveLength(3);
  expect(getTexts("td")).toContain(`after("${MARKUP}")`);
  expect(getTexts(".command")[0]).toContain(`"${MARKUP}.json"`);
  expect(createReport(["estimate", file, "--outcome", "outcome", "--group", "g"]).getTexts("h2")).toContain(
    `Group "${MARKUP}"`,
  );
});

test("a pipe gets no trace that was not asked for", () => {
  const { getTexts } = createReport(["estimate", "-"], "0\n1\n1\n");
  expect(getTexts("p")).toContain("To plot the running frequency too, add --trace 100.");
});

test("a calibration and a study have reports", () => {
  const file = writeRecords("forecasts.json", (index) => ({
    outcome: index % 2,
    forecast: 0.5,
    g: index % 2 ? MARKUP : `${MARKUP}!`,
  }));
  const { getTexts } = createReport([
    "calibrate",
    file,
    "--outcome",
    "outcome",
    "--forecast",
    "forecast",
    "--rules",
    "by(g)",
  ]);
  expect(getTexts("h1")[0]).toContain(`refuted: under the rule g="${MARKUP}`);
  expect(getTexts("svg")).toHaveLength(1);
  const job = { natures: ["iid(0.5)", "periodic(0.6, 0.4)"], trials: [100, 1e3, 1e4], replications: 20 };
  writeFileSync(join(directory, "job.json"), JSON.stringify(job));
  const studyReport = createReport(["study", "job.json"]);
  expect(studyReport.getTexts("h1")[0]).toContain("For 1 of 2 pairs");
  expect(studyReport.getTexts("svg")).toHaveLength(4);
});

test.each([[["a"]], [[1]], [[0, 0, 0]], [[null, null, 0, 1]]])("the trials %j have a report", (trials) => {
  const html = renderReport(estimate(trials, { trace: 200, missing: null }), []);
  expect(html).toContain("No imprecision is certified");
  expect(html).not.toMatch(/NaN|undefined|Infinity/);
});

test("a trace that exceeds a limit is replaced by a shorter one", async () => {
  const runEstimate = async (trace) => estimate(new Uint8Array(300), { rules: "contexts(18)", trace });
  const { result, printed } = await runWithReportTrace({ report: "out.html", rules: ["contexts(18)"] }, runEstimate);
  expect([result.trace.length, printed.trace.length]).toEqual([24, 0]);
});

test("an invalid path is rejected before the work", () => {
  expect(runCredal([...createSimulateArgs("10"), "--report", "data.csv"])).toMatchObject({ status: 2, stdout: "" });
  expect(runCredal([...createSimulateArgs("10"), "--report", "absent/out.html"]).stderr).toContain("does not exist");
  mkdirSync(join(directory, "taken.html"));
  const before = readdirSync(directory);
  const { status, stdout, stderr } = runCredal([...createSimulateArgs("10"), "--report", "taken.html"]);
  expect([status, readdirSync(directory)]).toEqual([2, before]);
  expect(stdout).toBe("");
  expect(stderr).toContain('cannot write "taken.html"');
});

test.skipIf(process.platform === "win32")("a shell parses the command line into the original arguments", () => {
  const args = ["", "a b", "it's", "$HOME", "`id`", "x>0", "*", "~", "=a", "\\", "é", "a\nb\t\u001b'", "\u202e", "!!"];
  const echoed = execFileSync("bash", ["-c", `credal() { printf '%s\\0' "$@"; }; ${formatCommandLine(args)}`]);
  expect(String(echoed).split("\0").slice(0, -1)).toEqual(args);
});

test("a Redis password is redacted", () => {
  expect(formatCommandLine(["--redis", "redis://me:se:cr@et@localhost:6379/1"])).toBe(
    "credal --redis redis://me@localhost:6379/1",
  );
  expect(formatCommandLine(["--redis", "redis://localhost:6379"])).toBe("credal --redis redis://localhost:6379");
  expect(renderReport(estimate([0, 1]), ["simulate", "--redis=rediss://:secret@localhost"])).not.toContain("secret");
});
