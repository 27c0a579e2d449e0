// Extracts the code blocks of a Markdown page, and runs those in JavaScript against the built package.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** A line such as `result.trials; // 4` is an assertion. Its numbers must match to the digits shown. */
export const ASSERTION_PATTERN =
  /^(?!const |let |import |\s|\W)(.+); \/\/ (?:about )?(true|false|null|-?\d[\d.e-]*|"[^"]*"|\[.*\]|\{.*\})(?:[:,] .*)?$/gm;

function assertDocumented(actual, expected, expression) {
  if (typeof expected === "object" && expected !== null) {
    if (Array.isArray(expected)) assertDocumented(actual.length, expected.length, expression);
    for (const key of Object.keys(expected)) assertDocumented(actual[key], expected[key], expression);
    return;
  }
  const [mantissa, exponent = 0] = String(expected).split("e");
  const decimalCount = (mantissa.split(".")[1] ?? "").length - Number(exponent);
  const tolerance = Number.isInteger(expected) ? 1e-9 : 0.51 / 10 ** decimalCount;
  const isMatch = typeof expected === "number" ? Math.abs(actual - expected) <= tolerance : actual === expected;
  if (!isMatch) throw new Error(`${expression}: expected ${expected}, got ${actual}`);
}

/** `figure` is the path of the image that directly follows a sample, if there is one. */
export function readSamples(path, languages = ["js"]) {
  const blocks = readFileSync(path, "utf8")
    .matchAll(/^```(\w+)\n([\s\S]*?)^```(?:\n\n!\[.*\]\((.+)\))?/gm)
    .filter(([, language]) => languages.includes(language));
  return Array.from(blocks, ([, language, code, figure], index) => ({ path, language, code, figure, index }));
}

/** Returns `code` with each assertion turned into a check that throws. */
export function instrumentSample(code) {
  const instrumented = code.replace(
    ASSERTION_PATTERN,
    (_, expression, expected) => `assertDocumented(${expression}, ${expected}, ${JSON.stringify(expression)});`,
  );
  return `${instrumented}\n${assertDocumented}`;
}

/** Runs `code` in a new process, with its assertions checked. */
export function runSample(code) {
  return spawnSync(process.execPath, ["--input-type=module"], { input: instrumentSample(code), encoding: "utf8" });
}
