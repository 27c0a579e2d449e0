import type { RuleLayout } from "../../rules/layout.ts";
import type { Sequence } from "../../sources/sequence.ts";
import type { Counter } from "../counter.ts";
import type { Operator } from "../operator.ts";
import { Scanner } from "../scanner.ts";
/** Writes the weights of the trial at `position` into `target`, from `offset` on. */
export type WeightWriter = (position: number, target: Float64Array, offset: number) => void;

/** Sums `width` weights over the trials that each rule selects. */
class WeightedSumOperator implements Operator<Float64Array> {
  readonly ruleCount = 1;
  readonly #counter: Counter;
  readonly #width: number;
  readonly #writeWeights: WeightWriter;
  readonly #weights: number;
  readonly #sums: number;

  constructor(counter: Counter, width: number, writeWeights: WeightWriter) {
    const { arena, capacity } = counter.block;
    this.#counter = counter;
    this.#width = width;
    this.#writeWeights = writeWeights;
    this.#weights = arena.allocate(8 * width * capacity);
    this.#sums = arena.allocateZeroed(8 * width * counter.layout.ruleCount);
  }

  processBlock(): void {
    const { block, layout, selection } = this.#counter;
    const { arena, length, position } = block;
    const width = this.#width;
    const writeWeights = this.#writeWeights;
    const target = arena.viewDoubles(this.#weights, width * length);
    for (let index = 0; index < length; index++) writeWeights(position + index, target, index * width);
    const firstSymbol = block.getBytesAddress();
    layout.ruleSet.groups.forEach((group, index) => {
      const rows = this.#sums + 8 * width * layout.offsets[index];
      selection.forEachKeyTile(group, 0, length, (keys, mask, trialCount, symbols) => {
        const weights = this.#weights + 8 * width * (symbols - firstSymbol);
        arena.kernels.sumKeyed(keys, mask, trialCount, weights, width, rows);
      });
    });
  }

  getState(): Float64Array {
    const { block, layout } = this.#counter;
    return block.arena.viewDoubles(this.#sums, this.#width * layout.ruleCount).slice();
  }
}

/** Sums `width` weights over the trials of `sequence` that each rule selects, as [rule][weight]. */
export function sumByRule(
  sequence: Sequence,
  layout: RuleLayout,
  width: number,
  writeWeights: WeightWriter,
): Float64Array {
  using scanner = new Scanner(layout, { from: 0, to: sequence.trialCount });
  scanner.startScan(sequence);
  const sums = scanner.addOperator(new WeightedSumOperator(scanner.counter, width, writeWeights));
  scanner.advanceTo(sequence.trialCount);
  return sums.getState();
}
