import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'yaml';

/** One Markdown file of plugin/, which is the source for every host. */
export interface Definition {
  name: string;
  description: string;
  body: string;
  /** The front matter as written, for Claude Code. */
  fields: Record<string, string | boolean>;
}

export const PACKAGE_ROOT: string = dirname(dirname(createRequire(import.meta.url).resolve('#plugin/.mcp.json')));

function read(folder: string, inside = ''): Definition[] {
  const source = join(PACKAGE_ROOT, 'plugin', folder);
  return readdirSync(source)
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => {
      const text = readFileSync(join(source, name, inside), 'utf8').replaceAll('\r\n', '\n');
      const [, head = '', body = ''] = text.match(/^---\n(.*?)\n---\n+(.*)$/s) ?? [];
      const fields = parse(head);
      return { name: fields.name, description: fields.description, body, fields };
    });
}

export const readSkills = (): Definition[] => read('skills', 'SKILL.md');
export const readAgents = (): Definition[] => read('agents');

/** A command is a skill that only a person calls. Its description is kept out of the model's context. */
export function isCommand({ fields }: Definition): boolean {
  return fields['disable-model-invocation'] === true;
}

export function markdown(fields: object, body: string): string {
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body}`;
}
