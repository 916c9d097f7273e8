import { spawnSync } from 'node:child_process';
import { Refusal } from '../../goal/refusal.ts';
import { count, listOf, plain } from '../../goal/text.ts';
import {
  type Clearing,
  clearMemory,
  editMemory,
  findNotes,
  type Place,
  showMemory,
  useMemory,
} from '../../operations/tools/memory.ts';
import { hitsAnswer } from '../../tools/memory/commands.ts';
import type { MemoryInput } from '../../tools/memory/input.ts';
import type { MemoryQuery } from '../../tools/memory/search.ts';
import { project } from '../caller.ts';
import { consentTo } from '../terminal/consent.ts';
import { textOrStdin } from '../terminal/input.ts';
import { paint, result } from '../terminal/output.ts';

export async function memoryCommand(input: MemoryInput): Promise<void> {
  for (const key of ['file_text', 'insert_text'] as const) {
    input[key] &&= await textOrStdin(input[key]);
  }
  result({ text: await useMemory(project(), input) }, ({ text }) => plain(text));
}

export async function searchCommand(query: MemoryQuery): Promise<void> {
  result(await findNotes(project(), query), hitsAnswer);
}

export function showCommand(place: Place): void {
  result(showMemory(project(), place), (notes) => {
    const shown = notes.map(
      ({ scope, path, text }) => `${paint('bold', `${scope} ${path}`)}\n${plain(text).trimEnd()}`,
    );
    return shown.join('\n\n') || 'Memory is empty.';
  });
}

export async function clearCommand(place: Place): Promise<void> {
  const amount = ({ scope, notes }: Clearing): string => count(notes.length, `${scope} note`);
  const consent = consentTo(
    'Delete them?',
    (clearing: Clearing) => `${amount(clearing)}: ${listOf(clearing.notes, 20)}`,
  );
  result(await clearMemory(project(), place, consent), (clearing) => `Deleted ${amount(clearing)}.`);
}

export function editCommand(place: Place): void {
  result(
    editMemory(project(), place, openEditor),
    ({ path, changed }) => `${path} is ${changed ? 'saved' : 'unchanged'}.`,
  );
}

function openEditor(file: string): void {
  const isWindows = process.platform === 'win32';
  const editor = process.env.VISUAL || process.env.EDITOR || (isWindows ? 'notepad' : 'vi');
  // The setting may hold arguments, so a shell reads it. The file's name goes in a variable, and stays text.
  const { status } = spawnSync(`${editor} ${isWindows ? '"%GOALSEAL_NOTE%"' : '"$GOALSEAL_NOTE"'}`, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, GOALSEAL_NOTE: file },
  });
  if (status === 0) return;
  throw new Refusal(
    'unavailable',
    `The editor ${editor} failed, so nothing was saved.`,
    'Set EDITOR to one that works.',
  );
}
