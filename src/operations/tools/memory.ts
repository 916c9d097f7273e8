import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import type { MemoryInput } from '../../tools/memory/input.ts';
import { whileLocked } from '../../tools/memory/lock.ts';
import { Memory } from '../../tools/memory/memory.ts';
import { insideTree, refuseUnlessWritable, SCOPES, type Scope, shown } from '../../tools/memory/paths.ts';
import { type MemoryHit, type MemoryQuery, searchMemory } from '../../tools/memory/search.ts';
import { dropCache } from '../../tools/memory/search-cache.ts';
import { memoryTool } from '../../tools/memory/tool.ts';
import { missing, Tree, textAt } from '../../tools/memory/tree.ts';
import { callTool } from '../../tools/tool.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from './tool-context.ts';

export interface Place {
  path?: string;
  scope?: Scope;
}

export interface Note {
  scope: Scope;
  path: string;
  text: string;
}

export interface Clearing {
  scope: Scope;
  notes: string[];
}

/** Does what the tool does for a model. */
export function useMemory(project: Project, input: MemoryInput): Promise<string> {
  return callTool(memoryTool, input, toolContextOf(project));
}

export function findNotes(project: Project, query: MemoryQuery): Promise<MemoryHit[]> {
  return searchMemory(toolContextOf(project), query);
}

export function showMemory(project: Project, { path: given = '', scope }: Place): Note[] {
  const path = insideTree(given);
  const trees = (scope ? [scope] : SCOPES).map((each) => new Tree(toolContextOf(project), each));
  if (path !== '' && !trees.some((tree) => tree.stat(path))) throw missing(path);
  return trees.flatMap((tree) =>
    tree.notesAt(path).map((note) => ({ scope: tree.scope, path: shown(note), text: tree.read(note) })),
  );
}

/** Deletes the notes that the person was shown, and not one that arrived while they were asked. */
export async function clearMemory(
  project: Project,
  { path = '', scope = 'project' }: Place,
  consent: Consent<Clearing>,
): Promise<Clearing> {
  const tree = new Tree(toolContextOf(project), scope);
  const notes = tree.notesAt(insideTree(path));
  const clearing = { scope, notes: notes.map(shown) };
  if (notes.length === 0) return clearing;
  await consent(clearing);
  whileLocked(tree, () => {
    for (const note of notes) if (tree.stat(note)) rmSync(join(tree.folder, note));
  });
  dropCache(tree);
  return clearing;
}

/** The person edits a copy, so that saving it passes the same checks as any write and overwrites nobody's change. */
export function editMemory(
  project: Project,
  { path: given = 'notes.md', scope }: Place,
  edit: (file: string) => void,
): { path: string; changed: boolean } {
  const path = insideTree(given);
  refuseUnlessWritable(path);
  const memory = new Memory(toolContextOf(project), scope);
  const before = memory.read(path);
  const folder = mkdtempSync(join(tmpdir(), 'goalseal-note-'));
  const copy = join(folder, basename(path));
  writeFileSync(copy, before ?? '');
  try {
    edit(copy);
    const after = textAt(copy);
    const changed = after !== (before ?? '');
    if (changed) {
      memory.update(path, (current) => {
        if (current === before) return after;
        throw new Refusal('busy', `${shown(path)} was changed while you edited it.`, 'Edit it again.');
      });
    }
    rmSync(folder, { recursive: true });
    return { path: shown(path), changed };
  } catch (error) {
    throw error instanceof Refusal
      ? new Refusal(error.code, error.message, `${error.next} Your text is in ${copy}.`)
      : error;
  }
}
