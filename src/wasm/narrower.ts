import type { Arena } from "./arena.ts";

/** The kernels take a multiple of this many elements. */
export const NARROWING_ALIGNMENT = 16;
/** Beyond this, a 32-bit float loses the low bits of the bias that the kernel adds. */
const MAX_BASE = 2 ** 21;

/** The most elements that one call of `narrowChunk` takes. Of the widest type, they fill the kernels' staging buffer. */
export const NARROWING_CHUNK_LENGTH = 2048;

/** Converts the elements of one type of array to bytes, each of which stands for one of 256 values. */
export interface Narrower {
  /** Whether each byte stands for its own number. */
  readonly isIdentity: boolean;
  /** The element that each byte stands for. */
  listValues(): ArrayLike<number | bigint>;
  /** Fills `target`, a view of `arena`, with the bytes of the elements from `offset` on. Returns false if any has none. */
  narrowChunk(arena: Arena, values: ArrayLike<unknown>, offset: number, target: Uint8Array): boolean;
}

/** The members that the constructors of all typed arrays share. */
type NumberArrayType = Int32ArrayConstructor;

const TYPES_BY_NAME = new Map(
  [
    Int8Array,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    BigInt64Array,
    BigUint64Array,
    Float32Array,
    Float64Array,
  ].map((type) => [type.name, type as NumberArrayType]),
);

/** The start of a range of 256 integers that contains those of `numbers`. It is 0 if that works, or if none does. */
function chooseBase(numbers: readonly number[]): number {
  const integers = numbers.filter(Number.isInteger);
  const min = Math.min(...integers);
  const max = Math.max(...integers);
  return (min >= 0 && max < 256) || max - min >= 256 || Math.abs(min) > MAX_BASE ? 0 : min;
}

class TypedArrayNarrower implements Narrower {
  readonly isIdentity: boolean;
  readonly #type: NumberArrayType;
  readonly #base: number;
  readonly #isFloat: boolean;
  readonly #hasNaN: boolean;

  constructor(type: NumberArrayType, expectedNumbers: readonly number[]) {
    this.#type = type;
    this.#base = chooseBase(expectedNumbers);
    this.#isFloat = type.name.startsWith("Float");
    this.#hasNaN = this.#isFloat && expectedNumbers.includes(Number.NaN);
    this.isIdentity = this.#base === 0 && !this.#hasNaN && type.BYTES_PER_ELEMENT > 1;
  }

  /** The conversion to the array's type wraps as the kernel's subtraction does. */
  listValues(): ArrayLike<number | bigint> {
    const convert = (this.#type.name.startsWith("Big") ? BigInt : Number) as (value: number) => number;
    const values = new this.#type(256);
    for (let byte = 0; byte < 256; byte++) values[byte] = convert(this.#base + byte);
    if (this.#hasNaN) values[255] = Number.NaN;
    return values;
  }

  narrowChunk(arena: Arena, values: ArrayLike<unknown>, offset: number, { byteOffset, length }: Uint8Array): boolean {
    const { kernels } = arena;
    const width = this.#type.BYTES_PER_ELEMENT;
    const view = values as Int32Array;
    const bytes = new Uint8Array(view.buffer, view.byteOffset + offset * width, length * width);
    arena.viewBytes(kernels.getStagingAddress(), bytes.length).set(bytes);
    return Boolean(
      this.#isFloat
        ? kernels.narrowFloats(length, width, this.#base, this.#hasNaN, byteOffset)
        : kernels.narrowIntegers(length, width, this.#base, byteOffset),
    );
  }
}

/** For the arrays that no kernel can read. */
const ELEMENT_NARROWER: Narrower = {
  isIdentity: true,
  listValues: () => new Uint8Array(256).map((_, byte) => byte),
  narrowChunk(_, values, offset, target) {
    for (let index = 0, length = target.length; index < length; index++) {
      const value = values[offset + index];
      if (typeof value !== "number" || (value & 255) !== value) return false;
      target[index] = value;
    }
    return true;
  },
};

/** The name of a typed array's type, which is the same in every realm. Arrays with equal names can share a `Narrower`. */
export function getTypeName(values: ArrayLike<unknown>): string {
  return ArrayBuffer.isView(values) ? (values as unknown as Int32Array)[Symbol.toStringTag] : "Array";
}

/** `expectedNumbers`, which may include NaN, decide which values have a byte. */
export function createNarrower(typeName: string, expectedNumbers: readonly number[]): Narrower {
  const type = TYPES_BY_NAME.get(typeName);
  return type ? new TypedArrayNarrower(type, expectedNumbers) : ELEMENT_NARROWER;
}

/** Whether `value`, an element of an array, suggests that the array can be narrowed. */
export function isNumeric(value: unknown): boolean {
  return typeof value === "number" || typeof value === "bigint";
}
