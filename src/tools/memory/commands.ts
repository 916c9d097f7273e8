import { Refusal } from '../../goal/refusal.ts';
import { lineAt, listOf } from '../../goal/text.ts';
import { required } from '../required.ts';
import type { ToolContext } from '../tool.ts';
import type { MemoryInput } from './input.ts';
import { Memory } from './memory.ts';
import { insideTree, shown } from './paths.ts';
import { type MemoryHit, searchMemory } from './search.ts';
import { missing } from './tree.ts';
import { linesOf, numbered, view } from './view.ts';

const SNIPPET_LINES = 2;

/** The commands of Anthropic's memory tool, with the replies that it specifies, and search. */
export async function runMemory(input: MemoryInput, context: ToolContext): Promise<string> {
  const { command, scope } = input;
  const memory = new Memory(context, scope);
  const need = <Key extends keyof MemoryInput>(key: Key): NonNullable<MemoryInput[Key]> =>
    required(input[key] ?? undefined, key, command);
  const path = (key: 'path' | 'old_path' | 'new_path' = 'path'): string => insideTree(need(key));
  switch (command) {
    case 'search':
      return hitsAnswer(await searchMemory(context, { query: need('query'), scope, path: input.path }));
    case 'view':
      return view(memory.tree, insideTree(input.path ?? ''), input.view_range);
    case 'create':
      return create(memory, path(), need('file_text'));
    case 'str_replace':
      return replace(memory, path(), need('old_str'), input.new_str ?? '');
    case 'insert':
      return insert(memory, path(), need('insert_line'), need('insert_text'));
    case 'delete':
      memory.remove(path());
      return `Successfully deleted ${shown(path())}`;
    case 'rename':
      memory.rename(path('old_path'), path('new_path'));
      return `Successfully renamed ${shown(path('old_path'))} to ${shown(path('new_path'))}`;
  }
}

export function hitsAnswer(hits: readonly MemoryHit[]): string {
  return hits.map(({ scope, path, excerpt }) => `${scope} ${path}: ${excerpt}`).join('\n') || 'No note matches.';
}

function create(memory: Memory, path: string, text: string): string {
  memory.update(path, (existing) => {
    if (existing === null) return text;
    throw new Refusal(
      'bad_input',
      `File ${shown(path)} already exists.`,
      'Use str_replace or insert, or delete it first.',
    );
  });
  return `File created successfully at: ${shown(path)}`;
}

function replace(memory: Memory, path: string, given: string, replacement: string): string {
  const old = required(given.replaceAll('\r\n', '\n') || undefined, 'an old_str that is not empty', 'str_replace');
  let line = 0;
  const edited = memory.update(path, (text) => {
    if (text === null) throw missing(path);
    const places: number[] = [];
    for (let at = text.indexOf(old); at !== -1; at = text.indexOf(old, at + 1)) places.push(at);
    const [at] = places;
    if (at === undefined) {
      const message = `No replacement was performed, old_str did not appear verbatim in ${shown(path)}.`;
      throw new Refusal('not_found', message, 'View the file, and copy the text exactly.');
    }
    if (places.length > 1) {
      const lines = listOf(
        places.slice(0, 10).map((place) => String(lineAt(text, place))),
        10,
        places.length,
      );
      const message = `No replacement was performed. Multiple occurrences of old_str in lines: ${lines}.`;
      throw new Refusal('bad_input', message, 'Add text around it until it is unique.');
    }
    line = lineAt(text, at);
    return text.slice(0, at) + replacement + text.slice(at + old.length);
  });
  const last = line + replacement.split('\n').length - 1 + SNIPPET_LINES;
  return `The memory file has been edited.\n${numbered(edited, Math.max(1, line - SNIPPET_LINES), last)}`;
}

function insert(memory: Memory, path: string, after: number, addition: string): string {
  memory.update(path, (text) => {
    if (text === null) throw missing(path);
    const lines = linesOf(text);
    if (after < 0 || after > lines.length) {
      throw new Refusal(
        'bad_input',
        `Invalid \`insert_line\` parameter: ${after}.`,
        `Give one within [0, ${lines.length}].`,
      );
    }
    return `${lines.toSpliced(after, 0, addition.replace(/\n$/, '')).join('\n')}\n`;
  });
  return `The file ${shown(path)} has been edited.`;
}
