import { createArgumentError } from "../../core/errors.ts";
import { convertDecimal, type Fraction, MAX_DECIMAL_DIGITS } from "../../core/fraction.ts";
import type { Outcomes } from "../../core/outcomes.ts";
import { validateEnum } from "../../core/validation.ts";
import type { FrequencyPlanes } from "../../wasm/history-planes.ts";
import type { Mask } from "../../wasm/mask.ts";
import { formatEvent, type RuleEvent, resolveEvent, validateEvent } from "../events.ts";
import { createSingleFamily } from "../family.ts";
import { defineRule, READS_HISTORY } from "../kind.ts";
import { Condition } from "../term.ts";
import { createEventResource, getHistoryPlanes, getObservedPlane } from "../terms/event-planes.ts";

const MAX_DENOMINATOR = 10 ** MAX_DECIMAL_DIGITS;

type FrequencyArguments = readonly [event: RuleEvent, operator: "<" | ">", threshold: number | string];

function parseThreshold(threshold: unknown): Fraction {
  const match = typeof threshold === "string" ? /^(\d{1,16})\/(\d{1,16})$/.exec(threshold) : null;
  const { numerator, denominator } = Number.isFinite(threshold)
    ? convertDecimal(threshold as number)
    : { numerator: BigInt(match?.[1] ?? 0), denominator: BigInt(match?.[2] ?? 0) };
  if (numerator >= 0 && numerator <= denominator && denominator > 0 && denominator <= MAX_DENOMINATOR) {
    return { numerator, denominator };
  }
  const forms = `at most ${MAX_DECIMAL_DIGITS} decimal places, or a fraction such as "1/3" with a denominator up to 1e${MAX_DECIMAL_DIGITS}`;
  throw createArgumentError("frequency: threshold", `a number from 0 to 1 with ${forms}`, threshold);
}

function formatFrequency([event, operator, threshold]: FrequencyArguments): string {
  return `frequency(${formatEvent(event)})${operator}${threshold}`;
}

/** The number of trials in an event, and the number that are not missing. */
function countHits(counts: Float64Array, membership: Uint8Array, outcomeCount: number): [number, number] {
  let hitCount = 0;
  let observedCount = 0;
  for (let symbol = 0; symbol < outcomeCount; symbol++) {
    hitCount += membership[symbol] * counts[symbol];
    observedCount += counts[symbol];
  }
  return [hitCount, observedCount];
}

class FrequencyCondition extends Condition<FrequencyPlanes> {
  readonly #args: FrequencyArguments;

  constructor(args: FrequencyArguments, outcomes: Outcomes) {
    super();
    const [event, , threshold] = args;
    const membership = resolveEvent("rules: frequency", event, outcomes);
    const spec = createEventResource(membership);
    this.#args = args;
    this.resource = {
      key: `frequency ${threshold} ${spec.key}`,
      create: (context) =>
        getHistoryPlanes(context).createFrequencyPlanes(
          context.getResource(spec),
          getObservedPlane(context, outcomes),
          parseThreshold(threshold),
          () => countHits(context.getOverallCounts(), membership, outcomes.count),
        ),
    };
  }

  getName(): string {
    return formatFrequency(this.#args);
  }

  override restrictMask(mask: Mask, { below, above }: FrequencyPlanes): void {
    const [, operator] = this.#args;
    mask.keepPlane(operator === "<" ? below : above);
  }
}

/**
 * The trials before which the frequency of `event`, among all earlier trials that are not missing, is below or above
 * `threshold`. That is a number of at most 15 decimal places or a fraction such as "1/3", and the comparison is exact.
 *
 * @example
 * rules.frequency(1, "<", "1/3");
 */
export const frequency = /* @__PURE__ */ defineRule({
  name: "frequency",
  syntax: {
    "frequency(E)<q": "the frequency of E before t is below q, such as 0.4 or 1/3",
    "frequency(E)>q": "the frequency of E before t is above q",
  },
  traits: { ...READS_HISTORY, isStateful: true },
  validateArguments(event: RuleEvent, operator: "<" | ">", threshold: number | string): FrequencyArguments {
    parseThreshold(threshold);
    return [
      validateEvent("frequency: event", event),
      validateEnum("frequency: operator", operator, ["<", ">"]),
      threshold,
    ];
  },
  formatRule: formatFrequency,
  expandTerms: (args, { outcomes }) => createSingleFamily(new FrequencyCondition(args, outcomes)),
});
