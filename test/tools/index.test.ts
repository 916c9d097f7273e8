import { createHash } from 'node:crypto';
import { rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CodeIndex } from '../../src/tools/index/code-index.ts';
import { type IndexEntry, toRaw } from '../../src/tools/index/entry.ts';
import { indexTool } from '../../src/tools/index/tool.ts';
import { openIndex, updateIndex } from '../../src/tools/index/update.ts';
import { holds } from '../support/property.ts';
import { withTool } from './support.ts';

const INDEX = '.agent/index/index.jsonl';
const FARE = '/** Prices a trip. */\nexport function fare() {}\nexport const fareCap = 9;\n';

test('each file is one line, whatever its line endings', async () => {
  const files = {
    'src/fare.ts': FARE,
    'win.ts': `\ufeff${FARE.replaceAll('\n', '\r\n')}`,
    'logo.png': new Uint8Array([0, 10]),
  };
  const { scratch } = withTool(indexTool, files);
  expect(await scratch.json('index', 'create')).toEqual({ files: 3, read: 3, dropped: 0 });
  const [logo, fare, windows] = scratch
    .read(INDEX)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const outline = {
    lines: 3,
    language: 'typescript',
    doc: 'Prices a trip.',
    symbols: [
      { name: 'fare', kind: 'function', line: 2 },
      { name: 'fareCap', kind: 'variable', line: 3 },
    ],
  };
  const sha256 = createHash('sha256').update(FARE).digest('hex');
  expect(fare).toMatchObject({ path: 'src/fare.ts', size: FARE.length, sha256, ...outline });
  expect(windows).toMatchObject(outline);
  expect(logo).toMatchObject({ lines: 0, language: null, symbols: [] });
});

test.each([true, false])('ignored files and links stay out (in a repository: %s)', async (isRepository) => {
  const { scratch, context } = withTool(indexTool, {
    '.gitignore': 'built/\n',
    'built/a.js': '',
    'node_modules/a/a.js': '',
    'nested/.gitignore': '*.log\n',
    'nested/a.log': '',
    'nested/é "q".js': '',
    '.agent/memory/a.md': '',
    '../outside/a.js': '',
  });
  if (isRepository) scratch.git('init');
  scratch.git('init', 'nested');
  symlinkSync('../outside', scratch.path('folder'));
  symlinkSync('../outside/a.js', scratch.path('file.js'));
  await openIndex(context);
  expect((await openIndex(context)).paths).toEqual(['.gitignore', 'nested/.gitignore', 'nested/é "q".js']);
  if (isRepository) expect(scratch.git('status', '--porcelain', '-uall')).not.toContain('.agent/index');
});

test('an update reads only what changed, even with its size and time kept, and drops what has gone', async () => {
  const { scratch, context } = withTool(indexTool, { 'a.py': 'def old(): pass', 'b.py': '', 'c.py': '' });
  await sleep(50);
  await openIndex(context);
  const { atime, mtime } = statSync(scratch.path('a.py'));
  scratch.write({ 'a.py': 'def new(): pass' });
  utimesSync(scratch.path('a.py'), atime, mtime);
  rmSync(scratch.path('b.py'));
  const { index, read, dropped } = await updateIndex(context);
  expect([read, dropped, index.paths]).toEqual([1, 1, ['a.py', 'c.py']]);
  expect([index.definitionsOf('new').length, index.definitionsOf('old').length]).toEqual([1, 0]);
});

test('a damaged index is built again, and none is written through a link', async () => {
  const { scratch, call } = withTool(indexTool, { 'fare.ts': FARE, '../outside/keep': '' });
  await call({ action: 'create' });
  scratch.write({ [INDEX]: scratch.read(INDEX).slice(0, -20) });
  expect(await call({ action: 'read', path: './fare.ts' })).toBe(
    'fare.ts (3 lines) Prices a trip.\n2 function fare\n3 variable fareCap',
  );
  rmSync(scratch.path('.agent'), { recursive: true });
  symlinkSync('../outside', scratch.path('.agent'));
  await expect(call({ action: 'append' })).rejects.toThrow('is a link');
  expect(scratch.has('../outside/index')).toBe(false);
});

