// Conjunctions of phases with other terms. Each cell of those terms is a mask, under which the period kernels apply.

import { sumValues } from "../core/vectors.ts";
import { getGroupKey, RuleGroup } from "../rules/group.ts";
import type { Term } from "../rules/term.ts";
import { isPartition } from "../rules/term.ts";
import { chooseGeneralKernel, estimateIntersectionCost, estimateMaskCost, estimatePackCost } from "./costs.ts";
import type { PhaseTable } from "./period-plan.ts";
import { fitsPlaneRow, planOnPlanes } from "./period-plan.ts";
import type { PlanContext, PlannedGroup, RangeKernel } from "./plan-types.ts";

/** Groups that differ only in the modulus of one partition into phases. */
export interface PeriodicBatch {
  /** The terms other than that partition. */
  readonly cofactor: RuleGroup;
  /** The index of that partition among the partitions of each member. */
  readonly digit: number;
  readonly members: PlannedGroup[];
  /** The table of each member. */
  readonly tables: PhaseTable[];
}

function getModulus({ shape }: Term): number {
  return shape?.type === "phases" ? shape.modulus : 0;
}

/** Each group must have a partition into phases. Of several, the one with the largest modulus varies within a batch. */
export function batchPeriodicGroups(groups: readonly PlannedGroup[]): Iterable<PeriodicBatch> {
  const batches = new Map<string, PeriodicBatch>();
  for (const member of groups) {
    const { terms, partitions } = member.group;
    const phases = partitions.reduce((best, next) => (getModulus(next) > getModulus(best) ? next : best));
    const digit = partitions.indexOf(phases);
    const others = terms.toSpliced(terms.indexOf(phases), 1);
    const key = others.length === 0 ? "" : `${digit} ${getGroupKey(others)}`;
    const batch = batches.getOrInsertComputed(key, () => ({
      cofactor: new RuleGroup(others),
      digit,
      members: [],
      tables: [],
    }));
    batch.members.push(member);
    batch.tables.push({ modulus: getModulus(phases), rows: member.address });
  }
  return batches.values();
}

/** Returns a kernel for the whole batch, unless it is cheaper to count each member alone. */
export function planMaskedPeriods(
  context: PlanContext,
  { cofactor, digit, members, tables }: PeriodicBatch,
  trialCount: number,
): RangeKernel | undefined {
  if (!tables.every(({ modulus }) => fitsPlaneRow(modulus))) return undefined;
  const cellCount = cofactor.countRules(trialCount);
  const { block, selection, blockLength } = context;
  // The cells of a partition that grows are consecutive ranges, so they divide a block among them.
  const rangeCount = cofactor.partitions[0]?.grows ? Math.max(cofactor.partitions[0].countCells(trialCount), 1) : 1;
  const rangeLength = rangeCount > 1 ? Math.min(Math.ceil(trialCount / rangeCount), blockLength) : blockLength;
  const planes = planOnPlanes(context, tables, rangeLength);
  const packCost = block.cachesPlanes ? 0 : estimatePackCost(blockLength);
  const planeCost = planes.cost + estimateIntersectionCost(rangeLength) + packCost;
  const cellsPerBlock = (cellCount / rangeCount) * (blockLength / rangeLength);
  const cost = cellsPerBlock * (estimateMaskCost(cofactor, blockLength) + block.symbolCount * planeCost);
  // The keyed kernel skips the trials that a condition excludes, which saves up to half of its cost.
  const share = cofactor.terms.every(isPartition) ? 1 : 0.5;
  if (cost >= share * sumValues(members.map((member) => chooseGeneralKernel(block, member, blockLength).cost)))
    return undefined;
  const countPlanes = planes.prepare();
  const innerCount = cofactor.partitions.slice(digit).reduce((count, inner) => count * inner.countCells(trialCount), 1);
  const cells = Array.from({ length: cellCount }, (_, cell) => new RuleGroup(cofactor.getConditions(cell)));
  return () => {
    cells.forEach(({ terms, start, end }, cell) => {
      const from = block.clampPosition(start);
      const to = block.clampPosition(end);
      if (from >= to) return;
      const outerIndex = Math.floor(cell / innerCount);
      const innerIndex = cell % innerCount;
      countPlanes(from, to, { mask: selection.computeMask(terms), outerIndex, innerIndex, innerCount });
    });
  };
}
