// Installs the package outside the checkout with the commands of docs/install.md, and runs the main job each way.
// The git URL installs HEAD.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { countRules } from "../../bench/plain/loops.ts";
import manifest from "../../package.json" with { type: "json" };
import { browserSkipReason, createMonitoredPage, launchBrowser, openDirectory } from "../browser/chromium.js";
import { findFreePort } from "../queue/servers.js";
import { listBrokenLinks } from "./doc-links.js";
import { readSamples } from "./doc-samples.js";

const TRIAL_COUNT = 1e6;
const RULES = "periods(64), contexts(10)";
const IMPORTED_NAMES = "{ Estimator, estimate, estimateAsync, natures, simulate }";
const JOB = `
const coin = simulate(natures.periodic(0.6, 0.4), { trials: ${TRIAL_COUNT}, seed: 1 });
const options = { rules: "${RULES}" };
// Saving needs the packages that load on first use, so every bundler must have found them.
Estimator.restore(new Estimator({ outcomes: [0, 1] }).save());
const done = estimateAsync(coin, { ...options, threads: 2 }).then((threaded) =>
  JSON.stringify([estimate(coin, options), threaded]));
`;
const NODE_SCRIPT = `${JOB}done.then(console.log);`;
const PAGE_SCRIPT = `import ${IMPORTED_NAMES} from "credal";${JOB}done.then((text) => { document.querySelector("pre").textContent = text; });`;
const renderHtml = (script, head = "") =>
  `<!doctype html>${head}<pre></pre><script type="module" src="${script}"></script>`;

const FILES = {
  "package.json": '{ "private": true }',
  "import.mjs": `import ${IMPORTED_NAMES} from "credal";${NODE_SCRIPT}`,
  "require.cjs": `const ${IMPORTED_NAMES} = require("credal"); require("credal/io"); require("credal/networks"); require("credal/plot");${NODE_SCRIPT}`,
  "typed.mts": `import ${IMPORTED_NAMES} from "credal";
    export * as io from "credal/io"; export * as networks from "credal/networks"; export * as plot from "credal/plot";
    // @ts-expect-error: the types are not "any"
    export const wrong = (): string => estimate([0, 1]).trials;${NODE_SCRIPT}`,
  "tsconfig.json": JSON.stringify({
    compilerOptions: { strict: true, skipLibCheck: false, module: "NodeNext", target: "ES2022", types: [] },
    files: ["typed.mts"],
  }),
  "page.js": PAGE_SCRIPT,
  "index.html": renderHtml("./page.js", readSamples("docs/playground.md", ["html"])[0].code),
  "esbuild/index.html": renderHtml("./page.js"),
};

const directory = mkdtempSync(join(tmpdir(), "credal-install-"));
const getToolPath = (name) => resolve("node_modules/.bin", name);
let expected, browser;

const NPM_VERSIONS = [11, 12];

const globalPrefix = join(directory, "global");

function runCommand(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 26 });
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Returns the path of the tarball, which the first call packs. */
function getTarball() {
  const path = join(directory, `credal-${manifest.version}.tgz`);
  if (!existsSync(path)) runCommand(".", "npm", "pack", "--pack-destination", directory);
  return path;
}

/** Returns a directory with the executable of npm `version`, which the first call installs. */
function getNpmDirectory(version) {
  const prefix = join(directory, `npm-${version}`);
  if (!existsSync(prefix)) runCommand(directory, "npm", "install", "--no-audit", "--prefix", prefix, `npm@${version}`);
  return join(prefix, "node_modules/.bin");
}

/** Runs the commands under `heading` in docs/install.md, with the real tarball or git URL, and returns their output. */
function runInstallSteps(cwd, heading, npmVersion) {
  const section = readFileSync("docs/install.md", "utf8").split(`\n## ${heading}\n`)[1];
  const commit = runCommand(".", "git", "rev-parse", "HEAD").trim();
  const script = section
    .match(/^```sh\n([\s\S]*?)^```/m)[1]
    .replace("/path/to/credal-*.tgz", () => `"${getTarball()}"`)
    .replace("git+file:///path/to/credal", `"git+${pathToFileURL(".")}#${commit}"`);
  return runNpmScript(cwd, script, npmVersion);
}

/** Runs a shell script with npm `npmVersion` and a global prefix of its own, and returns its output. */
function runNpmScript(cwd, script, npmVersion) {
  const paths = [getNpmDirectory(npmVersion), join(globalPrefix, "bin"), process.env.PATH];
  const variables = [`PATH=${paths.join(delimiter)}`, `npm_config_prefix=${globalPrefix}`, "npm_config_audit=false"];
  const output = runCommand(cwd, "env", ...variables, "bash", "-ec", `npm --version\n${script}`);
  expect(output).toMatch(new RegExp(`^${npmVersion}\\.`));
  return output;
}

function expectMainJob(json) {
  for (const { imprecise, rules } of [JSON.parse(json)].flat()) {
    expect(imprecise).toBe(true);
    expect(rules.flatMap((rule) => rule.counts)).toEqual(expected);
  }
}