test('a search puts the very name first, and takes words of the path or doc too', async () => {
  const { call } = withTool(indexTool, {
    'a/night.go': 'func NightFare() {}',
    'src/price.ts': FARE,
    'fare.md': '# Rules',
  });
  expect((await call({ action: 'search', query: 'fare' })).split('\n')).toEqual([
    'src/price.ts:2 function fare',
    'fare.md (1 line) Rules',
    'src/price.ts:3 variable fareCap',
    'a/night.go:1 function NightFare',
  ]);
  expect(await call({ action: 'search', query: 'cap src/' })).toBe('src/price.ts:3 variable fareCap');
  expect(await call({ action: 'search', query: 'TRIP' })).toBe('src/price.ts (3 lines) Prices a trip.');
});

test('a large project is shared among threads, and answers stay short', async () => {
  const padding = `// ${'x'.repeat(25_000)}\n`;
  const files = Array.from({ length: 200 }, (_, at) => [
    `src/part${at % 2}/${at}.js`,
    `${padding}function f${at}() {}`,
  ]);
  const { scratch, context, call } = withTool(indexTool, Object.fromEntries(files));
  await scratch.cli('index', 'create');
  const entries = (await openIndex(context)).under('src');
  expect(entries.map(({ symbols }) => symbols[0]?.name).sort()).toEqual(files.map((_, at) => `f${at}`).sort());
  expect(await call({ action: 'read' })).toBe('src/part0/ (100 files)\nsrc/part1/ (100 files)');
  expect(await call({ action: 'search', query: 'f' })).toMatch(/… and 160 more/);
});

test('a process that has the index in hand sees every kind of change', async () => {
  const { scratch, call } = withTool(indexTool, { 'in/a.py': 'def fare_a(): pass', '../outside/a.py': 'fare_x = 1' });
  const found = async () => (await call({ action: 'search', query: 'fare_' })).match(/fare_\w/g) ?? [];
  await sleep(50);
  expect(await found()).toEqual(['fare_a']);
  scratch.write({ 'in/a.py': 'def fare_b(): pass', 'new.py': 'def fare_c(): pass' });
  expect(await found()).toEqual(['fare_b', 'fare_c']);
  scratch.write({ '.gitignore': 'new.py' });
  expect(await found()).toEqual(['fare_b']);
  scratch.git('init');
  scratch.git('add', 'in');
  rmSync(scratch.path('in'), { recursive: true });
  symlinkSync('../outside', scratch.path('in'));
  expect(await found()).toEqual([]);
  rmSync(scratch.path('.agent/index/.gitignore'));
  await found();
  expect(scratch.has('.agent/index/.gitignore')).toBe(true);
});

test('a search of the raw lines finds what a search of the parsed entries does', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aAéÉ票"\\{}[.', 'name', '"name":"'), minLength: 1, maxLength: 4 });
  const words = fc.array(text, { minLength: 1, maxLength: 2 });
  const property = fc.property(text, text, fc.array(text), words, (path, doc, names, query) => {
    const symbols = names.map((name, line) => ({ name, kind: 'type' as const, line }));
    const entry: IndexEntry = { path, stamp: null, size: 0, lines: 0, language: null, sha256: '', doc, symbols };
    const holds = (where: string) => (word: string) => where.toLowerCase().includes(word.toLowerCase());
    const named = symbols.filter(({ name }) => query.some(holds(name)) && query.every(holds(`${name} ${path}`)));
    const index = new CodeIndex(new Map([[path, toRaw(entry)]]));
    const hits = index.search(query.join(' ')).map(({ symbol }) => symbol);
    expect(new Set(hits)).toEqual(new Set([...named, ...(query.every(holds(`${path} ${doc}`)) ? [null] : [])]));
    expect(index.get(path)).toEqual(entry);
  });
  holds(property, 500);
});
