import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { program } from '../src/cli/program.ts';
import { contractSchema } from '../src/goal/contract/contract.ts';
import { parseYamlFile } from '../src/goal/yaml/file.ts';
import { parseTask } from '../src/operations/planning/task-file.ts';

const read = (path: string) => readFileSync(path, 'utf8');
const PAGES = readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));

test('the README links every page, and every link leads to a file', () => {
  expect(PAGES.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  const targets = ['README.md', ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]+)[#)]/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});

test('every link to a section leads to a heading', () => {
  const anchorsOf = (page: string) =>
    (read(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
      heading
        .replace(/\]\(.*\)|[^\w -]/g, '')
        .replaceAll(' ', '-')
        .toLowerCase(),
    );
  const links = ['README.md', ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]*)#([^)]+)\)/g)].map(([, to, id]) => [
      to ? join(dirname(page), to) : page,
      id,
    ]),
  );
  expect([links.length > 50, links.filter(([page, id]) => !anchorsOf(page).includes(id))]).toEqual([true, []]);
});

test('the command reference has every command', () => {
  const reference = read('docs/commands.md');
  expect(program.commands.map((command) => command.name()).filter((name) => !reference.includes(`\`${name}`))).toEqual(
    [],
  );
});

test('the manual has every key of a goal file', () => {
  const reference = PAGES.map(read).join('');
  const { $schema: _, ...keys } = { ...contractSchema.shape, ...contractSchema.shape.criteria.element.shape };
  expect(Object.keys(keys).filter((key) => !reference.includes(`\`${key}\``))).toEqual([]);
});

test.each(PAGES.filter((page) => read(page).includes('```yaml')))('every YAML example in %s is valid', async (page) => {
  for (const [example] of read(page).matchAll(/(?<=```yaml\n).*?(?=^```)/gms)) {
    const keys = Object.keys(parse(example));
    if (keys.includes('want')) await parseTask(Buffer.from(example), page);
    else if (keys.some((key) => key in contractSchema.shape)) {
      // An example of one key leaves out the two that every goal needs.
      const rest = Object.entries({ objective: 'Any.', criteria: '[{ id: any, run: exit 1 }]' }).flatMap(
        ([key, value]) => (keys.includes(key) ? [] : `${key}: ${value}\n`),
      );
      parseYamlFile(Buffer.from(example + rest.join('')), page, contractSchema);
    }
  }
});

test("the guide's criteria are valid", () => {
  const criteria = read('docs/guide.md').match(/(?<=`)\{ id: [^`]*/g) ?? [];
  const contract = parseYamlFile(Buffer.from(`objective: All.\ncriteria: [${criteria}]`), 'the guide', contractSchema);
  expect(contract.criteria).toHaveLength(7);
});

test('every command line in the manual names a command and flags that exist', () => {
  const lines = ['README.md', ...PAGES].flatMap(
    (page) => read(page).match(/(?<=^(?:\$ )?|`)goalseal [a-z][^`#|\n]*/gm) ?? [],
  );
  const unknown = lines.flatMap((line) => {
    const words = line
      .replace(/"[^"]*"/g, '')
      .split(' ')
      .slice(1);
    const path = [program];
    for (const word of words) path.push(...(path.at(-1)?.commands.filter((child) => child.name() === word) ?? []));
    const flags = path.flatMap(({ options }) => options.flatMap(({ long, short }) => [long, short]));
    const isProse = path.length === 1 && words.length > 5;
    const isKnown =
      path.length > 1 && words.every((word) => !/^--\w/.test(word) || [...flags, '--help'].includes(word));
    return isProse || isKnown ? [] : line;
  });
  expect([lines.length > 50, unknown]).toEqual([true, []]);
});
