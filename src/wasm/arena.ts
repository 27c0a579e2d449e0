import { instantiateSync } from "@assemblyscript/loader";
import { CredalError } from "../core/errors.ts";
import { base64, type Kernels } from "../generated/kernels.ts";

const PAGE_BYTES = 2 ** 16;
const MAX_ARENA_BYTES = 2 ** 32 - PAGE_BYTES;
/** Kernels may run this far past the end of a buffer, to finish a vector. It also aligns buffers to cache lines. */
const PADDING_BYTES = 256;
/**
 * Ordinary jobs fit in this, and untouched pages are free. Growth is worth avoiding: it detaches a buffer, after which
 * V8 checks every typed array access in the user's program too. An arena that has grown is not kept.
 */
export const DEFAULT_ARENA_BYTES = 2 ** 25;

type TypedArray = ArrayBufferView & ArrayLike<number>;

let compiledModule: WebAssembly.Module | undefined;

/** One instance of the kernels and its memory. Buffers last until `reset`, and the collector takes the whole. */
export class Arena {
  readonly kernels: Kernels;
  readonly #memory: WebAssembly.Memory;
  readonly #bottom: number;
  #buffer: ArrayBuffer;
  #top: number;
  #size: number;

  /** Memory starts at `bytes`, and grows if it must. */
  constructor(bytes: number = DEFAULT_ARENA_BYTES) {
    compiledModule ??= new WebAssembly.Module(Uint8Array.fromBase64(base64));
    this.#memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    this.kernels = instantiateSync(compiledModule, { env: { memory: this.#memory } }).instance
      .exports as unknown as Kernels;
    this.#buffer = this.#memory.buffer;
    this.#size = this.#buffer.byteLength;
    this.#bottom = Math.ceil(this.kernels.getHeapBase() / PADDING_BYTES) * PADDING_BYTES;
    this.#top = this.#bottom;
  }

  get size(): number {
    return this.#size;
  }

  reset(): void {
    this.#top = this.#bottom;
  }

  /** Frees a buffer and every later one. */
  freeFrom(address: number): void {
    this.#top = address;
  }

  /** A buffer that may hold anything. Views made before this call may no longer be valid. */
  allocate(bytes: number): number {
    const address = this.#top;
    const top = address + (Math.ceil(bytes / PADDING_BYTES) + 1) * PADDING_BYTES;
    if (top > this.#size) this.#growMemory(top);
    this.#top = top;
    return address;
  }

  #growMemory(minSize: number): void {
    if (minSize > MAX_ARENA_BYTES) {
      throw new CredalError(
        "LIMIT_EXCEEDED",
        "rules: the job needs more than 4 GiB; use fewer rules, gambles or windows",
      );
    }
    const newSize = Math.min(Math.max(minSize, 2 * this.#size), MAX_ARENA_BYTES);
    this.#memory.grow(Math.ceil((newSize - this.#size) / PAGE_BYTES));
    this.#buffer = this.#memory.buffer;
    this.#size = this.#buffer.byteLength;
  }

  allocateZeroed(bytes: number): number {
    const address = this.allocate(bytes);
    this.viewBytes(address, bytes).fill(0);
    return address;
  }

  /** A buffer that holds a copy of an array. */
  allocateCopy(values: TypedArray): number {
    const address = this.allocate(values.byteLength);
    this.writeArray(address, values);
    return address;
  }

  /** Copies a typed array of ours to an address that is aligned for it. Asking a short one for its buffer would be slow. */
  writeArray(address: number, values: TypedArray): void {
    this.viewLike(values, address, values.length).set(values);
  }

  /** A view with the element type of `model`. */
  viewLike(model: TypedArray, address: number, length: number): Float64Array {
    return new (model.constructor as Float64ArrayConstructor)(this.#buffer, address, length);
  }

  viewBytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#buffer, address, length);
  }

  viewWords(address: number, length: number): Uint32Array {
    return new Uint32Array(this.#buffer, address, length);
  }

  viewDoubles(address: number, length: number): Float64Array {
    return new Float64Array(this.#buffer, address, length);
  }
}
