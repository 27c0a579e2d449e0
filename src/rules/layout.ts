import { findBinIndex } from "../core/binary-search.ts";
import type { Counts } from "../core/counts.ts";
import type { RuleSet } from "./rule-set.ts";
/** Numbers the rules that a sequence of one length has, group by group. Rule 0 is `all`. */
export class RuleLayout {
  readonly ruleSet: RuleSet;
  readonly trialCount: number;
  /** The index of each group's first rule, followed by `ruleCount`. */
  readonly offsets: number[] = [0];
  readonly ruleCount: number = 0;

  constructor(ruleSet: RuleSet, trialCount: number) {
    this.ruleSet = ruleSet;
    this.trialCount = trialCount;
    for (const group of ruleSet.groups) {
      this.ruleCount += group.countRules(trialCount);
      this.offsets.push(this.ruleCount);
    }
  }

  /** The number of counts in a table indexed as [rule][symbol]. */
  get counterCount(): number {
    return this.ruleCount * this.ruleSet.outcomes.symbolCount;
  }

  resizeTo(trialCount: number): RuleLayout {
    return trialCount === this.trialCount ? this : new RuleLayout(this.ruleSet, trialCount);
  }

  findGroupIndex(rule: number): number {
    return findBinIndex(this.offsets, rule) - 1;
  }

  getRuleName(rule: number): string {
    const index = this.findGroupIndex(rule);
    const conditions = this.ruleSet.groups[index].getConditions(rule - this.offsets[index]);
    return conditions.map((condition) => condition.getName()).join("&") || "all";
  }

  /** -ln(weight) for each rule. */
  computePenalties(): Float64Array {
    const penalties = new Float64Array(this.ruleCount);
    this.ruleSet.groups.forEach((group, index) => {
      group.writePenalties(penalties, this.offsets[index], this.offsets[index + 1], this.trialCount);
    });
    return penalties;
  }

  /**
   * Converts a table with `width` values for each rule of `source` to this layout. New rules get zeros. The result is
   * `table` itself if the layouts have the same rules.
   */
  remapTable<Table extends Counts>(table: Table, source: RuleLayout, width: number): Table | Float64Array {
    if (source.ruleCount === this.ruleCount) return table;
    const copy = new Float64Array(this.ruleCount * width);
    for (let index = 0; index + 1 < this.offsets.length; index++) {
      const first = source.offsets[index];
      const ruleCount = Math.min(source.offsets[index + 1] - first, this.offsets[index + 1] - this.offsets[index]);
      copy.set(table.subarray(first * width, (first + ruleCount) * width), this.offsets[index] * width);
    }
    return copy;
  }
}
