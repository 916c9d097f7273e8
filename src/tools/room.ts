import { formatCount } from '../goal/units.ts';

/** A longer result is stored, and the context keeps a preview. Our own tools answer within it. */
export const MAX_RESULT_CHARS = 20_000;

/** As many whole lines as fit in `maxChars`, and then how many were left out and `how` to get them. */
export function asManyAsFit(lines: readonly string[], maxChars: number, how: string, total = lines.length): string {
  const more = (shown: number): string => `… and ${formatCount(total - shown)} more. ${how}`;
  let room = maxChars - more(0).length;
  const shown: string[] = [];
  for (const line of lines) {
    room -= line.length + 1;
    if (room < 0) break;
    shown.push(line);
  }
  return (shown.length < total ? [...shown, more(shown.length)] : shown).join('\n');
}
