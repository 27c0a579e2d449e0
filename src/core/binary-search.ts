/** The first index from `low` up to `high` that fails `isBefore`, or `high`. The indices that pass must come first. */
export function findPartitionPoint(low: number, high: number, isBefore: (index: number) => boolean): number {
  let first = low;
  let end = high;
  while (first < end) {
    const middle = (first + end) >>> 1;
    if (isBefore(middle)) first = middle + 1;
    else end = middle;
  }
  return first;
}

/** The number of the ascending `edges` that are at most `value`, which is the index of its bin. */
export function findBinIndex(edges: readonly number[], value: number): number {
  return findPartitionPoint(0, edges.length, (index) => edges[index] <= value);
}
