import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Memory } from '../../src/tools/memory/memory.ts';
import { searchMemory } from '../../src/tools/memory/search.ts';
import { memoryTool } from '../../src/tools/memory/tool.ts';
import { withTool } from './support.ts';

function withNotes(notes: Record<string, string>) {
  const inMemory = (some: Record<string, string>) =>
    Object.fromEntries(Object.entries(some).map(([name, text]) => [`.agent/memory/${name}`, text]));
  const { scratch, context, call } = withTool(memoryTool, inMemory(notes));
  const find = async (query: string, path?: string) =>
    (await searchMemory(context, { query, path })).map((hit) => hit.path.replace('/memories/', ''));
  return { scratch, context, call, find, write: (some: Record<string, string>) => scratch.write(inMemory(some)) };
}

const filler = (amount: number) =>
  Object.fromEntries(Array.from({ length: amount }, (_, at) => [`bulk/${at}.md`, 'everywhere']));

test('notes with all the words come first, in any form of the word and from both scopes', async () => {
  const { context, call, find } = withNotes({
    'some.md': 'Fares, fares, fares.',
    'none.md': 'Tabs.',
    'zh.md': '票价规则',
  });
  new Memory(context, 'global').write('all.md', 'Title\nThe café rounds each fare up.');
  expect(await call({ command: 'search', query: 'Rounding FARES cafe' })).toBe(
    'global /memories/all.md: The café rounds each fare up.\nproject /memories/some.md: Fares, fares, fares.',
  );
  expect(await find('票价')).toEqual(['zh.md']);
});

test('a query is words, never syntax', async () => {
  const { find } = withNotes({ 'a.md': 'near the fare' });
  for (const query of ['"fare', 'fare AND', 'NEAR(', 'body:fare*', '-fare^'])
    expect(await find(query)).toEqual(['a.md']);
  expect(await find('*')).toEqual([]);
});

test('a search can stay in one namespace', async () => {
  const { find } = withNotes({
    'goals-research/a.md': 'fare',
    'goals-research-sources/b.md': 'fare',
    'adr/1.md': 'fare',
  });
  expect(await find('fare', 'goals-research')).toEqual(['goals-research/a.md']);
  expect(await find('fare', '/memories/adr')).toEqual(['adr/1.md']);
});

test.each([
  ['looked over', 0],
  ['watched', 2100],
])('hand edits are picked up in a tree that is %s', async (_, amount) => {
  const { scratch, find, write } = withNotes({ 'in/a.md': 'apple everywhere', ...filler(amount) });
  // On macOS a report takes a moment.
  const sees = (query: string, paths: string[]) =>
    vi.waitFor(async () => expect(await find(query)).toEqual(paths), 5000);
  expect((await find('everywhere apple absent'))[0]).toBe('in/a.md');
  write({ 'in/a.md': 'lemon everywhere' });
  await sees('lemon', ['in/a.md']);
  await sees('apple', []);
  write({ 'new/deep/b.md': 'mango' });
  await sees('mango', ['new/deep/b.md']);
  write({ 'new/deep/b.md': 'peach' });
  await sees('peach', ['new/deep/b.md']);
  renameSync(scratch.path('.agent/memory/new'), scratch.path('.agent/memory/moved'));
  await sees('peach', ['moved/deep/b.md']);
  rmSync(scratch.path('.agent/memory/in/a.md'));
  await sees('lemon', []);
  renameSync(scratch.path('.agent'), scratch.path('gone'));
  write({ 'c.md': 'grape' });
  await sees('grape', ['c.md']);
});

test('a damaged cache is built again', async () => {
  const { context, find } = withNotes({ 'a.md': 'fare' });
  await find('fare');
  const cache = join(context.home, 'cache');
  for (const name of readdirSync(cache)) writeFileSync(join(cache, name), 'not SQLite'.repeat(100));
  expect(await find('fare')).toEqual(['a.md']);
});

test('the excerpt is the line that matched, however its accents are written', async () => {
  const { call } = withNotes({ 'a.md': 'Title\nThe café.\n요금 규칙'.normalize('NFD') });
  for (const query of ['cafe', 'CAFÉ', 'café'.normalize('NFD')])
    expect(await call({ command: 'search', query })).toBe('project /memories/a.md: The café.');
  expect(await call({ command: 'search', query: '요금' })).toBe('project /memories/a.md: 요금 규칙');
});

test('whatever stands around a word in a query, its note is found', async () => {
  const { find } = withNotes({ 'a.md': 'fare' });
  const noise = fc.string({
    unit: fc.oneof(fc.constantFrom(...'"*():^{}\0', ' NOT ', ' OR '), fc.string({ unit: 'binary', maxLength: 1 })),
  });
  const property = fc.asyncProperty(noise, noise, async (before, after) => {
    expect(await find(`${before} fare ${after}`)).toEqual(['a.md']);
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: 50 });
});

test('a note that is not UTF-8 is found, and no edit spoils it', async () => {
  const { scratch, call, find } = withNotes({});
  const bytes = Buffer.from('café fare', 'latin1');
  scratch.write({ '.agent/memory/a.md': bytes });
  expect(await find('fare')).toEqual(['a.md']);
  await expect(call({ command: 'str_replace', path: 'a.md', old_str: 'fare' })).rejects.toThrow('not UTF-8');
  expect(readFileSync(scratch.path('.agent/memory/a.md'))).toEqual(bytes);
});
