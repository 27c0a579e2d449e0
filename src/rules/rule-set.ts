import { CredalError, createArgumentError } from "../core/errors.ts";
import { formatInteger, formatValue } from "../core/format.ts";
import { MAX_COUNTS, MAX_RULES } from "../core/limits.ts";
import type { Outcomes } from "../core/outcomes.ts";
import type { Conjunction } from "./descriptions.ts";
import type { Family } from "./family.ts";
import { getGroupKey, RuleGroup } from "./group.ts";
import type { RuleTraits } from "./kind.ts";
import { SEARCH_KINDS, type SearchKind } from "./kinds/search.ts";
import { combineTraits, expandAtom } from "./lookup.ts";
import { createRuleLimitError, substituteAbbreviations } from "./normalize.ts";
import type { Term } from "./term.ts";
import { type Condition, isPartition } from "./term.ts";
import type { ColumnPartitioner } from "./terms/columns.ts";

function validateRuleCount(ruleCount: number, outcomeCount: number): void {
  if (ruleCount > MAX_RULES) throw createRuleLimitError(ruleCount);
  if (ruleCount * outcomeCount <= MAX_COUNTS) return;
  const received = `${formatInteger(ruleCount)} rules times ${outcomeCount} outcomes`;
  throw new CredalError(
    "LIMIT_EXCEEDED",
    `expected at most ${formatInteger(MAX_COUNTS)} counts, got ${received}`,
    "rules",
  );
}

interface Choice {
  readonly terms: Term[];
  readonly share: number;
}

/** Each choice of one term from the first `count` of `families`, with the product of their shares. */
function multiplyFamilies(families: readonly Family[], count = families.length): Choice[] {
  const factors = families[count - 1].createTerms();
  if (count === 1) return factors.map(({ term, share }) => ({ terms: [term], share }));
  return multiplyFamilies(families, count - 1).flatMap(({ terms, share }) =>
    factors.map((factor) => ({ terms: [...terms, factor.term], share: share * factor.share })),
  );
}

function isSearch(atoms: Conjunction): boolean {
  return atoms.length === 1 && atoms[0].kind === "search";
}

function listSearchKinds(searches: readonly Conjunction[]): readonly SearchKind[] {
  if (searches.length === 0) return [];
  return SEARCH_KINDS.filter((kind) => searches.some(([{ args }]) => args.length === 0 || args.includes(kind)));
}

/** A group whose counts sum to those of a coarser one. The two differ only in the partition at index `digit`. */
export interface Refinement {
  readonly finer: RuleGroup;
  readonly digit: number;
}

/**
 * The groups that some rules expand to, with their weights, for a sequence of any length. The first group is `all`.
 * Weights sum to at most 1 and never depend on the trials. `all`, each family, the single rules taken together, and the
 * search get equal parts, so that a simple rule is not charged for the size of another family.
 */
export class RuleSet {
  /** With abbreviations replaced, so that a stored copy does not depend on what they stand for later. */
  readonly conjunctions: readonly Conjunction[];
  readonly outcomes: Outcomes;
  readonly traits: RuleTraits;
  /** The kinds of rule to search for, which have no groups. They share `partWeight` equally. */
  readonly searchKinds: readonly SearchKind[];
  /** The weight of `all`, and of each family. */
  readonly partWeight: number;
  readonly groups: RuleGroup[] = [];
  /** How many earlier trials any rule reads. */
  historyDepth = 0;
  /** Whether a longer sequence has more rules. */
  grows = false;
  readonly #groupsByKey = new Map<string, RuleGroup>();
  /** The term that is defined on the fewest trials. */
  #shortestTerm: Term | undefined;

