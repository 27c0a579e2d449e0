// Runs the manual's shell and JSON samples through the built command. docs-scripts.slow.test.js runs its JavaScript.
import { globSync, mkdtempSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { writeSampleInputs } from "./package/doc-inputs.js";
import { readSamples } from "./package/doc-samples.js";
import { findFreePort, SERVER_COMMAND, startServer } from "./queue/servers.js";
import { startCredal, startProcess, temporaryDirectory, writeTemporaryFile } from "./support/command.js";

const PAGES = globSync(["README.md", "docs/*.md"]);
const REDIS_URL_PATTERN = /rediss?:\/\/\S+/g;
// `credal` is an alias and not a function, so that the exit trap signals a background worker itself.
const PREAMBLE = `set -e; cd "$2"; shopt -s expand_aliases; alias credal='"$0" "$1"'; trap 'jobs -p | xargs -r kill' EXIT`;

/** Shortens long simulations, and makes a followed file end. */
const limitDuration = (code) => code.replace(/(?<=--trials )1e(9|1\d)\b/g, "1e7").replaceAll("tail -f ", "cat ");

/** A `console` block has commands after "$ ", and then lines of their output, where "..." stands for omitted lines. */
function parseShellSample({ language, code }) {
  if (language === "sh") return { commands: limitDuration(code), outputLines: [] };
  const lines = code.trimEnd().split("\n");
  return {
    commands: lines.flatMap((line) => (line.startsWith("$ ") ? `${line.slice(2)}\n` : [])).join(""),
    outputLines: lines.filter((line) => !line.startsWith("$ ") && line !== "..."),
  };
}

/** The install check runs the blocks that call npm, except those of the benchmark, which a test below runs. */
const readShellSamples = (path) =>
  readSamples(path, ["sh", "console"])
    .map(parseShellSample)
    .filter(({ commands }) => !/^npm /m.test(commands));

test.for(PAGES.filter((path) => readShellSamples(path).length > 0))(
  "the commands of %s run in order",
  async (path, { skip }) => {
    const directory = mkdtempSync(join(temporaryDirectory, "page-"));
    writeSampleInputs(directory);
    for (let { commands, outputLines } of readShellSamples(path)) {
      if (commands.match(REDIS_URL_PATTERN)) {
        skip(!SERVER_COMMAND, "there is no redis-server");
        commands = commands.replace(REDIS_URL_PATTERN, (await startServer(await findFreePort())).url);
      }
      const args = ["-c", `${PREAMBLE}\n${commands}`, process.execPath, resolve("dist/cli.js"), directory];
      const { status, stdout, stderr } = await startProcess("bash", args).ended;
      expect(status, commands + stderr).toBe(0);
      expect(stdout.split("\n")).toEqual(expect.arrayContaining(outputLines));
    }
  },
);

const BENCHMARK_LINES = readSamples("docs/speed.md", ["sh"])[0].code.trimEnd().split("\n");

test.each(BENCHMARK_LINES)("%s selects workloads", async (line) => {
  const command = line.replace(/^npm run bench( --)?/, '"$0" bench/main.ts --list');
  const { status, stdout, stderr } = await startProcess("bash", ["-c", command, process.execPath]).ended;
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/^.+\n.+\n/);
});

test("the benchmark verifies and times a workload", async () => {
  const args = ["bench/main.ts", "--quick", "secondBit; 2 outcomes", "10^4"];
  const { status, stdout, stderr } = await startProcess(process.execPath, args).ended;
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/^( +[\d.]+){4} .*secondBit; 2 outcomes, fair, array, 10\^4$/m);
});

test("the manual has no sample in a language that no test runs", () => {
  const languages = PAGES.flatMap((path) => readFileSync(path, "utf8").match(/(?<=^ *```)\w+/gm) ?? []);
  expect(new Set(languages)).toEqual(new Set(["console", "html", "js", "json", "python", "r", "sh", "text"]));
});

test.each(PAGES.flatMap((path) => readSamples(path, ["json"])))(
  "JSON sample $index of $path is a valid job or set",
  async ({ code }) => {
    const sample = JSON.parse(code);
    const args = sample.natures
      ? ["study", writeTemporaryFile("job.json", { ...sample, replications: 2 })]
      : ["update", writeTemporaryFile("set.json", sample), "--given", sample.outcomes[0]];
    const { status, stderr } = await startCredal(args).ended;
    expect(status, stderr).toBe(0);
  },
);
