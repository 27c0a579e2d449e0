import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, globSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { renderApiReference } from "../../scripts/api.ts";

const ENTRY_POINTS = ["credal", "credal/io", "credal/networks", "credal/plot"];

const readFiles = (pattern) => globSync(pattern).map((path) => readFileSync(path, "utf8"));
const runScript = (script) =>
  execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });

/** The bundler writes each module's path in a comment above its code. */
function listBundledModules(pattern) {
  return readFiles(pattern).flatMap((code) => code.match(/(?<=^\/\/ )\S*(?:src|node_modules)\/\S+$/gm) ?? []);
}

test("the root import is under 300 kB, and contains no plotting, parsing or queue code", async () => {
  const options = { bundle: true, minify: true, format: "esm", write: false, metafile: true, logLevel: "error" };
  const stdin = { contents: 'export * from "credal";', resolveDir: "." };
  const { outputFiles, metafile } = await build({ stdin, ...options });
  expect(gzipSync(outputFiles[0].text).length).toBeLessThan(300_000);
  const inputs = Object.keys(metafile.inputs);
  const modules = [...inputs, ...listBundledModules(inputs.filter((path) => path.startsWith("dist/")))];
  expect(modules).toContain("src/estimate/estimate.ts");
  const forbidden =
    /^src\/(plot|io|cli|runtime\/queue|networks)\/|node_modules\/(@observablehq|d3|linkedom|papaparse|@streamparser|json5|bullmq|ioredis)/;
  expect(modules.filter((path) => forbidden.test(path))).toEqual([]);
});

test("importing sets no global, compiles no kernel, prints nothing and leaves nothing running", () => {
  const script = `
    const before = new Set(Reflect.ownKeys(globalThis));
    WebAssembly.Module = WebAssembly.Memory = undefined;
    for (const entry of ${JSON.stringify(ENTRY_POINTS)}) await import(entry);
    console.log(Reflect.ownKeys(globalThis).filter((key) => !before.has(key) && typeof key === "string"));`;
  expect(runScript(script)).toBe("[]\n");
});

test("the packages of the codecs load on first use", () => {
  const script = `
    const loaded = new Set();
    (await import("node:module")).registerHooks({ resolve: (id, context, next) => (loaded.add(id), next(id, context)) });
    const { Estimator, estimate } = await import("credal");
    const printLoaded = () => console.log(loaded.has("valibot"), loaded.has("@msgpack/msgpack"));
    estimate([0, 1, 1]);
    printLoaded();
    Estimator.restore(new Estimator({ outcomes: [0, 1] }).save());
    printLoaded();`;
  expect(runScript(script)).toBe("false false\ntrue true\n");
});

test("the library and the command bundle no package, and use every declared dependency", () => {
  const pattern = "dist/{lib,cli}/*";
  expect(listBundledModules(pattern).filter((path) => path.includes("node_modules"))).toEqual([]);
  const code = readFiles(pattern).join("\n");
  const isUnused = (name) => !new RegExp(`(from |import\\(|require\\()"${name}["/]`).test(code);
  expect(Object.keys(manifest.dependencies).filter(isUnused)).toEqual([]);
});

test("a module of the command that fails to load gives exit code 2 and one line", () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "credal-load-"));
  for (const path of ["package.json", "dist/cli.js", "dist/cli"]) {
    cpSync(path, join(directory.path, path), { recursive: true });
  }
  const args = [join(directory.path, "dist/cli.js"), "--version"];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(stderr).toMatch(/^error: cannot load the command.*Cannot find package.*\n$/);
  expect(status).toBe(2);
});

test("the notices name every bundled package", () => {
  const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");
  const modules = listBundledModules("dist/**/*.js");
  const packages = new Set(modules.flatMap((path) => path.match(/.*node_modules\/((@[^/]+\/)?[^/]+)/)?.[1] ?? []));
  expect(packages).toContain("@msgpack/msgpack");
  const expected = [...packages, "assemblyscript", "valibot", "htmlparser2", "internmap"];
  expect(expected.filter((name) => !notices.includes(`${name} `))).toEqual([]);
});

test("the declarations contain no internal member, third-party type or kernel type", () => {
  const declarations = readFiles("dist/types/*").join("\n");
  expect(declarations).toContain("declare function estimate(");
  expect(declarations.match(/@internal|(from |import\()"[^.].*|\b(Kernels|Arena)\b/g)).toBeNull();
});

test.each(ENTRY_POINTS)("the API page of %s has every name that can be imported", async (entry) => {
  const headings = renderApiReference()
    .get(`docs/api/${basename(entry)}.md`)
    .match(/(?<=^## )\w+/gm);
  expect(headings).toEqual(expect.arrayContaining(Object.keys(await import(entry))));
});

test("the API reference is current; if not, run `npm run docs`", () => {
  const paths = globSync(["docs/api.md", "docs/api/*"]);
  expect(new Map(paths.map((path) => [path, readFileSync(path, "utf8")]))).toEqual(renderApiReference());
});
