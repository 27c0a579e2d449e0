/** The best `count` of `entries`, without any that `isRedundant` with a better one that was taken. */
export function selectBest<Entry extends { readonly score: number }>(
  entries: readonly Entry[],
  count: number,
  isRedundant: (entry: Entry, better: Entry) => boolean = () => false,
): Entry[] {
  const selected: Entry[] = [];
  for (const entry of entries.toSorted((a, b) => b.score - a.score)) {
    if (selected.length === count) break;
    if (!selected.some((better) => isRedundant(entry, better))) selected.push(entry);
  }
  return selected;
}
