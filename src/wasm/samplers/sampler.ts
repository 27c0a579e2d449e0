// The interface of a sampler, and the kernel objects that samplers are built from. Every file of this directory is part
// of the map from seed to sequence.
import type { Arena } from "../arena.ts";
import { RNG_BLOCK_SIZE } from "../block.ts";

/** A guide table has at most 2^MAX_GUIDE_BITS bytes, and all of them together 2^TOTAL_GUIDE_BITS. */
const MAX_GUIDE_BITS = 12;
const TOTAL_GUIDE_BITS = 20;

export type Distributions = readonly (readonly number[])[];

/** The state of a sampler between two RNG blocks. */
export interface SamplerState {
  readonly values: readonly number[];
  /** The latest outcomes, oldest first. */
  readonly history?: Uint8Array;
  /** State that can be neither copied nor stored. Without it, the sampler replays the sequence. */
  readonly handle?: object;
}

/** Finds a sampler's state from the preceding trials alone, by running it from every state at once. */
export interface Coalescence {
  /** An upper bound on the cost of a trial, relative to drawing it. */
  readonly relativeCost: number;
  /** If every state at `from` leads to one state at `to`, sets that state. Otherwise the state is unspecified. */
  coalesceStates(from: number, to: number): boolean;
}

export interface SamplerMemory {
  getState(): SamplerState;
  /** The parts that `state` omits keep their values. */
  setState(state: SamplerState): void;
  /** Advances the state past an RNG block, faster than drawing it. */
  readonly skipBlock?: ((start: number) => void) | undefined;
  readonly coalescence?: Coalescence | undefined;
}

export type BlockDrawer = (start: number, address: number) => void;

/** Draws the `RNG_BLOCK_SIZE` trials from `start` on. */
export interface Sampler {
  /** Writes one outcome a byte. */
  readonly drawBytes: BlockDrawer;
  /** Writes one outcome a bit. Only some samplers of a coin have this. */
  readonly drawPlane?: BlockDrawer;
  /** Present if a trial depends on earlier ones. */
  readonly memory?: SamplerMemory;
}

/** What the samplers of one simulation share. */
export class SamplerContext {
  readonly arena: Arena;
  readonly trialCount: number;
  readonly seed: number;
  readonly replication: number;
  /** The address of the kernels' `Random`. */
  readonly random: number;

  constructor(arena: Arena, trialCount: number, seed: number, replication: number) {
    this.arena = arena;
    this.trialCount = trialCount;
    this.seed = seed;
    this.replication = replication;
    this.random = arena.allocate(arena.kernels.getRandomSize());
    arena.kernels.initializeRandom(this.random, seed, replication);
  }
}

export function writeCumulative(probabilities: readonly number[], target: Float64Array): void {
  let total = 0;
  for (let outcome = 0; outcome < probabilities.length; outcome++) {
    total += probabilities[outcome];
    target[outcome] = total;
  }
  // The last possible outcome then ends at exactly 1, so rounding cannot select an outcome of probability 0.
  for (let outcome = 0; outcome < probabilities.length; outcome++) target[outcome] /= total;
}

/** Returns the address of a `Bernoulli`. */
export function createBernoulli({ arena, random }: SamplerContext, probabilities: readonly number[]): number {
  const bernoulli = arena.allocate(arena.kernels.getBernoulliSize());
  const address = arena.allocateCopy(Float64Array.from(probabilities));
  const digitTable = arena.allocateZeroed(128 * probabilities.length);
  arena.kernels.initializeBernoulli(bernoulli, random, address, probabilities.length, digitTable);
  return bernoulli;
}

/** Returns the address of an `Inversion`, which keeps its cumulative distributions at `cumulatives`. */
export function createInversion(
  { arena, random }: SamplerContext,
  distributions: Distributions,
  cumulatives = arena.allocate(8 * distributions.length * distributions[0].length),
): number {
  const rowCount = distributions.length;
  const outcomeCount = distributions[0].length;
  const guideBits = Math.min(MAX_GUIDE_BITS, TOTAL_GUIDE_BITS - (32 - Math.clz32(rowCount - 1)));
  distributions.forEach((row, index) => {
    writeCumulative(row, arena.viewDoubles(cumulatives + 8 * index * outcomeCount, outcomeCount));
  });
  const inversion = arena.allocate(arena.kernels.getInversionSize());
  const guides = arena.allocate(rowCount << guideBits);
  arena.kernels.initializeInversion(inversion, random, cumulatives, rowCount, outcomeCount, guides, guideBits);
  return inversion;
}

export function createPlaneSampler(arena: Arena, drawPlane: BlockDrawer): Sampler {
  const plane = arena.allocate(RNG_BLOCK_SIZE / 8);
  const drawBytes: BlockDrawer = (start, address) => {
    drawPlane(start, plane);
    arena.kernels.unpackPlane(plane, RNG_BLOCK_SIZE, address);
  };
  return { drawPlane, drawBytes };
}

/** For `drawBlock` that writes a plane if `distributions` have two outcomes, and otherwise bytes. */
export function createPlaneOrByteSampler(arena: Arena, distributions: Distributions, drawBlock: BlockDrawer): Sampler {
  return distributions[0].length === 2 ? createPlaneSampler(arena, drawBlock) : { drawBytes: drawBlock };
}
