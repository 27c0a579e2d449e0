import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Test processes and the commands that they start inherit this, so each module is stripped of types and compiled once.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, "build/compile-cache");

const SLOW_TESTS = "test/**/*.slow.test.js";
const ASSERTION_TESTS = "test/kernels/assertions.test.js";
/** These run a second time, on kernels that check their preconditions. */
const KERNEL_TESTS = [
  "test/estimate/{conjunctions,counts,input-types,windows,large-alphabets}.test.js",
  "test/io/forms.test.js",
  "test/kernels/period-plan.test.js",
  "test/natures/seeds.test.js",
  "test/rules/{event-plane,event-rules}.test.js",
  "test/networks/learning.test.js",
  "test/search/{discoveries,plane-analyzer,ranges}.test.js",
];

export default defineConfig({
  test: {
    globalSetup: "test/browser/setup.js",
    // The default leaves one core free, which halves the speed on two cores.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 300_000,
    expect: { requireAssertions: true },
    // Node imports the source itself. Vite's module runner reads every imported name through a getter, which slows
    // hot loops, and it accepts imports that Node rejects.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    projects: [
      { extends: true, test: { name: "fast", include: ["test/**/*.test.js"], exclude: [SLOW_TESTS, ASSERTION_TESTS] } },
      {
        extends: true,
        test: {
          name: "assertions",
          include: [ASSERTION_TESTS, ...KERNEL_TESTS],
          globalSetup: "test/kernels/build-assertions.js",
          execArgv: ["--import", new URL("test/kernels/register-assertions.js", import.meta.url).href],
        },
      },
      { extends: true, test: { name: "slow", include: [SLOW_TESTS] } },
      { extends: true, test: { name: "install", include: ["test/package/install.check.js"] } },
    ],
  },
});
