import type { Term } from "./term.ts";
import { isPartition } from "./term.ts";
export interface WeightedTerm {
  readonly term: Term;
  /** The term's share of its family's weight. */
  readonly share: number;
}

/** What an atom expands to. Its size is known before any term is built, so that limits are checked cheaply. */
export interface Family {
  countRules(trialCount: number): number;
  createTerms(): WeightedTerm[];
}

/** Shares that sum to 1 over j = 1 to `count` and are proportional to 1/j, so that simple rules get more. */
export function createHarmonicShares(count: number): (j: number) => number {
  let sum = 0;
  for (let j = 1; j <= count; j++) sum += 1 / j;
  return (j) => 1 / (j * sum);
}

/** In a family of unknown size, the j-th cell to appear, which has index j - 1, gets 1/(j(j+1)). */
export function getArrivalShare(cell: number): number {
  return 1 / ((cell + 1) * (cell + 2));
}

export function createSingleFamily(term: Term): Family {
  return {
    countRules: (trialCount) => (isPartition(term) ? term.countCells(trialCount) : 1),
    createTerms: () => [{ term, share: 1 }],
  };
}

/** The terms `createTerm(1)` to `createTerm(termCount)` with harmonic shares. Together they have `ruleCount` rules. */
export function createHarmonicFamily(termCount: number, ruleCount: number, createTerm: (j: number) => Term): Family {
  return {
    countRules: () => ruleCount,
    createTerms: () => {
      const getShare = createHarmonicShares(termCount);
      const terms: WeightedTerm[] = [];
      for (let j = 1; j <= termCount; j++) terms.push({ term: createTerm(j), share: getShare(j) });
      return terms;
    },
  };
}
