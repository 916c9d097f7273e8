import { readdirSync, readFileSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { Refusal } from '../../../goal/refusal.ts';
import { firstBytes, oneLine } from '../../../goal/text.ts';
import { type AgentTool, agentTool } from '../../toolbox.ts';
import type { Workbench } from '../workbench.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const PAGE_CHARS = 19_000;
const MAX_LINE_BYTES = 2000;

export function readTool({ authority, placeholders }: Workbench): AgentTool {
  const line = z.optional(z.int().check(z.minimum(1)));
  return agentTool({
    name: 'read',
    description: 'Print a text file with line numbers, a page at a time, or list a folder.',
    input: z.object({ path: z.string(), from_line: line, to_line: line }),
    async run({ path: named, from_line: first = 1, to_line: last }): Promise<string> {
      const path = authority.toRead(named);
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
        const entries = readdirSync(path, { withFileTypes: true });
        return entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).join('\n');
      }
      // Before paging, since part of a secret is not recognised.
      return pageOf(placeholders.redactText(textOf(path, named)), first, last);
    },
  });
}

/** The file exactly, with its byte order mark and line ends, so that writing it back changes nothing else. */
export function textOf(path: string, named: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const name = oneLine(named, 200);
  if (!stats) throw new Refusal('not_found', `There is no ${name}.`, 'List its folder, or search for it.');
  const bytes = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : null;
  const text = bytes?.toString() ?? '';
  if (bytes && !bytes.includes(0) && bytes.equals(Buffer.from(text))) return text;
  throw new Refusal('bad_input', `${name} is not a UTF-8 text file of at most 16 MiB.`, 'Use the shell for it.');
}

function pageOf(text: string, first: number, last: number | undefined): string {
  if (text === '') return 'The file is empty.';
  const lines = text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  const end = Math.min(last ?? lines.length, lines.length);
  if (first > end) return `No lines are in that range. The file has ${lines.length}.`;
  let page = '';
  for (let number = first; number <= end; number++) {
    const whole = lines[number - 1] ?? '';
    const shown = firstBytes(whole, MAX_LINE_BYTES);
    const row = `${number}\t${shown}${shown === whole ? '' : ' [line cut]'}\n`;
    if (page.length + row.length > PAGE_CHARS) return `${page}[${lines.length} lines. Go on with from_line ${number}.]`;
    page += row;
  }
  return page;
}
