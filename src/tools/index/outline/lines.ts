export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** What must stay of text that is left out, for the rest to keep its line numbers. */
export function lineBreaksOf(text: string): string {
  return '\n'.repeat(countLineBreaks(text));
}

/** The text without its blank lines, and for each line that is left, the number that it had. */
export function withoutBlankLines(text: string): { text: string; numbers: number[] } {
  const numbers: number[] = [];
  const kept = text.split('\n').filter((line, at) => line !== '' && line.trim() !== '' && numbers.push(at + 1));
  return { text: `${kept.join('\n')}\n`, numbers };
}
