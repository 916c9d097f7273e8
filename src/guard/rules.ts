/** Where something was found, and never what it says. */
export interface Match {
  kind: string;
  start: number;
  end: number;
}

export interface Rule {
  kind: string;
  /** Global. With the `d` flag, its group `value` is the part that counts. */
  pattern: RegExp;
  holds?(value: string): boolean;
}

export function matchesOf(text: string, rules: readonly Rule[]): Match[] {
  const matches: Match[] = [];
  for (const { kind, pattern, holds } of rules) {
    // Not matchAll, which copies the pattern: on short texts that is most of the work.
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const { 0: whole, index, indices } = found;
      const [start, end] = indices?.groups?.value ?? [index, index + whole.length];
      if (holds?.(text.slice(start, end)) ?? true) matches.push({ kind, start, end });
    }
  }
  return matches;
}

/** In order. Matches that overlap become one, of the first one's kind. */
export function withoutOverlaps(matches: readonly Match[]): Match[] {
  const merged: Match[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && match.start < last.end) last.end = Math.max(last.end, match.end);
    else merged.push({ ...match });
  }
  return merged;
}
