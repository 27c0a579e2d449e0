/** A recurrence counts only if it holds for this many bits beyond those that any sequence would fit. */
const CONFIRMING_BIT_COUNT = 48;

/**
 * The lags of the shortest linear recurrence modulo 2 that generates all of `bits`, by the Berlekamp-Massey algorithm.
 * It is empty unless the recurrence is much shorter than chance allows.
 */
export function findRecurrenceLags(bits: Uint8Array): number[] {
  // A polynomial has the coefficient of lag j in bit j. Its product with the sequence holds every discrepancy at once.
  const sequence = BigInt(`0b${bits.toReversed().join("")}`);
  let current = 1n;
  let currentProduct = sequence;
  let previous = 1n;
  let previousProduct = sequence << 1n;
  let complexity = 0;
  for (let index = 0; index < bits.length; index++, currentProduct >>= 1n) {
    // Bit 0 of each product is the present index, so the shift of `previous` leaves its product unchanged.
    previous <<= 1n;
    if (!(currentProduct & 1n)) continue;
    const replaced = current;
    const replacedProduct = currentProduct;
    current ^= previous;
    currentProduct ^= previousProduct;
    if (2 * complexity > index) continue;
    complexity = index + 1 - complexity;
    if (2 * complexity + CONFIRMING_BIT_COUNT > bits.length) return [];
    previous = replaced;
    previousProduct = replacedProduct;
  }
  return [...current.toString(2)].reverse().flatMap((digit, lag) => (digit === "1" && lag > 0 ? [lag] : []));
}

/** The number of bits from which `findRecurrenceLags` finds every recurrence up to `maxLag`. */
export function getRecurrenceLength(maxLag: number): number {
  return 2 * maxLag + CONFIRMING_BIT_COUNT;
}
