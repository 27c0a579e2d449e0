import type { TrackedGambles } from "../../core/tracked-gambles.ts";
import { runWithArena } from "../../wasm/arena-pool.ts";
import type { Block } from "../../wasm/block.ts";
import type { Operator } from "../operator.ts";
import { allocateTracks } from "../ranges.ts";
/** Counts the symbols of each consecutive range of `step` trials, from the block's position up to `to`. */
export class HistogramOperator implements Operator<Float64Array> {
  readonly ruleCount = 1;
  readonly #block: Block;
  readonly #from: number;
  readonly #step: number;
  readonly #length: number;
  readonly #address: number;

  constructor(block: Block, to: number, step: number) {
    this.#block = block;
    this.#from = block.position;
    this.#step = step;
    this.#length = Math.ceil((to - block.position) / step) * block.symbolCount;
    this.#address = block.arena.allocateZeroed(4 * this.#length);
  }

  processBlock(): void {
    const block = this.#block;
    for (let from = 0, to = 0; from < block.length; from = to) {
      const row = Math.floor((block.position + from - this.#from) / this.#step);
      to = block.clampPosition(this.#from + (row + 1) * this.#step);
      block.countRange(from, to, this.#address + 4 * row * block.symbolCount);
    }
  }

  /** The counts, as [range][symbol]. */
  getState(): Float64Array {
    return Float64Array.from(this.#block.arena.viewWords(this.#address, this.#length));
  }
}

/**
 * Widens `ranges` by the ends of the rows of a `histogram` that follows `totals`, and flags the rows that could widen
 * them further. Windows start at an observed count from `minStart` to `maxStart`.
 */
export function screenHistogram(
  tracks: TrackedGambles,
  ranges: Float64Array,
  totals: Float64Array,
  histogram: Float64Array,
  [minStart, maxStart]: readonly [number, number],
): Uint8Array {
  return runWithArena((arena) => {
    const tracksAddress = allocateTracks(arena, tracks.outcomes, tracks.declaredPayoffs);
    const rowCount = histogram.length / totals.length;
    const target = arena.allocateCopy(ranges);
    const flags = arena.allocate(rowCount);
    const rows = arena.allocateCopy(new Uint32Array(histogram));
    const totalsAddress = arena.allocateCopy(totals);
    arena.kernels.findCandidateSegments(
      tracksAddress,
      target,
      totalsAddress,
      rows,
      rowCount,
      minStart,
      maxStart,
      flags,
    );
    ranges.set(arena.viewDoubles(target, ranges.length));
    return arena.viewBytes(flags, rowCount).slice();
  });
}
