import { expect, test } from 'vitest';
import { type DossierRequest, dossier } from '../../src/operations/research/dossier.ts';
import { listDossiers } from '../../src/operations/research/knowledge.ts';
import type { Dossier } from '../../src/research/dossier/dossier.ts';
import { project } from '../support/project.ts';
import type { Scratch } from '../support/scratch.ts';
import { fake } from '../support/secrets.ts';
import { web } from '../support/web.ts';
import { allOnDisk, answering, INJECTION, open } from './support.ts';

const ADR = 'docs/adr/0007-cents.md';
const FILES = {
  'src/fare.ts': '/** Prices a ride. */\nexport function fareFor(km) {\n  return km; // See ADR-7.\n}\n',
  'src/app.ts': "import { fareFor } from './fare.js';\nexport const total = fareFor(3);\n",
  'src/other.ts': 'export const fareForever = 1;\n',
  [ADR]: '# Use whole cents\n\nSo `fareFor` never rounds; see [the code](../../src/fare.ts).\n',
  '.agent/memory/todo.md': 'Ask why fareFor ignores src/app.ts.\n',
};

function collect(scratch: Scratch, seed: string, request: Partial<DossierRequest> = {}, env = {}) {
  return dossier(open(scratch, env), {
    seed,
    depth: 2,
    breadth: 8,
    agent: null,
    cap: {},
    allowsWeb: async () => true,
    ...request,
  });
}

const relations = ({ edges }: Dossier) => edges.map(({ from, relation, to }) => `${from} ${relation} ${to}`);

function committed(message: string) {
  const scratch = project(FILES);
  for (const args of [['init'], ['add', 'src', 'docs'], ['commit', '-m', message]]) scratch.git(...args);
  return { scratch, commit: `commit:${scratch.git('rev-parse', 'HEAD').slice(0, 12)}` };
}

test('a symbol leads through the index, history, decisions and memory, with sources on everything', async () => {
  const { scratch, commit } = committed(`Add fareFor, with ${fake.githubToken} and ${fake.ssn}`);
  const found = await scratch.json('dossier', 'fareFor');

  expect(relations(found)).toEqual(
    expect.arrayContaining([
      'file:src/fare.ts defines symbol:fareFor',
      'file:src/app.ts mentions symbol:fareFor',
      'file:src/app.ts imports file:src/fare.ts',
      `file:src/fare.ts mentions decision:${ADR}`,
      `decision:${ADR} mentions file:src/fare.ts`,
      'note:/memories/todo.md mentions file:src/app.ts',
      `${commit} mentions symbol:fareFor`,
      `user:tester wrote ${commit}`,
    ]),
  );
  expect(relations(found)).not.toContain('file:src/other.ts mentions symbol:fareFor');
  expect([...found.nodes, ...found.edges].filter(({ sources }) => sources.length === 0)).toEqual([]);
  const fare = found.nodes.filter(({ name }) => name === 'src/fare.ts');
  expect(fare).toMatchObject([{ about: 'Prices a ride.', depth: 1 }]);
  expect(fare[0].sources).toEqual(
    expect.arrayContaining(['index:src/fare.ts:2', `decisions:${ADR}:3`, commit.replace('commit', 'git')]),
  );
  expect(found).toMatchObject({ seed: 'fareFor', truncated: false, stats: { rounds: 2 } });
  expect(found.queued).toContain('user:tester');

  const stored = found.files.map((file) => scratch.read(file)).join();
  expect(stored).toContain('```mermaid\ngraph LR\n  n0["symbol fareFor"]');
  expect(stored).not.toMatch(new RegExp(`${fake.githubToken}|${fake.ssn}`));
  expect(scratch.has('.agent/index/index.jsonl')).toBe(true);
});

