// Plans the passes for whole periods. Moduli share a pass over a common multiple where that is cheaper than one each.
import { MAX_ROW_BYTES } from "../wasm/block.ts";
import {
  estimateCycleCost,
  estimatePackCost,
  estimatePhaseFoldCost,
  estimateRowSumCost,
  ROW_FOLD_COST,
} from "./costs.ts";
import type { PlanContext, RangeKernel } from "./plan-types.ts";

/** The counters of `period(modulus, r)` for every r. */
export interface PhaseTable {
  readonly modulus: number;
  readonly rows: number;
}

/** A pass that cuts the data into rows of `length` bytes, which is a multiple of `cycle`. */
interface RowLayout {
  readonly cycle: number;
  readonly length: number;
  readonly cost: number;
}

interface SharedPass extends RowLayout {
  readonly tables: PhaseTable[];
}

/** The trials that satisfy the other terms of a conjunction, in one cell of their partitions. */
export interface MaskedCell {
  readonly mask: number;
  /** The cell's index among the partitions before the phases, and among those after them. */
  readonly outerIndex: number;
  readonly innerIndex: number;
  /** The number of cells of the partitions after the phases. */
  readonly innerCount: number;
}

interface Method<Kernel> {
  readonly cost: number;
  prepare(): Kernel;
}

type PlaneKernel = (from: number, to: number, cell?: MaskedCell) => void;

function computeGcd(a: number, b: number): number {
  let larger = a;
  let smaller = b;
  while (smaller > 0) {
    const remainder = larger % smaller;
    larger = smaller;
    smaller = remainder;
  }
  return larger;
}

/** The length in bytes of the shortest row of a bit plane that holds a whole number of periods. */
function getCycleBytes(modulus: number): number {
  return modulus / computeGcd(modulus, 8);
}

/** Each table of a pass adds `foldCost` for each byte of its row. */
function sharePasses(
  tables: readonly PhaseTable[],
  getCycle: (modulus: number) => number,
  createLayout: (cycle: number) => RowLayout,
  maxRowLength: number,
  foldCost: number,
): SharedPass[] {
  const passes: SharedPass[] = [];
  for (const table of tables.toSorted((a, b) => getCycle(b.modulus) - getCycle(a.modulus))) {
    const cycle = getCycle(table.modulus);
    let layout = createLayout(cycle);
    let addedCost = layout.cost + foldCost * layout.length;
    let sharedPass: SharedPass | undefined;
    for (const pass of passes) {
      if (2 * pass.cycle > maxRowLength && pass.cycle % cycle !== 0) continue;
      const jointCycle = (pass.cycle / computeGcd(pass.cycle, cycle)) * cycle;
      if (jointCycle > maxRowLength && jointCycle > pass.cycle) continue;
      const candidate = jointCycle === pass.cycle ? pass : createLayout(jointCycle);
      const addedBytes = candidate.length + pass.tables.length * (candidate.length - pass.length);
      const cost = candidate.cost - pass.cost + foldCost * addedBytes;
      if (cost >= addedCost) continue;
      addedCost = cost;
      layout = candidate;
      sharedPass = pass;
    }
    if (sharedPass) Object.assign(sharedPass, layout).tables.push(table);
    else passes.push({ ...layout, tables: [table] });
  }
  return passes;
}

/** A row of several cycles wastes less of its last vector, but has more sums to fold. */
function choosePlaneLayout(cycle: number, trialCount: number): RowLayout {
  let best = { cycle, length: cycle, cost: estimateRowSumCost(cycle, trialCount) };
  const step = cycle * Math.ceil(8 / cycle);
  for (let length = step; length <= 256; length += step) {
    const cost = estimateRowSumCost(length, trialCount);
    if (cost < best.cost) best = { cycle, length, cost };
  }
  return best;
}

/** A bit plane is padded for rows of up to `MAX_ROW_BYTES`, so a modulus that needs a longer row is counted on bytes. */
export function fitsPlaneRow(modulus: number): boolean {
  return getCycleBytes(modulus) <= MAX_ROW_BYTES;
}

