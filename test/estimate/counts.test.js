import { describe, expect, test } from "vitest";
import { countRules } from "../../bench/plain/loops.ts";
import { estimate, natures, simulate } from "../../src/index.ts";
import {
  checkDefinitions,
  checkMissingTrials,
  checkStreaming,
  expectBaselineCounts,
  expectCarryAcrossBlocks,
} from "./count-properties.js";

describe.each([1, 2, 3, 7])("with %i outcomes", (k) => {
  test("every kind of rule has the counts and windows of its definition", () => checkDefinitions(k, 4));
  test("a stream gives the result of an array, however it is split, read and restored", () => checkStreaming(k, 4));
});

test("missing trials keep their index, match no history and are skipped by windows", () => checkMissingTrials(6));

test("history, automata and masks carry across blocks", () => expectCarryAcrossBlocks(2, "drifting", "sequence"));

test.for([
  [0.001, 10],
  [0.01, 4],
  [0.999, 13],
  [0, 1],
])("contexts of a nearly constant coin match the baseline loops, at probability %d and depth %d", ([p, depth]) => {
  const x = simulate(natures.iid(p), { trials: 1_100_003 }).slice();
  const { rules } = estimate(x, { rules: `periods(2), contexts(${depth})`, outcomes: 2 });
  expect(Int32Array.from(rules.flatMap(({ counts }) => counts))).toEqual(countRules(x, 2, 2, depth).counts);
});

test("large families match the baseline loops", () => expectBaselineCounts(4, 64, 4, 2 ** 20 + 777));
