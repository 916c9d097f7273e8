import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { Memory } from '../../tools/memory/memory.ts';
import { isNoteName, type NAMESPACES } from '../../tools/memory/paths.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { type Dossier, dossierSchema } from '../dossier/dossier.ts';
import { type ResearchRecord, recordSchema } from './record.ts';

/** The documents of one namespace of memory. Each is `<id>.json`, with a page to read beside it. */
export class Shelf<Document extends { id: string }> {
  readonly memory: Memory;
  readonly #opened = new Map<string, Document | null>();

  constructor(
    context: ToolContext,
    readonly namespace: (typeof NAMESPACES)[number],
    private readonly schema: z.ZodMiniType<Document>,
  ) {
    this.memory = new Memory(context);
  }

  ids(): string[] {
    const { tree } = this.memory;
    const names = tree.stat(this.namespace)?.isDirectory() ? readdirSync(join(tree.folder, this.namespace)) : [];
    return names.flatMap((name) => (isNoteName(name) && name.endsWith('.json') ? name.slice(0, -5) : [])).sort();
  }

  /** Null for a note that is not one of ours: anyone may write to memory. */
  find(id: string): Document | null {
    try {
      const document = this.schema.parse(JSON.parse(this.memory.read(`${this.namespace}/${id}.json`) ?? ''));
      return document.id === id ? document : null;
    } catch {
      return null;
    }
  }

  read(id: string): Document {
    const document = this.find(id);
    if (document) return document;
    throw new Refusal(
      'not_found',
      `/memories/${this.namespace}/${oneLine(id, 100)}.json is missing, or is not as goalseal wrote it.`,
      `See what is there with \`goalseal memory view ${this.namespace}\`.`,
    );
  }

  /** The first `limit` of `ids` that can be read. No more than those are opened, and none twice. */
  take(ids: Iterable<string>, limit: number): Document[] {
    const documents: Document[] = [];
    for (const id of ids) {
      if (documents.length >= limit) break;
      if (!this.#opened.has(id)) this.#opened.set(id, this.find(id));
      const document = this.#opened.get(id);
      if (document) documents.push(document);
    }
    return documents;
  }
}

export function recordShelf(context: ToolContext): Shelf<ResearchRecord> {
  return new Shelf(context, 'goals-research', recordSchema);
}

export function dossierShelf(context: ToolContext): Shelf<Dossier> {
  return new Shelf(context, 'dossier', dossierSchema);
}
