// Puts the single rules among the candidates into a layout with their weights, so that any test can use them.

import type { Counts } from "../core/counts.ts";
import { computeExp } from "../core/elementary.ts";
import { sumValues } from "../core/vectors.ts";
import type { Snapshot } from "../engine/snapshot.ts";
import { RuleGroup } from "../rules/group.ts";
import { RuleLayout } from "../rules/layout.ts";
import { isPartition } from "../rules/term.ts";
import type { SearchedSnapshot } from "./search-result.ts";
import type { SearchSettings } from "./settings.ts";

export interface ExtendedSnapshot {
  /** The fixed rules, and then the single rules of the candidates. */
  readonly snapshot: Snapshot;
  /** For each candidate, the index of its first rule, if it has single rules. */
  readonly firstRules: readonly number[];
  /** Returns the snapshot with only those appended rules that are in `rules`, and the new index of each rule. */
  selectRules(rules: ReadonlySet<number>): { snapshot: Snapshot; mapRule: (rule: number) => number };
}

interface AppendedRule {
  readonly name: string;
  readonly group: RuleGroup;
  readonly counts: Float64Array;
}

function appendRules({ layout, counts, ranges, search }: SearchedSnapshot, rules: readonly AppendedRule[]): Snapshot {
  if (rules.length === 0) return { layout, counts, ranges };
  const windows = search?.windows;
  return {
    layout: new RuleLayout(layout.ruleSet.appendGroups(rules.map(({ group }) => group)), layout.trialCount),
    counts: concatenateTables([counts, ...rules.map((rule) => rule.counts)]),
    ranges: windows
      ? concatenateTables([ranges, ...rules.map(({ name }) => windows.get(name) as Float64Array)])
      : ranges,
  };
}

function concatenateTables(tables: readonly Counts[]): Float64Array {
  const result = new Float64Array(sumValues(tables.map(({ length }) => length)));
  let offset = 0;
  for (const table of tables) {
    result.set(table, offset);
    offset += table.length;
  }
  return result;
}

export function listSingleRules({ search }: SearchedSnapshot): string[] {
  return search?.candidates.flatMap(({ rules, terms }) => (isPartition(terms[0]) ? [] : rules)) ?? [];
}

export function extendSnapshot(fixed: SearchedSnapshot, search: SearchSettings | undefined): ExtendedSnapshot {
  const { ruleCount, ruleSet } = fixed.layout;
  const { symbolCount } = ruleSet.outcomes;
  const appended: AppendedRule[] = [];
  const firstRules = (fixed.search?.candidates ?? []).map(({ rules, terms, counts, logWeight }) => {
    const firstRule = ruleCount + appended.length;
    terms.forEach((term, index) => {
      if (isPartition(term)) return;
      const group = new RuleGroup([term]);
      group.weight = computeExp((search as SearchSettings).logWeight + logWeight);
      appended.push({
        name: rules[index],
        group,
        counts: counts.subarray(index * symbolCount, (index + 1) * symbolCount),
      });
    });
    return firstRule;
  });
  return {
    snapshot: appendRules(fixed, appended),
    firstRules,
    selectRules: (rules) => {
      const kept = [...rules].filter((rule) => rule >= ruleCount).sort((a, b) => a - b);
      return {
        snapshot: appendRules(
          fixed,
          kept.map((rule) => appended[rule - ruleCount]),
        ),
        mapRule: (rule) => (rule < ruleCount ? rule : ruleCount + kept.indexOf(rule)),
      };
    },
  };
}
