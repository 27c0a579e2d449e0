import { validateProbability } from "../../core/distribution.ts";
import { createArgumentError } from "../../core/errors.ts";
import { validateEnum, validateInteger, validateList, validateOptionKeys } from "../../core/validation.ts";
import { findMax, findMin } from "../../core/vectors.ts";
import type { Distributions } from "../../wasm/samplers/sampler.ts";
import { createFeedbackSampler } from "../../wasm/samplers/stateful.ts";
import type { DistributionList } from "../arguments.ts";
import { validateDistributions } from "../arguments.ts";
import { defineNature, WITH_MEMORY } from "../kind.ts";
/**
 * The goal of an adversary.
 *
 * @example
 * natures.adversary([0.4, 0.6], { push: "down", target: 0.45 });
 */
export interface AdversaryOptions {
  /** Where to push the running frequency of `outcome`. Default `"swing"`, which alternates between two frequencies. */
  readonly push?: "down" | "up" | "swing" | undefined;
  /** Default: the last outcome, which is 1 for a coin. */
  readonly outcome?: number | undefined;
  /** For `"down"` and `"up"`: the frequency to reach and then hold. Default: the extreme that the vertices allow. */
  readonly target?: number | undefined;
  /** For `"swing"`: the frequencies to turn at. Default: a quarter of the way in from each end of the vertices. */
  readonly between?: readonly [number, number] | undefined;
}

function validateGoal(vertices: Distributions, options: AdversaryOptions): AdversaryOptions {
  validateOptionKeys("adversary: options", options, ["push", "outcome", "target", "between"]);
  const push = validateEnum("adversary: push", options.push ?? "swing", ["down", "up", "swing"]);
  const last = vertices[0].length - 1;
  const outcome = validateInteger("adversary: outcome", options.outcome ?? last, 0, last, "INVALID_ARGUMENT");
  const unsupportedOption = push === "swing" ? "target" : "between";
  if (options[unsupportedOption] !== undefined) {
    throw createArgumentError(
      `adversary: ${unsupportedOption}`,
      `none with push "${push}"`,
      options[unsupportedOption],
    );
  }
  if (push !== "swing") {
    const target = validateProbability("adversary: target", options.target ?? (push === "down" ? 0 : 1));
    return { push, outcome, target };
  }
  const probabilities = vertices.map((vertex) => vertex[outcome]);
  const min = findMin(probabilities);
  const max = findMax(probabilities);
  const turns = options.between ?? [min + (max - min) / 4, max - (max - min) / 4];
  const [low, high] = validateList("adversary: between", turns, "two frequencies").map((turn) =>
    validateProbability("adversary: between", turn),
  );
  if (turns.length === 2 && low <= high) return { push, outcome, between: [low, high] };
  throw createArgumentError("adversary: between", "two frequencies, the lower first", turns);
}

/**
 * Tracks the running frequency of one outcome, and plays the vertex that makes that outcome least or most likely.
 *
 * @example
 * natures.adversary([0.4, 0.6], { push: "swing", between: [0.45, 0.55] });
 */
export const adversary = /* @__PURE__ */ defineNature({
  name: "adversary",
  syntax: {
    forms: {
      "adversary([p, q, ...])":
        "picks from the past, to push a frequency: {push: 'down'}, 'up' or 'swing' (the default); also outcome, target and between",
    },
    example: "adversary([0.4, 0.6], {push: 'down'})",
    maxArgumentCount: 2,
  },
  traits: WITH_MEMORY,
  validateArguments(vertices: DistributionList, options: AdversaryOptions = {}) {
    const distributions = validateDistributions("adversary", vertices, 2);
    return [distributions, validateGoal(distributions, options)] as const;
  },
  getVertices: ([vertices]) => vertices,
  createSampler(context, [vertices, { push, outcome = 0, target = 0, between = [target, target] as const }]) {
    const lowest = vertices.reduce((a, b) => (b[outcome] < a[outcome] ? b : a));
    const highest = vertices.reduce((a, b) => (b[outcome] > a[outcome] ? b : a));
    return createFeedbackSampler(context, [lowest, highest], push === "up" ? 1 : 0, outcome, between);
  },
});
