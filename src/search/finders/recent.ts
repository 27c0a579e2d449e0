import { selectBest } from "../../core/select-best.ts";
import { recent } from "../../rules/kinds/recent.ts";
import { getLogRecentWeight, getRecentWidth } from "../weights.ts";
import type { FinderContext, Proposal } from "./finder.ts";
export function findRecent({ analyzer, event, reach }: FinderContext, minScore: number): Proposal[] {
  const entries: { score: number; widthIndex: number; threshold: number }[] = [];
  for (let widthIndex = 1; getRecentWidth(widthIndex) <= reach.maxWidth; widthIndex++) {
    const { threshold, ratio } = analyzer.findWindowSplit(getRecentWidth(widthIndex));
    const score = ratio + getLogRecentWeight(widthIndex) + Math.LN2;
    if (score > minScore) entries.push({ score, widthIndex, threshold });
  }
  return selectBest(entries, 2).map(({ score, widthIndex, threshold }) => ({
    score,
    logWeight: getLogRecentWeight(widthIndex),
    rules: (["<=", ">"] as const).map((operator) =>
      recent(getRecentWidth(widthIndex), event.event, operator, threshold),
    ),
  }));
}
