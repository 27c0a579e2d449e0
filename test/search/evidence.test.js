import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computePartitionEvidence, computeRuleEvidence } from "../../src/statistics/dirichlet-evidence.ts";
import { runWithArena } from "../../src/wasm/arena-pool.ts";
import { DirichletFactor } from "../../src/wasm/dirichlet.ts";
import { expectNear } from "../support/expectations.js";
import { checkProperty } from "../support/random.js";

function computeLogDirichletRatio(counts, concentration, q) {
  return runWithArena((arena) =>
    new DirichletFactor(arena, counts, counts.length, counts.length, Float64Array.of(concentration)).sumRatios(
      q,
      [],
      [],
    ),
  );
}

/** ln D, term by term. */
function computeRatioByDefinition(counts, concentration, q) {
  let [log, total] = [0, 0];
  counts.forEach((count, outcome) => {
    for (let j = 0; j < count; j++, total++)
      log += Math.log1p(j / (concentration * q[outcome])) - Math.log1p(total / concentration);
  });
  return log;
}

function computeMixtureByDefinition(cells, q) {
  const logs = Array.from({ length: 24 }, (_, index) =>
    cells.reduce((sum, cell) => sum + computeRatioByDefinition(cell, 4 ** index, q), 0),
  );
  const max = Math.max(...logs);
  return max + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - max), 0) / 24);
}

/** The minimum of a convex function of a probability, by ternary search. */
function findMinimum(computeValue) {
  let [low, high] = [1e-9, 1 - 1e-9];
  while (high - low > 1e-6) {
    const third = (high - low) / 3;
    if (computeValue(low + third) < computeValue(high - third)) high -= third;
    else low += third;
  }
  return computeValue(low);
}

test("the evidence has its reference values", () => {
  expectNear(computeLogDirichletRatio([3, 7], 4, [0.5, 0.5]), -0.046275845203, 1e-11);
  expectNear(computePartitionEvidence([400, 600, 600, 400], 2, 2), 33.046806972, 1e-8);
  expectNear(computeRuleEvidence([400, 600], [1000, 1000]), 31.164053269, 1e-8);
  expectNear(computeRuleEvidence([10, 90], [500_010, 500_090]), 31.003354313, 1e-7);
  const rows = [4258, 3804, 4031, 4075, 4040, 3727, 4430, 3970, 4036, 3831, 4359, 3941];
  expectNear(computePartitionEvidence(rows, 4, 4), 3.28025, 1e-5);
});

test("the likelihood ratio equals its product form at every concentration", () => {
  const counts = fc.array(fc.nat(3000), { minLength: 3, maxLength: 3 });
  return checkProperty(
    100,
    { counts, power: fc.nat(23), rare: fc.integer({ min: 1, max: 9 }) },
    ({ counts, power, rare }) => {
      const q = [10 ** -rare, 0.3, 0.7 - 10 ** -rare];
      expectNear(
        computeLogDirichletRatio(counts, 4 ** power, q),
        computeRatioByDefinition(counts, 4 ** power, q),
        1e-8,
      );
    },
  );
});

test("the evidence is a tight lower bound on the minimum over distributions", () => {
  const cell = fc.array(fc.integer({ min: 2, max: 40 }), { minLength: 2, maxLength: 2 });
  return checkProperty(12, { a: cell, b: cell }, ({ a, b }) => {
    const partition = findMinimum((p) => computeMixtureByDefinition([a, b], [p, 1 - p]));
    const rule = findMinimum(
      (p) => computeMixtureByDefinition([a], [p, 1 - p]) + computeMixtureByDefinition([b], [p, 1 - p]),
    );
    const gaps = [
      partition - computePartitionEvidence([...a, ...b], 2, 2),
      rule - computeRuleEvidence(a, [a[0] + b[0], a[1] + b[1]]),
    ];
    for (const gap of gaps) expect(gap > -1e-12 && gap < 1e-6, `gap ${gap}`).toBe(true);
  });
});

test("equal frequencies give no evidence, even at 10^15 trials", () => {
  for (const scale of [1e3, 1e9, 1e14]) {
    expect(computeRuleEvidence([3 * scale, 2 * scale], [6 * scale, 4 * scale])).toBeLessThan(0);
    expect(computePartitionEvidence([scale, 4 * scale, scale, 4 * scale], 2, 2)).toBeLessThan(0);
  }
});
