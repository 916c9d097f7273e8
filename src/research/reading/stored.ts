import { digestOf } from '../../ledger/digest.ts';
import { NAMESPACES, shown } from '../../tools/memory/paths.ts';
import { rankNotes } from '../../tools/memory/search.ts';
import type { ToolContext } from '../../tools/tool.ts';
import type { ResearchRecord, SourceEntry } from '../records/record.ts';
import type { Shelf } from '../records/shelf.ts';
import { termsOf, tokensOf } from '../words.ts';
import type { Reading } from './library.ts';

/** What research and dossiers have written is found through their records, and is no source of its own. */
const OWN_FOLDERS = NAMESPACES.filter((name) => !/horizon/.test(name));

export function sourceNote({ digest }: Pick<SourceEntry, 'digest'>): string {
  return `goals-research-sources/${digest}.md`;
}

function queryFor(question: string): string {
  return tokensOf(question)
    .filter((token) => termsOf(token).length > 0)
    .join(' ');
}

/** For each question, the notes that match it best. */
export async function notesAbout(
  context: ToolContext,
  questions: readonly string[],
  most: number,
): Promise<Reading[][]> {
  const found = await rankNotes(context, questions.map(queryFor), { except: OWN_FOLDERS, limit: most });
  return found.map((hits) =>
    hits.flatMap(({ tree, path }): Reading[] => {
      const stats = tree.stat(path);
      const place = tree.scope === 'project' ? shown(path) : `${tree.scope} ${shown(path)}`;
      return stats ? [{ kind: 'memory', place, text: tree.textOf({ path, stats }) }] : [];
    }),
  );
}

export async function shelvedAbout<Document extends { id: string }>(
  shelf: Shelf<Document>,
  questions: readonly string[],
  most: number,
): Promise<Document[][]> {
  const where = { scope: 'project', path: shelf.namespace, limit: most * 3 } as const;
  const found = await rankNotes(shelf.memory.tree.context, questions.map(queryFor), where);
  return found.map((hits) => shelf.take(new Set(hits.map(({ path }) => path.replace(/^.*\/|\.\w+$/g, ''))), most));
}

/** A source as a record stored it. Null if its text is gone, or was changed. */
export function storedReading({ memory }: Shelf<ResearchRecord>, entry: SourceEntry): Reading | null {
  const text = memory.read(sourceNote(entry));
  if (text === null || digestOf(text) !== entry.digest) return null;
  return { ...entry, id: `${entry.place} (stored ${entry.digest.slice(0, 6)})`, text };
}
