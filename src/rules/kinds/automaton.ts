import { createArgumentError } from "../../core/errors.ts";
import { formatValue } from "../../core/format.ts";
import { validateInteger, validateList, validateOptionKeys } from "../../core/validation.ts";
import { AutomatonRunner } from "../../wasm/automaton.ts";
import type { Mask } from "../../wasm/mask.ts";
import { createSingleFamily } from "../family.ts";
import { defineRule, READS_HISTORY } from "../kind.ts";
import { NamedCondition, validateRuleName } from "../terms/named.ts";

const MAX_STATES = 2 ** 16;

/**
 * A finite automaton. It selects a trial when the outcomes before it have led to a state in `select`.
 *
 * @example
 * const parity: Automaton = { transitions: [[0, 1], [1, 0]], select: [1] };
 */
export interface Automaton {
  /** `transitions[state][outcome]` is the next state. Outcomes are in the order of `result.outcomes`. */
  readonly transitions: readonly (readonly number[])[];
  readonly select: readonly number[];
  /** The first state, to which a missing trial also leads. Default 0. */
  readonly start?: number | undefined;
}

class AutomatonCondition extends NamedCondition<AutomatonRunner> {
  readonly #symbolCount: number;

  constructor(name: string, { transitions, select, start }: Required<Automaton>, symbolCount: number) {
    super(name);
    this.#symbolCount = symbolCount;
    this.resource = {
      key: this.getKey(),
      create: ({ block }) => new AutomatonRunner(block, transitions, select, start),
    };
  }

  override restrictMask(mask: Mask, runner: AutomatonRunner): void {
    runner.restrictMask(mask);
  }

  override estimateMaskCost(): number {
    return this.#symbolCount === 2 ? 0.2 : 0.7;
  }
}

function validateAutomaton(definition: Automaton): Required<Automaton> {
  validateOptionKeys("automaton", definition, ["transitions", "select", "start"]);
  const rows = validateList("automaton: transitions", definition.transitions, "one row for each state");
  validateInteger("automaton: the number of states", rows.length, 1, MAX_STATES);
  const validateState = (argument: string, value: unknown): number =>
    validateInteger(argument, value, 0, rows.length - 1, "INVALID_ARGUMENT");
  const validateStates = (argument: string, values: unknown): number[] =>
    validateList(argument, values, "a list of states").map((value) => validateState(argument, value));
  return {
    transitions: rows.map((row, index) => validateStates(`automaton: transitions[${index}]`, row)),
    select: validateStates("automaton: select", definition.select),
    start: validateState("automaton: start", definition.start ?? 0),
  };
}

/**
 * The trials that a finite automaton selects, from the outcomes before them.
 *
 * @example
 * rules.automaton("odd ones", { transitions: [[0, 1], [1, 0]], select: [1] });
 */
export const automaton = /* @__PURE__ */ defineRule({
  name: "automaton",
  syntax: {},
  traits: { ...READS_HISTORY, isStateful: true, hasFiniteState: true },
  validateArguments: (name: string, definition: Automaton) => [
    validateRuleName("automaton: name", name),
    validateAutomaton(definition),
  ],
  expandTerms([name, definition], { outcomes: { count, symbolCount } }) {
    const row = definition.transitions.find(({ length }) => length !== count);
    if (!row) return createSingleFamily(new AutomatonCondition(name, definition, symbolCount));
    const expected = `${count} transitions from each state`;
    throw createArgumentError(`automaton ${formatValue(name)}`, expected, row, "INVALID_RULE");
  },
  formatRule: ([name]) => name,
  isSameDefinition: (a, b) => JSON.stringify(a) === JSON.stringify(b),
});
