import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';

const PAGE = readFileSync('docs/architecture.md', 'utf8');
const pathsIn = (text: string) => text.match(/(?<=`)[\w./-]+(?:\/|\.(?:tsx?|[cm]?js|json|md|sh))(?=`)/g) ?? [];
const isFloor = (line: string) => /^\| (\d )?\| `/.test(line);

test('the table of floors has every folder of src/, and no other', () => {
  const named = PAGE.split('\n')
    .filter(isFloor)
    .flatMap((row) => {
      const [top, ...inside] = pathsIn(row);
      return [top, ...inside.map((folder) => top + folder)];
    });
  // By their files, since git leaves an emptied folder behind.
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((path) => /\.\w+$/.test(path));
  const folders = new Set<string>();
  for (const file of files) {
    for (let folder = dirname(file); folder !== '.'; folder = dirname(folder))
      folders.add(`${folder.replaceAll('\\', '/')}/`);
  }
  expect(named.sort()).toEqual([...folders].sort());
});

test('every other path on the page exists', () => {
  const paths = PAGE.split('\n').flatMap((line) => (isFloor(line) ? [] : pathsIn(line)));
  expect(paths).toContain('loop/run.ts');
  expect(paths.filter((path) => !existsSync(path) && !existsSync(`src/${path}`))).toEqual([]);
});
