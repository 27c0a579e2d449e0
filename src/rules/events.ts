// Events: the sets of outcomes that a rule may name in place of one label.
import { createArgumentError } from "../core/errors.ts";
import { MAX_ARGUMENTS, MAX_RULE_DEPTH } from "../core/limits.ts";
import { formatLabel, isLabel, type Label, type Outcomes } from "../core/outcomes.ts";
import { isList, validateInteger } from "../core/validation.ts";

/** The highest bit of a safe integer. */
const MAX_BIT_INDEX = 52;

/**
 * A set of outcomes in a rule: a label, a list of labels, `rules.bit(i)`, `rules.above(x)` or `rules.not(event)`.
 *
 * @example
 * const dry: RuleEvent = rules.not(["rain", "snow"]);
 */
export type RuleEvent =
  Label | readonly Label[] | { readonly bit: number } | { readonly above: number } | { readonly not: RuleEvent };

/** Returns a copy of `value` in the form in which it was written. */
export function validateEvent(argument: string, value: unknown, depth = 0): RuleEvent {
  if (isLabel(value)) return value;
  if (isList(value)) {
    validateInteger(`${argument}: the number of labels`, value.length, 1, MAX_ARGUMENTS);
    const labels = Array.from(value);
    if (labels.every(isLabel)) return labels;
  } else if (typeof value === "object" && value !== null && Object.keys(value).length === 1) {
    if ("bit" in value) return { bit: validateInteger(`${argument}: bit`, value.bit, 0, MAX_BIT_INDEX) };
    if ("above" in value) {
      if (Number.isFinite(value.above)) return { above: value.above as number };
      throw createArgumentError(`${argument}: above`, "a finite number", value.above);
    }
    validateInteger(`${argument}: the nesting depth of not`, depth, 0, MAX_RULE_DEPTH);
    if ("not" in value) return { not: validateEvent(argument, value.not, depth + 1) };
  }
  throw createArgumentError(argument, "an outcome's label, a list of labels, bit(i), above(x) or not(event)", value);
}

export function formatEvent(event: RuleEvent): string {
  if (typeof event !== "object") return formatLabel(event);
  if ("bit" in event) return `bit(${event.bit})`;
  if ("above" in event) return `above(${event.above})`;
  return "not" in event ? `not(${formatEvent(event.not)})` : `{${event.map(formatLabel)}}`;
}

const valuesByOutcomes = /* @__PURE__ */ new WeakMap<Outcomes, readonly number[]>();

/** The values that `bit(i)` reads: the labels if the text of each is a non-negative safe integer, or else the indices. */
export function getOutcomeValues(outcomes: Outcomes): readonly number[] {
  if (outcomes.isNumbered) return outcomes.labels as readonly number[];
  return valuesByOutcomes.getOrInsertComputed(outcomes, ({ labels }) => {
    const isInteger = labels.every((label) => /^\d+$/.test(String(label)) && Number.isSafeInteger(Number(label)));
    return labels.map((label, index) => (isInteger ? Number(label) : index));
  });
}

/** Returns 1 for each outcome whose values all exceed `threshold`. No outcome may have values on both sides. */
function resolveThreshold(argument: string, threshold: number, { labels, grid }: Outcomes): number[] {
  const values = grid?.upperEdges ?? labels.map((label) => Number(String(label).trim() || NaN));
  if (values.some(Number.isNaN)) {
    throw createArgumentError(argument, "outcomes that are numbers, for above(x)", labels, "INVALID_RULE");
  }
  const split = grid?.lowerEdges.findIndex((edge, outcome) => edge < threshold && threshold < values[outcome]) ?? -1;
  if (split < 0) return values.map((value) => Number(value > threshold));
  const expected = `a point of the grid in above(x), such as ${labels[split - 1]} or ${labels[split + 1]}`;
  throw createArgumentError(argument, expected, threshold, "INVALID_RULE");
}

/** Returns 1 for each symbol in `event`, and 0 for the others. The missing symbol is in no event. */
export function resolveEvent(argument: string, event: RuleEvent, outcomes: Outcomes): Uint8Array {
  const membership = new Uint8Array(outcomes.symbolCount);
  if (typeof event === "object" && "bit" in event) {
    const values = getOutcomeValues(outcomes);
    const bitValue = 2 ** event.bit;
    for (let symbol = 0; symbol < values.length; symbol++) membership[symbol] = (values[symbol] / bitValue) & 1;
  } else if (typeof event === "object" && "above" in event) {
    membership.set(resolveThreshold(argument, event.above, outcomes));
  } else if (typeof event === "object" && "not" in event) {
    const complement = resolveEvent(argument, event.not, outcomes);
    for (let symbol = 0; symbol < outcomes.count; symbol++) membership[symbol] = 1 - complement[symbol];
  } else {
    for (const label of [event].flat()) membership[outcomes.getIndex(argument, label, "INVALID_RULE")] = 1;
  }
  return membership;
}

/**
 * The event of the outcomes whose value has bit `index` set, from 0 for the lowest. If the labels are not all
 * non-negative integers, the value of an outcome is its index.
 *
 * @example
 * rules.lag(100, rules.bit(3));
 */
export function bit(index: number): RuleEvent {
  return { bit: validateInteger("bit", index, 0, MAX_BIT_INDEX) };
}

/**
 * The event of the values that exceed `threshold`. The outcomes must be numbers, or come from the option `range`, in
 * which case `threshold` must be a point of the grid.
 *
 * @example
 * rules.after(rules.above(0.5));
 */
export function above(threshold: number): RuleEvent {
  return validateEvent("threshold", { above: threshold });
}

/**
 * The event of the outcomes that are not in `event`. A missing trial is in neither.
 *
 * @example
 * rules.after(rules.not("rain"));
 */
export function not(event: RuleEvent): RuleEvent {
  return validateEvent("not", { not: event });
}
