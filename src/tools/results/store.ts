import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { formatCount } from '../../goal/units.ts';
import { digestOf } from '../../ledger/digest.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { writeUnder } from '../../workspace/no-links.ts';
import { expireDaily } from '../expiry.ts';
import { MAX_RESULT_CHARS } from '../room.ts';
import type { ToolContext } from '../tool.ts';

const PREVIEW_CHARS = 2000;
const PREVIEW_START_CHARS = 700;
const ID_CHARS = 16;

type Home = Pick<ToolContext, 'home' | 'env'>;

export function resultsFolder(home: string): string {
  return join(home, 'results');
}

/** What belongs in the context: a short result itself, or a preview of a long one, which is stored whole. */
export function storeIfLong(context: Home, result: string): string {
  if (result.length <= MAX_RESULT_CHARS) return result;
  return storeResult(context, result).preview;
}

/** Stores any text for a week, such as the turns that a compaction drops. Secrets are taken out first. */
export function storeResult({ home, env }: Home, result: string): { id: string; preview: string } {
  const text = redactSecrets(result, env);
  const id = digestOf(text).slice(0, ID_CHARS);
  const folder = resultsFolder(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeUnder(folder, id, text);
  expireDaily(folder);
  return { id, preview: previewOf(id, text) };
}

export function readResult({ home }: Home, id: string): string {
  const path = join(resultsFolder(home), id);
  if (id.length === ID_CHARS && /^[\da-f]+$/.test(id) && existsSync(path)) return readFileSync(path, 'utf8');
  throw new Refusal(
    'not_found',
    `No stored result has the id "${oneLine(id, 40)}".`,
    'Give the id that its preview names. A result expires after a week.',
  );
}

/** The end gets the larger share: that is where a command says how it went. */
function previewOf(id: string, text: string): string {
  if (text.length <= PREVIEW_CHARS) return text;
  const note = `\n[… ${formatCount(text.length)} characters in all. For the rest, call restore_tool_result with id ${id} …]\n`;
  const end = text.length - (PREVIEW_CHARS - PREVIEW_START_CHARS - note.length);
  return (
    text.slice(0, wholeCharacterAt(text, PREVIEW_START_CHARS - 1)) + note + text.slice(wholeCharacterAt(text, end))
  );
}

/** The first offset from `at` on that is not inside a surrogate pair. Providers reject half of one. */
export function wholeCharacterAt(text: string, at: number): number {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00 ? at + 1 : at;
}
