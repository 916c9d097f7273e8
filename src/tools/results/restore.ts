import { Refusal } from '../../goal/refusal.ts';
import { literally } from '../../goal/text.ts';
import { asManyAsFit, MAX_RESULT_CHARS } from '../room.ts';
import type { ToolContext } from '../tool.ts';
import type { RestoreInput } from './input.ts';
import { readResult, wholeCharacterAt } from './store.ts';

/** With its heading, a page is never so long that it would be stored in its turn. */
const PAGE_CHARS = MAX_RESULT_CHARS - 200;
const AROUND_MATCH_CHARS = 150;
const MAX_MATCHES = 100;

export function restore({ id, query, offset = 0, limit = PAGE_CHARS }: RestoreInput, context: ToolContext): string {
  const text = readResult(context, id);
  if (offset > text.length) {
    throw new Refusal('bad_input', `That result has only ${text.length} characters.`, 'Give a smaller offset.');
  }
  const start = wholeCharacterAt(text, offset < 0 ? Math.max(0, text.length + offset) : offset);
  const room = Math.min(limit, PAGE_CHARS);
  if (query) return matches(text, query, start, room);
  const end = wholeCharacterAt(text, Math.min(start + room, text.length));
  const next = end < text.length ? ` Go on with offset ${end}.` : '';
  return `[Characters ${start} to ${end} of ${text.length}.${next}]\n${text.slice(start, end)}`;
}

function matches(text: string, query: string, from: number, room: number): string {
  const search = new RegExp(literally(query), 'gi');
  const rows: string[] = [];
  let total = 0;
  search.lastIndex = from;
  for (let found = search.exec(text); found; found = search.exec(text)) {
    const before = text.slice(Math.max(0, found.index - AROUND_MATCH_CHARS), found.index);
    const [after = ''] = text.slice(search.lastIndex, search.lastIndex + AROUND_MATCH_CHARS).split('\n', 1);
    const start = wholeCharacterAt(text, found.index - before.length + before.lastIndexOf('\n') + 1);
    search.lastIndex = wholeCharacterAt(text, search.lastIndex + after.length);
    if (++total <= MAX_MATCHES) rows.push(`${start}: ${text.slice(start, search.lastIndex).trimEnd()}`);
  }
  if (total === 0) return 'That text is not in the result.';
  return `[Each match follows its offset.]\n${asManyAsFit(rows, room, 'Search again from a later offset.', total)}`;
}