/** The cost is that of `trialCount` trials of one plane. Without a cell, the kernel counts the whole block. */
export function planOnPlanes(
  context: PlanContext,
  tables: readonly PhaseTable[],
  trialCount: number,
): Method<PlaneKernel> {
  const { block } = context;
  const { arena, symbolCount } = block;
  const passes = sharePasses(
    tables,
    getCycleBytes,
    (cycle) => choosePlaneLayout(cycle, trialCount),
    Math.min(MAX_ROW_BYTES, trialCount / 128),
    ROW_FOLD_COST,
  );
  const maxRowLength = passes.reduce((max, pass) => Math.max(max, pass.length), 0);
  const rowSumCost = passes.reduce(
    (cost, pass) => cost + pass.cost + ROW_FOLD_COST * pass.length * pass.tables.length,
    0,
  );
  const prepare = (): PlaneKernel => {
    const { kernels } = arena;
    const paddingBytes = 16 * maxRowLength + 32;
    // A modulus divides the bits in a row, so its folded sums take no more bytes than those of the row.
    const sumsBytes = 32 * (maxRowLength + 16);
    const sums = context.scratch.reserve(2 * sumsBytes + block.capacity / 8 + paddingBytes + 1);
    const scratch = sums + sumsBytes;
    const maskedPlane = sums + 2 * sumsBytes;
    return (from, to, cell) => {
      const first = from & ~127;
      const length = to - first;
      const position = block.position + first;
      const rowSize = 4 * symbolCount * (cell?.innerCount ?? 1);
      const [outerIndex, innerOffset] = cell ? [cell.outerIndex, 4 * symbolCount * cell.innerIndex] : [0, 0];
      for (let symbol = cell ? 0 : 1; symbol < symbolCount; symbol++) {
        const source = symbol === 0 && cell ? cell.mask : block.getPlaneAddress(symbol);
        if (cell) kernels.intersectPlanes(cell.mask + first / 8, source + first / 8, length, maskedPlane);
        const plane = cell ? maskedPlane : source;
        const creditCount = symbol === 1 && !cell ? length : 0;
        kernels.clearBits(plane, length, length + 8 * paddingBytes);
        for (const pass of passes) {
          kernels.sumRows(plane, length, pass.length, sums);
          for (const { modulus, rows } of pass.tables) {
            const phase = position % modulus;
            const target = rows + outerIndex * modulus * rowSize + innerOffset;
            kernels.countPeriod(sums, pass.length, creditCount, modulus, phase, symbol, rowSize, target, scratch);
          }
        }
      }
    };
  };
  return { cost: tables.reduce((cost, { modulus }) => cost + estimatePhaseFoldCost(modulus), rowSumCost), prepare };
}

function planOnBytes(context: PlanContext, tables: readonly PhaseTable[]): Method<RangeKernel> {
  const { block, blockLength: trialCount } = context;
  const { arena, symbolCount } = block;
  const createLayout = (cycle: number): RowLayout => ({
    cycle,
    length: cycle,
    cost: estimateCycleCost(cycle, symbolCount, trialCount),
  });
  const passes = sharePasses(
    tables,
    (modulus) => modulus,
    createLayout,
    Math.min(2 ** 19 / symbolCount, trialCount / 64),
    0,
  );
  const prepare = (): RangeKernel => {
    const scratch = context.scratch.reserve(
      4 * symbolCount * passes.reduce((max, pass) => Math.max(max, pass.length), 0),
    );
    return (from, to) => {
      for (const { cycle, tables } of passes) {
        const isShared = tables.length > 1;
        if (isShared) arena.viewWords(scratch, cycle * symbolCount).fill(0);
        const target = isShared ? scratch : tables[0].rows;
        const phase = (block.position + from) % cycle;
        arena.kernels.countPhases(block.getBytesAddress() + from, to - from, cycle, phase, symbolCount, target);
        if (!isShared) continue;
        for (const { modulus, rows } of tables)
          arena.kernels.foldCounters(scratch, rows, 1, cycle * symbolCount, modulus * symbolCount);
      }
    };
  };
  return { cost: passes.reduce((cost, pass) => cost + pass.cost, 0), prepare };
}

/** Prepares the cheaper method for tables whose rows fit in `MAX_ROW_BYTES`. */
function planShortPeriods(context: PlanContext, tables: readonly PhaseTable[]): RangeKernel {
  const { block, selection, blockLength: trialCount } = context;
  const planeCount = block.symbolCount - 1;
  const planes = planOnPlanes(context, tables, trialCount);
  if (planeCount !== 1) {
    const bytes = planOnBytes(context, tables);
    if (planeCount === 0 || bytes.cost <= planeCount * (planes.cost + estimatePackCost(trialCount)))
      return bytes.prepare();
  }
  const countPlanes = planes.prepare();
  return (from, to) => {
    if (to - from === block.length) countPlanes(from, to);
    else
      countPlanes(from, to, { mask: selection.computeMask([], from, to), outerIndex: 0, innerIndex: 0, innerCount: 1 });
  };
}

/** Returns the kernel that counts every phase of `tables`. */
export function planPeriods(context: PlanContext, tables: readonly PhaseTable[]): RangeKernel {
  const { short, long } = Object.groupBy(tables, ({ modulus }) => (fitsPlaneRow(modulus) ? "short" : "long"));
  const countShortPeriods = short && planShortPeriods(context, short);
  const countLongPeriods = long && planOnBytes(context, long).prepare();
  return (from, to) => {
    countShortPeriods?.(from, to);
    countLongPeriods?.(from, to);
  };
}
