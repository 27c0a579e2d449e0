import type { Arena } from "./arena.ts";

/** Each distinct count above 1, with the number of cells that have it. Smaller counts contribute nothing. */
type CountHistogram = Map<number, number>;

function addCount(histogram: CountHistogram, count: number): void {
  if (count > 1) histogram.set(count, (histogram.get(count) ?? 0) + 1);
}

/** A histogram for each outcome, and then one of the totals of the cells. */
function createHistograms(rows: ArrayLike<number>, width: number, outcomeCount: number): CountHistogram[] {
  const histograms: CountHistogram[] = [];
  while (histograms.length <= outcomeCount) histograms.push(new Map());
  for (let row = 0; row < rows.length; row += width) {
    let total = 0;
    for (let outcome = 0; outcome < outcomeCount; outcome++) {
      addCount(histograms[outcome], rows[row + outcome]);
      total += rows[row + outcome];
    }
    addCount(histograms[outcomeCount], total);
  }
  return histograms;
}

/** The likelihood ratios of Dirichlet(κq) mixtures against q, multiplied over some cells, for several κ. */
export class DirichletFactor {
  readonly #arena: Arena;
  readonly #histograms: readonly CountHistogram[];
  readonly #bounds: number;
  readonly #concentrations: number;
  readonly #logs: number;
  readonly #q: number;
  readonly #derivatives: number;
  readonly #scratch: number;
  #concentrationCount: number;

  /** `rows` has `width` counts for each cell, of which the first `outcomeCount` are used. */
  constructor(
    arena: Arena,
    rows: ArrayLike<number>,
    width: number,
    outcomeCount: number,
    concentrations: Float64Array,
  ) {
    this.#arena = arena;
    this.#histograms = createHistograms(rows, width, outcomeCount);
    const pairs: number[] = [];
    const offsets = [0];
    for (const histogram of this.#histograms) {
      histogram.forEach((multiplicity, count) => {
        pairs.push(count, multiplicity);
      });
      offsets.push(8 * pairs.length);
    }
    const address = arena.allocateCopy(new Float64Array(pairs));
    this.#bounds = arena.allocateCopy(new Uint32Array(offsets.map((offset) => address + offset)));
    this.#concentrations = arena.allocateCopy(concentrations);
    this.#concentrationCount = concentrations.length;
    this.#logs = arena.allocate(concentrations.byteLength);
    this.#q = arena.allocate(8 * outcomeCount);
    this.#derivatives = arena.allocate(16 * outcomeCount);
    this.#scratch = arena.allocate(16 * (outcomeCount + 1) * concentrations.length);
  }

  /** Whether some cell has `outcome` twice. The ratios depend on no other outcome. */
  isRepeated(outcome: number): boolean {
    return this.#histograms[outcome].size > 0;
  }

  /** Returns ln of the sum of the ratios at `q`, and adds each outcome's terms to `slopes` and `curvatures`. */
  sumRatios(q: readonly number[], slopes: number[], curvatures: number[]): number {
    const arena = this.#arena;
    const derivatives = arena.viewDoubles(this.#derivatives, 2 * q.length).fill(0);
    arena.viewDoubles(this.#q, q.length).set(q);
    const logSum = arena.kernels.sumDirichletRatios(
      this.#bounds,
      q.length,
      this.#q,
      this.#concentrations,
      this.#concentrationCount,
      this.#logs,
      this.#derivatives,
      this.#scratch,
    );
    for (let outcome = 0; outcome < q.length; outcome++) {
      slopes[outcome] += derivatives[2 * outcome];
      curvatures[outcome] += derivatives[2 * outcome + 1];
    }
    return logSum;
  }

  /** Drops each concentration whose ratio, in the last call of `sumRatios`, had a logarithm below `minLog`. */
  dropConcentrations(minLog: number): void {
    const concentrations = this.#arena.viewDoubles(this.#concentrations, this.#concentrationCount);
    const logs = this.#arena.viewDoubles(this.#logs, this.#concentrationCount);
    this.#concentrationCount = 0;
    for (let index = 0; index < logs.length; index++) {
      if (!(logs[index] < minLog)) concentrations[this.#concentrationCount++] = concentrations[index];
    }
  }
}
