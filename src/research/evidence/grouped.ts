/** Puts items that `belong` together, directly or through others, in one group. The order is kept. */
export function grouped<Item>(items: readonly Item[], belong: (one: Item, other: Item) => boolean): Item[][] {
  const labels = items.map((_, at) => at);
  for (const [at, item] of items.entries()) {
    for (const [before, other] of items.slice(0, at).entries()) {
      const [low, high] = [labels[at] ?? 0, labels[before] ?? 0].sort((a, b) => a - b);
      if (low === high || !belong(other, item)) continue;
      for (const [index, label] of labels.entries()) if (label === high) labels[index] = low ?? 0;
    }
  }
  return [...new Set(labels)].map((label) => items.filter((_, at) => labels[at] === label));
}
