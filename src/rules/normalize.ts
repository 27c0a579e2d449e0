import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatInteger, formatValue } from "../core/format.ts";
import { MAX_CONJUNCTION_LENGTH, MAX_RULE_DEPTH, MAX_RULES } from "../core/limits.ts";
import type { Outcomes } from "../core/outcomes.ts";
import { validateInteger } from "../core/validation.ts";
import type { Atom, Conjunction, RuleDescription, Rules } from "./descriptions.ts";
import { createAtom, getRuleKind, isRuleName } from "./lookup.ts";
import { parseRules } from "./syntax.ts";

export function createRuleLimitError(ruleCount: number): CredalError {
  const received = ruleCount < 1e15 ? formatInteger(ruleCount) : "far more";
  return new CredalError(
    "LIMIT_EXCEEDED",
    `expected at most ${formatInteger(MAX_RULES)} rules, got ${received}`,
    "rules",
  );
}

function validateConjunctionLength(length: number): void {
  validateInteger("rules: the number of rules in a conjunction", length, 0, MAX_CONJUNCTION_LENGTH);
}

function expandRules(rules: unknown, depth = 0): Conjunction[] {
  if (depth > MAX_RULE_DEPTH) {
    const message = `expected at most ${MAX_RULE_DEPTH} levels of nesting, got more or a cycle`;
    throw new CredalError("LIMIT_EXCEEDED", message, "rules");
  }
  if (typeof rules === "string") return parseRules(rules);
  if (Array.isArray(rules)) return rules.flatMap((child) => expandRules(child, depth + 1));
  const { kind, args } = (rules ?? {}) as Partial<RuleDescription>;
  if (!isRuleName(kind) || !Array.isArray(args)) {
    throw createArgumentError("rules", "text, a description from `rules`, or an array of those", rules, "INVALID_RULE");
  }
  if (kind !== "and") return [[createAtom(kind, args)]];
  validateConjunctionLength(args.length);
  const factors = args.map((child) => expandRules(child, depth + 1));
  const count = factors.reduce((product, factor) => product * factor.length, 1);
  if (count > MAX_RULES) throw createRuleLimitError(count);
  return factors.reduce((left, right) => left.flatMap((a) => right.map((b) => [...a, ...b])), [[]]);
}

function validateUniqueNames(conjunctions: readonly Conjunction[]): void {
  const atomsByName = new Map<unknown, Atom>();
  for (const atom of conjunctions.flat()) {
    const { isSameDefinition } = getRuleKind(atom);
    if (!isSameDefinition) continue;
    const first = atomsByName.getOrInsert(atom.args[0], atom);
    if (first === atom || (first.kind === atom.kind && isSameDefinition(first.args, atom.args))) continue;
    throw new CredalError("INVALID_RULE", `two different rules are named ${formatValue(atom.args[0])}`, "rules");
  }
}

/** The results for the latest rule texts, since loops over sequences or groups repeat a text and its abbreviations. */
const conjunctionsByText = /* @__PURE__ */ new Map<unknown, readonly Conjunction[]>();
const MAX_CACHED_TEXTS = 4;

/** Validates the `rules` option, and converts it to a list of conjunctions without `all`. */
export function normalizeRules(rules: unknown): readonly Conjunction[] {
  const cached = conjunctionsByText.get(rules);
  if (cached) return cached;
  const expanded = expandRules(rules).map((atoms) => atoms.filter((atom) => atom.kind !== "all"));
  for (const { length } of expanded) validateConjunctionLength(length);
  validateUniqueNames(expanded);
  const conjunctions = expanded.filter((atoms) => atoms.length > 0);
  if (typeof rules !== "string") return conjunctions;
  if (conjunctionsByText.size === MAX_CACHED_TEXTS) conjunctionsByText.clear();
  conjunctionsByText.set(rules, conjunctions);
  return conjunctions;
}

/** Replaces each abbreviation, such as `basic`, by the rules that it stands for. */
export function substituteAbbreviations(
  conjunctions: readonly Conjunction[],
  outcomes: Outcomes,
): readonly Conjunction[] {
  const substitute = (atom: Atom): Rules => getRuleKind(atom).substituteRules?.(atom.args, outcomes) ?? atom;
  const hasAbbreviation = (atoms: Conjunction): boolean => atoms.some((atom) => getRuleKind(atom).substituteRules);
  if (!conjunctions.some(hasAbbreviation)) return conjunctions;
  return conjunctions.flatMap((atoms) =>
    hasAbbreviation(atoms)
      ? normalizeRules(atoms.length === 1 ? substitute(atoms[0]) : { kind: "and", args: atoms.map(substitute) })
      : [atoms],
  );
}

/** The inverse of `normalizeRules`. */
export function createRulesOption(conjunctions: readonly Conjunction[]): Rules {
  return conjunctions.map((args) => ({ kind: "and", args }));
}
