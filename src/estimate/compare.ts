import { createArgumentError } from "../core/errors.ts";
import { validateOptionKeys } from "../core/validation.ts";
import { computeDotProduct, findMax, findMin, type Vector } from "../core/vectors.ts";
import { CredalSet, validateSameOutcomes } from "../sets/credal-set.ts";
import { INCLUSION_TOLERANCE } from "../sets/geometry.ts";
import { enumerateEvents } from "../sets/limits.ts";
import { Polytope } from "../sets/shapes/polytope.ts";
import type { Shape } from "../sets/shapes/shape.ts";
import { runWithWorkLimit } from "../sets/work-limit.ts";
import type { LearnedSetKind } from "./learned-set.ts";
import { Estimate } from "./result.ts";

/**
 * Which set stands for an estimate. The default is that of `credalSet()`.
 *
 * @example
 * join(first, second, { kind: "raw" });
 */
export interface CompareOptions {
  readonly kind?: LearnedSetKind | undefined;
}

function resolveSets(a: unknown, b: unknown, options: CompareOptions): [CredalSet, CredalSet] {
  validateOptionKeys("options", options, ["kind"]);
  const resolveSet = (argument: string, value: unknown): CredalSet => {
    if (value instanceof Estimate) return value.credalSet(options.kind);
    if (value instanceof CredalSet) return value;
    throw createArgumentError(argument, "an estimate or a CredalSet", value);
  };
  const first = resolveSet("a", a);
  const second = resolveSet("b", b);
  validateSameOutcomes(first, second);
  return [first, second];
}

/**
 * The lower probabilities that a polytope's constraints state, by each event's bit mask, and 0 for other events.
 * `isComplete` says that the shape has no other constraints.
 */
function readEventBounds(shape: Shape): { bounds: Float64Array; isComplete: boolean } {
  const bounds = new Float64Array(2 ** shape.outcomeCount);
  if (!(shape instanceof Polytope)) return { bounds, isComplete: false };
  let isComplete = true;
  for (const face of shape.getFaces()) {
    const min = findMin(face);
    const max = findMax(face);
    if (min >= 0) continue;
    if (max > min && face.every((payoff) => payoff === min || payoff === max)) {
      const mask = face.reduce((bits, payoff, i) => (payoff === max ? bits | (1 << i) : bits), 0);
      bounds[mask] = Math.max(bounds[mask], -min / (max - min));
    } else isComplete = false;
  }
  return { bounds, isComplete };
}

/** Consecutive events differ in few outcomes, so each linear programme starts from the previous solution. */
function createLowerProbability(shape: Shape): (event: Vector) => number {
  let point: Vector | undefined;
  return (event) => {
    point = shape.findMinimizer(event, point);
    return computeDotProduct(point, event);
  };
}

/**
 * Whether `a` gives every event at least the lower probability that `b` does, and so is at least as precise.
 * It takes up to 14 outcomes. To compare on all gambles, use `includes`.
 *
 * @example
 * dominates(CredalSet.fromVertices([0.5]), CredalSet.fromVertices([0.4, 0.6])); // true
 */
export function dominates(a: Estimate | CredalSet, b: Estimate | CredalSet, options: CompareOptions = {}): boolean {
  const [first, second] = resolveSets(a, b, options);
  const events = enumerateEvents(first.outcomes.length);
  const firstStated = readEventBounds(first.shape);
  const secondStated = readEventBounds(second.shape);
  const computeFirst = createLowerProbability(first.shape);
  const computeSecond = createLowerProbability(second.shape);
  return runWithWorkLimit("dominates", () =>
    events.every((event, index) => {
      // A set that event bounds alone define is dominated by every set that satisfies those bounds.
      const required =
        (secondStated.isComplete ? secondStated.bounds[index + 1] : computeSecond(event)) - INCLUSION_TOLERANCE;
      return firstStated.bounds[index + 1] >= required || computeFirst(event) >= required;
    }),
  );
}

/**
 * The least set that holds two others. Each lower expectation is the smaller of theirs, so two estimates of one source
 * join to one that is at least as good as either (Cozman and Chrisman's Theorem 2).
 *
 * @example
 * join(CredalSet.fromVertices([0.4]), CredalSet.fromVertices([0.6])).probability(1); // { lower: 0.4, upper: 0.6 }
 */
export function join(a: Estimate | CredalSet, b: Estimate | CredalSet, options: CompareOptions = {}): CredalSet {
  const [first, second] = resolveSets(a, b, options);
  const { outcomes } = first.outcomes.every((label, i) => label === i) ? second : first;
  const points = [...first.shape.listPoints(), ...second.shape.listPoints()];
  return CredalSet.fromVertices(points, { outcomes });
}
