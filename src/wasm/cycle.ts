import type { Arena } from "./arena.ts";
import type { Mask } from "./mask.ts";

const BREAKPOINT_COUNT = 256;

/** The positions t with (`offset` + t * `step`) mod `modulus` < `width`. All four are from 0 to 2^50. */
export interface CycleArc {
  readonly modulus: bigint;
  readonly step: bigint;
  readonly offset: bigint;
  readonly width: bigint;
}

/** Every vector of 128 trials that an arc can give, by the residue of the vector's first trial. */
export class CycleTable {
  readonly #arc: CycleArc;
  readonly #address: number;

  constructor(arena: Arena, arc: CycleArc) {
    const { modulus, step, width } = arc;
    this.#arc = arc;
    this.#address = arena.allocate((8 + 16) * BREAKPOINT_COUNT);
    arena.kernels.listCycleCrossings(this.#address, modulus, step % modulus, width);
    new BigInt64Array(arena.viewBytes(this.#address, 0).buffer, this.#address, BREAKPOINT_COUNT).sort();
    arena.kernels.tabulateCycle(this.#address);
  }

  restrictMask({ block, address }: Mask): void {
    const { modulus, step, offset } = this.#arc;
    const residue = (offset + BigInt(block.position) * step) % modulus;
    block.arena.kernels.restrictToCycle(
      address,
      block.length,
      this.#address,
      modulus,
      (128n * step) % modulus,
      residue,
    );
  }
}
