// Operations on any atom, which dispatch through the registry.

import { callBuilder } from "../core/builder-call.ts";
import { CredalError } from "../core/errors.ts";
import type { Atom, Conjunction } from "./descriptions.ts";
import type { Family } from "./family.ts";
import type { ExpansionContext, RuleKind, RuleTraits } from "./kind.ts";
import { findBuilderRuleKind, formatCall, READS_POSITION } from "./kind.ts";
import * as builders from "./registry.ts";

export function listRuleKinds(): RuleKind[] {
  return Object.values(builders).flatMap((builder) => findBuilderRuleKind(builder) ?? []);
}

export function isRuleName(name: unknown): name is keyof typeof builders {
  return (
    name === "and" ||
    (typeof name === "string" &&
      Object.hasOwn(builders, name) &&
      findBuilderRuleKind(builders[name as keyof typeof builders]) !== undefined)
  );
}

export function getRuleKind({ kind }: Atom): RuleKind {
  return findBuilderRuleKind(builders[kind as keyof typeof builders]) as RuleKind;
}

/** Validates `args` for the kind with this `name`. */
export function createAtom(name: string, args: readonly unknown[]): Atom {
  return callBuilder(builders, name, args);
}

export function expandAtom(atom: Atom, context: ExpansionContext): Family {
  const { expandTerms } = getRuleKind(atom);
  if (expandTerms) return expandTerms(atom.args, context);
  throw new CredalError("INVALID_RULE", `${atom.kind} cannot be part of a conjunction`, "rules");
}

export function formatAtom(atom: Atom): string {
  return getRuleKind(atom).formatRule?.(atom.args) ?? formatCall(atom.kind, atom.args);
}

/** The name of the column that `atom` reads, if it reads one. */
export function getAtomColumn(atom: Atom): string | undefined {
  return getRuleKind(atom).column && (atom.args[0] as string);
}

/** The traits of all of `conjunctions` together. */
export function combineTraits(conjunctions: readonly Conjunction[]): RuleTraits {
  const combined = { ...READS_POSITION, hasFiniteState: true };
  for (const atoms of conjunctions) {
    for (const atom of atoms) {
      const { traits } = getRuleKind(atom);
      combined.readsOutcomes ||= traits.readsOutcomes;
      combined.isStateful ||= traits.isStateful;
      combined.hasFiniteState &&= !traits.isStateful || traits.hasFiniteState === true;
      combined.isSerializable &&= traits.isSerializable;
      combined.callsUserCode ||= traits.callsUserCode;
    }
  }
  return combined;
}
