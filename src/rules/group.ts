import { computeLog } from "../core/elementary.ts";
import { CredalError } from "../core/errors.ts";
import type { Term, TermShape } from "./term.ts";
import { type Condition, isPartition, type Partition } from "./term.ts";

/** Joins the keys of terms. No key contains it. */
const KEY_SEPARATOR = "\n";

function getTermKey(term: Term): string {
  return term.getKey();
}

/** Equal lists of terms have equal keys. */
export function getGroupKey(terms: readonly Term[], getKey: (term: Term) => string = getTermKey): string {
  return terms.length === 1 ? getKey(terms[0]) : terms.map(getKey).join(KEY_SEPARATOR);
}

/** A conjunction of terms. It has a rule for each choice of one cell from every partition, and no two rules overlap. */
export class RuleGroup {
  readonly terms: readonly Term[];
  /** The digits of a rule's index, from the most significant. One that grows is first, so indices stay stable. */
  readonly partitions: readonly Partition[];
  /** The group selects no position below `start` or from `end` on. */
  readonly start: number = 0;
  readonly end: number = Infinity;
  weight = 0;

  constructor(terms: readonly Term[]) {
    this.terms = terms;
    const partitions: Partition[] = [];
    for (const term of terms) {
      this.start = Math.max(this.start, term.start);
      this.end = Math.min(this.end, term.end);
      if (!isPartition(term)) continue;
      if (term.grows) partitions.unshift(term);
      else partitions.push(term);
    }
    if (partitions[1]?.grows) {
      throw new CredalError("INVALID_RULE", "a conjunction takes at most one of blocks and epochs", "rules");
    }
    this.partitions = partitions;
  }

  /** The shape of the group's term, if it has only one. */
  get shape(): TermShape | undefined {
    return this.terms.length === 1 ? this.terms[0].shape : undefined;
  }

  countRules(trialCount: number): number {
    return this.partitions.reduce((count, partition) => count * partition.countCells(trialCount), 1);
  }

  /** The conditions of one rule, in the order in which they were written. */
  getConditions(rule: number): Condition[] {
    const conditions = this.terms.slice();
    for (let digit = this.partitions.length - 1, rest = rule; digit >= 0; digit--) {
      const partition = this.partitions[digit];
      const radix = digit === 0 ? Infinity : partition.countCells(0);
      conditions[this.terms.indexOf(partition)] = partition.getCondition(rest % radix);
      rest = Math.floor(rest / radix);
    }
    return conditions as Condition[];
  }

  /** Writes -ln(weight) for each rule to the indices from `from` up to `to`. */
  writePenalties(penalties: Float64Array, from: number, to: number, trialCount: number): void {
    let stride = to - from;
    let sharedPenalty = -computeLog(this.weight);
    for (const partition of this.partitions)
      if (!partition.getShare) sharedPenalty += computeLog(partition.countCells(trialCount));
    penalties.fill(sharedPenalty, from, to);
    for (const partition of this.partitions) {
      const cellCount = partition.countCells(trialCount);
      stride /= cellCount;
      if (!partition.getShare) continue;
      for (let first = from, cell = 0; first < to; first += stride) {
        const penalty = -computeLog(partition.getShare(cell));
        for (let rule = first; rule < first + stride; rule++) penalties[rule] += penalty;
        cell = cell + 1 === cellCount ? 0 : cell + 1;
      }
    }
  }
}
