import { plain } from './text.ts';

/** Outside text between tags that it cannot close or imitate: in a prompt, every tag of ours starts with `goal-`. */
export function tagged(name: string, text: string): string {
  return `<goal-${name}>\n${plain(text).replace(/<(?=\s*(?:\/\s*)?goal-)/gi, '‹')}\n</goal-${name}>`;
}

/**
 * Puts values in the `{{name}}` places of a prompt, in one pass, so that a value is never read as a place. Every placeholder
 * needs a key, so that a renamed key cannot silently remove a section.
 */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/(\n*)\{\{(\w+)\}\}/g, (_, gap, name) => {
    if (!Object.hasOwn(values, name)) throw new Error(`values has no key for the template's placeholder {{${name}}}.`);
    return values[name] ? gap + values[name] : '';
  });
}

/** Outside text as one line of Markdown that renders as exactly that text. */
export function inline(text: string): string {
  return plain(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|&~$]|^[#+=-]/g, '\\$&')
    .replace(/@(?=\w)/g, '@\u200b');
}

export function fenced(text: string, language = 'text'): string {
  const shown = plain(text).trimEnd();
  const longest = (shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${shown}\n${fence}`;
}

/** Cells are outside text. */
export function table(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [heading, heading.map(() => '---'), ...rows.map((cells) => cells.map(inline))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A generated page that a project's own formatter and linter leave alone. */
export function page(blocks: readonly (string | false | null)[]): string {
  const start = ['biome-ignore-all format: generated', 'markdownlint-disable-file', 'prettier-ignore-start']
    .map((comment) => `<!-- ${comment} -->`)
    .join('\n');
  return `${[start, ...blocks.filter(Boolean), '<!-- prettier-ignore-end -->'].join('\n\n')}\n`;
}