  /** Rejects rules that exceed the limits at `trialCount` before it builds them. */
  constructor(
    conjunctions: readonly Conjunction[],
    outcomes: Outcomes,
    trialCount: number,
    partitionColumn?: ColumnPartitioner,
  ) {
    this.conjunctions = substituteAbbreviations(conjunctions, outcomes);
    this.outcomes = outcomes;
    this.traits = combineTraits(this.conjunctions);
    this.searchKinds = listSearchKinds(this.conjunctions.filter(isSearch));
    const context = { outcomes, partitionColumn };
    const families: Family[][] = [];
    let ruleCount = 1;
    for (const atoms of this.conjunctions) {
      if (isSearch(atoms)) continue;
      const factors = atoms.map((atom) => expandAtom(atom, context));
      families.push(factors);
      ruleCount += factors.reduce((count, family) => count * family.countRules(Math.max(trialCount, 1)), 1);
    }
    validateRuleCount(ruleCount, outcomes.count);
    this.partWeight = this.#addWeightedGroups(families);
  }

  /** A set with the groups of this one and then `groups`. It has no conjunctions, so it cannot be stored or sent. */
  appendGroups(groups: readonly RuleGroup[]): RuleSet {
    const result = new RuleSet([], this.outcomes, 0);
    result.groups.length = 0;
    for (const group of [...this.groups, ...groups]) result.#registerGroup(group);
    return result;
  }

  #registerGroup(group: RuleGroup): RuleGroup {
    this.groups.push(group);
    this.grows ||= group.partitions[0]?.grows ?? false;
    for (const term of group.terms) {
      this.historyDepth = Math.max(this.historyDepth, term.historyDepth);
      if (term.maxTrialCount < (this.#shortestTerm?.maxTrialCount ?? Infinity)) this.#shortestTerm = term;
    }
    return group;
  }

  /** Returns the weight of one part. */
  #addWeightedGroups(families: readonly (readonly Family[])[]): number {
    const products = families.map((factors) => multiplyFamilies(factors));
    const isSingle = products.map((choices) => !choices[0].terms.some(isPartition));
    const singleCount = isSingle.filter(Boolean).length;
    const part =
      1 / (1 + products.length - singleCount + Math.min(singleCount, 1) + Math.min(this.searchKinds.length, 1));
    this.#addGroup([], part);
    products.forEach((choices, index) => {
      for (const { terms, share } of choices)
        this.#addGroup(terms, (part * share) / (isSingle[index] ? singleCount : 1));
    });
    return part;
  }

  #addGroup(terms: Term[], weight: number): void {
    const key = getGroupKey(terms);
    this.#groupsByKey.getOrInsertComputed(key, () => this.#registerGroup(new RuleGroup(terms))).weight += weight;
  }

  /** Finds a group that makes a pass for `group` unnecessary: modulus 6 gives modulus 3, and depth 10 gives depth 9. */
  findRefinement(group: RuleGroup): Refinement | undefined {
    for (let digit = 0; digit < group.partitions.length; digit++) {
      const partition = group.partitions[digit];
      const finerKey = partition.getFinerKey();
      if (finerKey === undefined) continue;
      const finer = this.#groupsByKey.get(
        getGroupKey(group.terms, (term) => (term === partition ? finerKey : term.getKey())),
      );
      if (finer) return { finer, digit };
    }
    return undefined;
  }

  countRules(trialCount: number): number {
    return this.groups.reduce((sum, group) => sum + group.countRules(trialCount), 0);
  }

  fitsLimits(trialCount: number): boolean {
    return this.countRules(trialCount) <= Math.min(MAX_RULES, MAX_COUNTS / this.outcomes.count);
  }

  /** Rejects a length at which the rules exceed their limits or are not defined. */
  validateLength(trialCount: number): void {
    if (this.grows) validateRuleCount(this.countRules(trialCount), this.outcomes.count);
    this.validateCoverage(trialCount);
  }

  /** The number of trials on which every rule is defined. */
  get maxTrialCount(): number {
    return this.#shortestTerm?.maxTrialCount ?? Infinity;
  }

  validateCoverage(trialCount: number): void {
    const term = this.#shortestTerm;
    if (!term || term.maxTrialCount >= trialCount) return;
    const argument = `mask ${formatValue((term as Condition).getName())}`;
    const expected = `a mark for each of ${formatInteger(trialCount)} trials`;
    throw createArgumentError(argument, expected, term.maxTrialCount, "INVALID_RULE");
  }
}