test('each kind of seed is known, and a later dossier draws on an earlier one', async () => {
  const { scratch } = committed('Start');
  const seeds = {
    'fare.ts': 'file:src/fare.ts',
    'adr 7': `decision:${ADR}`,
    Tester: 'user:tester',
    'whole cents': 'concept:whole cents',
  };
  for (const [seed, id] of Object.entries(seeds)) {
    const { nodes } = await collect(scratch, seed, { depth: 1 });
    expect([nodes[0]?.id, nodes.length > 1]).toEqual([id, true]);
  }
  const { edges } = await collect(scratch, './src/app.ts', { depth: 1 });
  expect(edges.find(({ relation }) => relation === 'imports')?.sources).toEqual([
    'index:src/app.ts:1',
    expect.stringMatching(/^dossier:src-fare-ts/),
  ]);
  await collect(scratch, 'src/app.ts');
  expect(listDossiers(open(scratch))).toHaveLength(5);
});

test('a file leads to the decision that it cites, and a seed that leads nowhere says so', async () => {
  const scratch = project({ ...FILES, [ADR]: '# Use whole cents\n' });
  expect(relations(await collect(scratch, 'src/fare.ts', { depth: 1 }))).toContain(
    `file:src/fare.ts mentions decision:${ADR}`,
  );
  expect((await collect(scratch, 'zeppelin')).limits).toEqual([expect.stringContaining('Nothing was found')]);
});

test('a source adds no more than its share in a round, and no repository is needed', async () => {
  const users = Array.from({ length: 20 }, (_, at) => [`use${at}.py`, 'from pkg.base import x\n']);
  const { stats, limits, edges } = await collect(
    project({ 'pkg/base.py': '', ...Object.fromEntries(users) }),
    'pkg/base.py',
  );
  expect([edges[0]?.relation, stats.nodes, limits]).toEqual(['imports', 9, []]);
  expect(stats.leftOut).toBe(12);
});

test('a page leads to its visible links and to what a model can quote, until the cap', async () => {
  const scratch = project();
  const elsewhere = await web({ '/': 'Private.' });
  const links = `<a href="/b?utm_source=x">b</a> <a href="/b#top">b</a> <a href="${elsewhere.url}">c</a> <a hidden href="/trap">d</a>`;
  const site = await web({
    '/': `<title>Home</title><p>We build tidal "power]" plants here.</p><p>${INJECTION}</p>${links}`,
    '/b': 'Page b.',
  });
  const entities = [
    { name: 'tidal "power]"', type: 'concept', quote: 'We build tidal "power]" plants' },
    { name: 'fusion', type: 'concept', quote: 'We build fusion plants here' },
  ];
  const agent = answering(scratch, { entities, usd: 2 });
  const found = await collect(scratch, site.url, { agent, allow: [`127.0.0.1:${site.port}`] });

  expect(found.nodes.map(({ name }) => name)).toEqual([
    `${site.url}/`,
    'tidal "power]"',
    `${elsewhere.url}/`,
    `${site.url}/b?utm_source=x`,
  ]);
  expect(found).toMatchObject({ truncated: true, queued: { length: 3 }, injections: [{ isHidden: false }] });
  expect(found.limits.join()).toMatch(/The cap is reached: usd.*was dropped.*is not a public address/);
  expect(elsewhere.requests).toEqual([]);
  expect(scratch.read(found.files[0])).toContain('n1["concept tidal #34;power#93;#34;"]');
  expect(allOnDisk(scratch)).not.toContain(INJECTION);
});

test('of the names in a project, only the seed is sent to a search service', async () => {
  const search = await web({ '/search': JSON.stringify({ results: [] }) });
  await collect(project(FILES), 'fareFor', { depth: 3 }, { SEARXNG_URL: search.url });
  expect(search.requests.map(({ url }) => url)).toEqual(['/search?q=fareFor&format=json']);
});

test('a committed receipt is no mention', async () => {
  const scratch = project({ ...FILES, 'goals/fares/receipt.md': 'Changed fareFor.' });
  scratch.git('init');
  scratch.git('add', 'goals');
  const { nodes } = await collect(scratch, 'fareFor');
  expect(nodes.filter(({ name }) => name.includes('receipt'))).toEqual([]);
});
