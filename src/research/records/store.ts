import { page } from '../../goal/markup.ts';
import { Refusal } from '../../goal/refusal.ts';
import { digestOf } from '../../ledger/digest.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { shown } from '../../tools/memory/paths.ts';
import { refuseIfTooLarge } from '../../tools/memory/tree.ts';
import type { ToolContext } from '../../tools/tool.ts';
import type { Outcome } from '../conclusion.ts';
import { findQuote } from '../evidence/quotes.ts';
import { sourceNote, storedReading } from '../reading/stored.ts';
import { Drafts } from './drafts.ts';
import type { ResearchRecord } from './record.ts';
import { reportOf } from './report.ts';
import { recordShelf, type Shelf } from './shelf.ts';

/** Stores a document, its page and `sources`, or none of them if one is refused. Returns the paths of the first two. */
export function shelve<Document extends { id: string }>(
  { memory, namespace }: Shelf<Document>,
  document: Document,
  markdown: string,
  sources: [path: string, text: string][] = [],
): string[] {
  const { context } = memory.tree;
  const own: [string, string][] = [
    // Escaping can turn a harmless stand-in, such as <password>, into what reads as one.
    [`${namespace}/${document.id}.md`, redactSecrets(page([markdown]), context.env)],
    [`${namespace}/${document.id}.json`, `${JSON.stringify(document, null, 2)}\n`],
  ];
  const notes = [...sources, ...own];
  for (const [path, text] of notes) {
    refuseIfTooLarge(path, Buffer.byteLength(text));
    refuseIfGuarded(text, { what: shown(path), personal: true }, context);
  }
  for (const [path, text] of notes) memory.write(path, text);
  return own.map(([path]) => `${memory.tree.top}/${path}`);
}

export function saveRecord(context: ToolContext, { record, texts }: Outcome): string[] {
  const sources = texts.map((text): [string, string] => [sourceNote({ digest: digestOf(text) }), text]);
  return shelve(recordShelf(context), record, reportOf(record, 'report'), sources);
}

/** Saves the record that `consent` showed to a person, whatever the agent has submitted since. */
export async function saveDraft(
  context: ToolContext,
  id: string,
  consent: (record: ResearchRecord) => Promise<void>,
): Promise<string[]> {
  const drafts = new Drafts(context);
  const { outcome } = drafts.read(id);
  if (!outcome) throw new Refusal('wrong_status', `${id} has no findings yet.`, 'Have them submitted, or decline it.');
  await consent(outcome.record);
  const files = saveRecord(context, outcome);
  drafts.remove(id);
  return files;
}

export interface Recheck {
  id: string;
  quotations: number;
  /** The quotations that are not in the stored text of their source, or whose source is gone or changed. */
  missing: { finding: string; source: string }[];
}

export function recheck(context: ToolContext, { id, findings, sources }: ResearchRecord): Recheck {
  const shelf = recordShelf(context);
  const texts = new Map(sources.map((entry) => [entry.id, storedReading(shelf, entry)?.text]));
  const quotations = findings.flatMap(({ id, evidence }) => evidence.map((one) => ({ finding: id, ...one })));
  const missing = quotations.filter(({ source, quote }) => !findQuote(quote, texts.get(source) ?? ''));
  return { id, quotations: quotations.length, missing: missing.map(({ finding, source }) => ({ finding, source })) };
}