async function readPageText(site) {
  const { page, errors } = await createMonitoredPage(browser);
  await openDirectory(page, site);
  const text = await page.locator("pre:not(:empty)").textContent();
  expect(errors).toEqual([]);
  return text;
}

beforeAll(async () => {
  const { natures, simulate } = await import("../../dist/index.js");
  const trials = simulate(natures.periodic(0.6, 0.4), { trials: TRIAL_COUNT, seed: 1 }).slice();
  expected = Array.from(countRules(trials, 2, 64, 10).counts);
  if (!browserSkipReason) browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  rmSync(directory, { recursive: true });
});

test("publint finds nothing", () => {
  expect(() => runCommand(directory, getToolPath("publint"), "run", getTarball(), "--strict")).not.toThrow();
});

test("arethetypeswrong passes it as an ES module", () => {
  expect(() => runCommand(directory, getToolPath("attw"), getTarball(), "--profile", "esm-only")).not.toThrow();
});

test.each(NPM_VERSIONS)("npm %i installs the command globally", (npmVersion) => {
  rmSync(globalPrefix, { recursive: true, force: true });
  expect(runInstallSteps(directory, "As a global command", npmVersion)).toContain(`\n${manifest.version}\n`);
});

test("the README's first commands work in a clone", () => {
  const clone = join(directory, "clone");
  runCommand(".", "git", "clone", "--quiet", ".", clone);
  rmSync(globalPrefix, { recursive: true, force: true });
  // .ci/run has already called the test command.
  const script = readSamples("README.md", ["sh"])[0].code.replace(/^npm test\b.*/m, "");
  const output = runNpmScript(clone, `${script}credal --version`, NPM_VERSIONS.at(-1));
  expect(output).toContain("No single distribution fits these 10,000,000,000 trials");
  expect(output.trimEnd().split("\n").at(-1)).toBe(manifest.version);
}, 300_000);

describe.each(NPM_VERSIONS.flatMap((npmVersion) => ["a tarball", "a git URL"].map((source) => [source, npmVersion])))(
  "installed from %s by npm %i",
  (source, npmVersion) => {
    const project = join(directory, `${source.replaceAll(" ", "-")}-${npmVersion}`);
    beforeAll(() => {
      mkdirSync(join(project, "esbuild"), { recursive: true });
      for (const [file, text] of Object.entries(FILES)) writeFileSync(join(project, file), text);
      runInstallSteps(project, `From ${source}`, npmVersion);
    });

    test("it installs its dependencies, but no optional peer, build tool or source", () => {
      const installed = readdirSync(join(project, "node_modules"));
      expect(installed).toEqual(expect.arrayContaining(["commander", "valibot"]));
      expect(installed.filter((name) => ["bullmq", "ioredis", "tsdown", "assemblyscript"].includes(name))).toEqual([]);
      expect(existsSync(join(project, "node_modules/credal/src"))).toBe(false);
    });

    test("every link of the installed manual resolves", () => {
      expect(listBrokenLinks(join(project, "node_modules/credal"))).toEqual([]);
    });

    test("the command runs", () => {
      const flags = ["--trials", `${TRIAL_COUNT}`, "--seed", "1", "--rules", RULES, "--threads", "2", "--json"];
      expectMainJob(runCommand(project, "node_modules/.bin/credal", "simulate", "periodic(0.6, 0.4)", ...flags));
    });

    test.each(["import.mjs", "require.cjs"])("%s runs", (file) => {
      expectMainJob(runCommand(project, process.execPath, file));
    });

    test("a strict TypeScript project compiles and runs", () => {
      runCommand(project, getToolPath("tsc"));
      expectMainJob(runCommand(project, process.execPath, "typed.mjs"));
    });

    test("an esbuild bundle runs in Node", () => {
      runCommand(
        project,
        getToolPath("esbuild"),
        "import.mjs",
        "--bundle",
        "--platform=node",
        "--outfile=esbuild/node.cjs",
      );
      expectMainJob(runCommand(project, process.execPath, "esbuild/node.cjs"));
    });

    test.runIf(source === "a tarball")("the peers of the queue install with the manual's command", async () => {
      runNpmScript(project, readSamples("docs/cluster.md", ["sh"])[0].code, npmVersion);
      const url = `redis://127.0.0.1:${await findFreePort()}`;
      const args = ["simulate", "iid(0.5)", "--trials", "100", "--redis", url];
      const { stderr } = spawnSync("node_modules/.bin/credal", args, { cwd: project, encoding: "utf8" });
      expect(stderr).toContain("ECONNREFUSED");
    });

    describe.skipIf(browserSkipReason)("in Chromium", () => {
      test("a plain module page runs", async () => {
        expectMainJob(await readPageText(project));
      });

      test("a Vite build runs", async () => {
        runCommand(project, getToolPath("vite"), "build", "--outDir", "vite");
        expectMainJob(await readPageText(join(project, "vite")));
      });

      test("an esbuild bundle runs", async () => {
        runCommand(
          project,
          getToolPath("esbuild"),
          "page.js",
          "--bundle",
          "--minify",
          "--format=esm",
          "--outdir=esbuild",
        );
        expectMainJob(await readPageText(join(project, "esbuild")));
      });
    });
  },
);
