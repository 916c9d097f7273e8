import { required } from '../required.ts';
import type { ToolContext } from '../tool.ts';
import { entriesUnder, readAnswer, searchAnswer, updateAnswer } from './answers.ts';
import type { IndexInput } from './input.ts';
import { openIndex, updateIndex } from './update.ts';

const MAX_HITS = 200;

/** `text` is for a model or a person, and `data` for a script. */
export async function runIndex(
  { action, path, query }: IndexInput,
  context: ToolContext,
): Promise<{ text: string; data: object }> {
  if (action === 'search') {
    const words = required(query?.trim() || undefined, 'query', action);
    const hits = (await openIndex(context)).search(words);
    const shown = hits.slice(0, MAX_HITS).map(({ entry, symbol }) => ({ path: entry.path, ...symbol }));
    return { text: searchAnswer(hits), data: { total: hits.length, hits: shown } };
  }
  if (action === 'read') {
    const entries = entriesUnder(await openIndex(context), path);
    return { text: readAnswer(entries), data: entries };
  }
  const update = await updateIndex(context, { afresh: action === 'create' });
  const { index, read, dropped } = update;
  return { text: updateAnswer(update), data: { files: index.paths.length, read, dropped } };
}
