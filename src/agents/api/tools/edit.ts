import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import * as z from 'zod/mini';
import { Refusal } from '../../../goal/refusal.ts';
import { count } from '../../../goal/text.ts';
import { writeUnder } from '../../../workspace/no-links.ts';
import { projectPath } from '../../../workspace/paths.ts';
import { type AgentTool, agentTool } from '../../toolbox.ts';
import { refuseNewPlaceholders } from '../secret-placeholders.ts';
import type { Workbench } from '../workbench.ts';
import { textOf } from './read.ts';

export function editTools({ authority, recording, placeholders }: Workbench): AgentTool[] {
  /** `change` gets the real path, and gives the new text. */
  async function save(verb: string, named: string, change: (path: string) => string): Promise<string> {
    const name = projectPath(authority.root, authority.toWrite(named));
    const { changed } = await recording({ label: `${verb} ${name}`, paths: [name] }, async () => {
      // Again, since a command may have put a link on the way while the snapshot was taken.
      const path = authority.toWrite(named);
      const text = change(path);
      refuseNewPlaceholders(text, () => (existsSync(path) ? textOf(path, named) : ''));
      mkdirSync(dirname(path), { recursive: true });
      writeUnder(dirname(path), basename(path), text);
    });
    return `Saved ${name}.${changed.length > 0 ? '' : ' undo will pass over this: the file is ignored, or as it was.'}`;
  }

  return [
    agentTool({
      name: 'edit',
      description:
        'Replace old_text, which must occur exactly once in the file unless all is true. Give no line numbers.',
      input: z.object({ path: z.string(), old_text: z.string(), new_text: z.string(), all: z.optional(z.boolean()) }),
      run: ({ path: named, old_text, new_text, all = false }) =>
        save('edit', named, (path) =>
          replaced(textOf(path, named), placeholders.restoreText(old_text), placeholders.restoreText(new_text), all),
        ),
    }),
    agentTool({
      name: 'write',
      description: 'Create a file, or replace all of it.',
      input: z.object({ path: z.string(), text: z.string() }),
      run: ({ path, text }) => save('write', path, () => placeholders.restoreText(text)),
    }),
  ];
}

function replaced(text: string, old: string, fresh: string, all: boolean): string {
  if (old === '') throw new Refusal('bad_input', 'old_text is empty.', 'To make a file, use write.');
  // A model sees no carriage returns, so it writes none.
  const withCrlf = (part: string): string => part.replace(/\r?\n/g, '\r\n');
  const isCrlf = text.includes('\r\n') && text.includes(withCrlf(old));
  const parts = text.split(isCrlf ? withCrlf(old) : old);
  if (parts.length === 2 || (all && parts.length > 2)) return parts.join(isCrlf ? withCrlf(fresh) : fresh);
  if (parts.length === 1) throw new Refusal('bad_input', 'old_text is not in the file.', 'Read it, and copy exactly.');
  throw new Refusal('bad_input', `old_text occurs ${count(parts.length - 1, 'time')}.`, 'Give more of it, or set all.');
}
