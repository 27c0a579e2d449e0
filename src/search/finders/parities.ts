import { selectBest } from "../../core/select-best.ts";
import { findMax } from "../../core/vectors.ts";
import { parity } from "../../rules/kinds/parity.ts";
import type { ParityScore } from "../../wasm/plane-analyzer.ts";
import { TABLE_ROW_LENGTH } from "../../wasm/plane-analyzer.ts";
import { getLogParityWeight } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";
import { findRecurrenceLags, getRecurrenceLength } from "./linear-recurrence.ts";

/** Beside a short parity with this score, no exact recurrence is proposed. */
const MIN_SHORT_PARITY_SCORE = 30;

let cachedPenalties: Float64Array | undefined;

/** -ln of the weight of both remainders, indexed as [largest lag][number of lags]. */
function getPenalties(): Float64Array {
  if (cachedPenalties) return cachedPenalties;
  cachedPenalties = new Float64Array(TABLE_ROW_LENGTH * TABLE_ROW_LENGTH).fill(Infinity);
  for (let maxLag = 2; maxLag < TABLE_ROW_LENGTH; maxLag++) {
    for (let lagCount = 2; lagCount <= maxLag; lagCount++)
      cachedPenalties[maxLag * TABLE_ROW_LENGTH + lagCount] = -getLogParityWeight(lagCount, maxLag) - Math.LN2;
  }
  return cachedPenalties;
}

/** The score assumes that a recurrence of the first trials goes on to predict every trial. */
function findExactParity({ analyzer, event, reach, symbols }: FinderContext): ParityScore[] {
  const bits = symbols
    .subarray(0, getRecurrenceLength(reach.maxRecurrenceLag))
    .map((symbol) => event.membership[symbol]);
  const lags = findRecurrenceLags(bits);
  if (lags.length < 2) return [];
  const hits = analyzer.frequency * analyzer.trialCount;
  return [{ lags, score: analyzer.computeSplitRatio(hits, hits) + getLogParityWeight(lags.length, findMax(lags)) }];
}

export function findParities(context: FinderContext, minScore: number): Proposal[] {
  const { analyzer, event, reach } = context;
  const entries = analyzer.findParities(getPenalties(), minScore);
  if (reach.maxPairedLag > 0) {
    const getLogPairWeight = (maxLag: number): number => getLogParityWeight(2, maxLag) + Math.LN2;
    analyzer.countLagPairs(
      // The chi-squared statistic is an upper bound on the ratio, and needs no logarithm.
      (maxLag) => (maxLag <= analyzer.depth ? Infinity : minScore - getLogPairWeight(maxLag)),
      (minLag, maxLag, selected, hits, trialCount) => {
        const score = analyzer.computeSplitRatio(selected, hits, trialCount) + getLogPairWeight(maxLag);
        if (score > minScore) entries.push({ lags: [minLag, maxLag], score });
      },
    );
  }
  // An additive generator also has an exact recurrence of hundreds of lags, but its two lags are the simpler description.
  if (entries.every(({ score }) => score < MIN_SHORT_PARITY_SCORE)) entries.push(...findExactParity(context));
  return selectBest(entries, 2).map(({ score, lags }) => ({
    score,
    logWeight: getLogParityWeight(lags.length, lags[lags.length - 1]),
    rules: [0, 1].map((remainder) => parity(lags, event.event, remainder)),
  }));
}
