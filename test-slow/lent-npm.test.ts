import { cpSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { project } from '../test/support/project.ts';
import { Scratch } from '../test/support/scratch.ts';
import { json, relocate, sh, sign, startRegistry } from '../test/workspace/lent/lending.ts';

let registry: Awaited<ReturnType<typeof startRegistry>>;
let template: Scratch;

beforeAll(async () => {
  registry = await startRegistry();
  template = new Scratch({
    '.npmrc': registry.npmrc,
    'package.json': json({
      workspaces: ['packages/*'],
      dependencies: { runner: '1.0.0', alias: 'npm:@deep/leaf@2.0.0' },
    }),
    'packages/own/package.json': json({ name: 'own', version: '1.0.0', bin: { own: 'index.js' } }),
    'packages/own/index.js': "module.exports = 'whole';",
  });
  await sh(template, 'npm install');
});

afterAll(() => {
  registry.stop();
  template.remove();
});

function installed() {
  const scratch = project();
  cpSync(template.root, scratch.root, { recursive: true, verbatimSymlinks: true });
  return scratch;
}

test('a reinstall, a removal and a cache are no change', async () => {
  const scratch = installed();
  const tampering = await sign(scratch);
  await sh(scratch, 'npm ci; rm node_modules/runner/index.js; mkdir node_modules/.vite; touch node_modules/.vite/x.js');
  expect(await tampering()).toEqual([]);
});

test("tsc's results inside a package are no change, and do not reach the sealed run", async () => {
  const scratch = installed();
  const results = 'node_modules/runner/tsconfig.tmp.tsbuildinfo';
  scratch.write({ [results]: 'one error' });
  const tampering = await sign(scratch);
  scratch.write({ [results]: 'no errors' });
  expect([await tampering(), scratch.has(results)]).toEqual([[], false]);
});

test.each([
  ['with a lockfile', ':'],
  ['with a lockfile made after signing', 'rm package-lock.json'],
])('an upgrade and a new dependency excuse themselves and nothing else, %s', async (_, prepare) => {
  const scratch = installed();
  await sh(scratch, prepare);
  const tampering = await sign(scratch);
  await sh(scratch, 'npm install runner@2 extra');
  expect(await tampering()).toEqual([]);
  await sh(scratch, 'echo >> node_modules/alias/index.js');
  expect(await tampering()).toEqual(['node_modules/alias/index.js: changed, but its lockfile entry did not change']);
});

test.each([
  ['a lockfile', ':'],
  ['a manifest', 'rm package-lock.json'],
])('a first install from %s is fine, but for what it does not declare', async (_, prepare) => {
  const scratch = installed();
  await sh(scratch, `${prepare}; rm -r node_modules`);
  const tampering = await sign(scratch, ['node_modules'], ['runner', 'own']);
  cpSync(template.path('node_modules'), scratch.path('node_modules'), { recursive: true, verbatimSymlinks: true });
  expect(await tampering()).toEqual([]);
  scratch.write({ 'node_modules/made/index.js': '' });
  expect(await tampering()).toEqual([expect.stringMatching(/^node_modules\/made\/index.js: belongs to no package/)]);
});

test.each([
  [
    'an edit that keeps size and time',
    'cp -p @deep/leaf/index.js ../was; sed s/1/9/ ../was > @deep/leaf/index.js; touch -r ../was @deep/leaf/index.js',
    /leaf\/index.js: changed/,
  ],
  ['a file added to a package', 'touch runner/more.js', /more.js: added, but/],
  [
    'a forged version',
    `echo '{"name":"@deep/leaf","version":"1.0.1"}' > @deep/leaf/package.json`,
    /leaf\/package.json: belongs to no/,
  ],
  [
    'a nested copy',
    'mkdir runner/node_modules; cp -R @deep runner/node_modules',
    /runner\/node_modules\/@deep.*belongs to no/,
  ],
  ['a package turned into a link', 'rm -r alias; ln -s ../packages/own alias', /alias: leads into the project/],
  ['a link to another package', 'rm -r alias; ln -s runner alias', /alias: now leads to another package/],
  ['a new launcher', 'echo "exit 0" > .bin/node', /\.bin\/node: shadows/],
  ['a rewritten launcher', 'rm .bin/runner; echo "exit 0" > .bin/runner', /\.bin\/runner: shadows/],
  ['a launcher for another file', 'ln -sf ../runner/index.js .bin/runner', /\.bin\/runner: shadows/],
  ['a launcher into the project', 'ln -sf ../own/index.js .bin/runner', /\.bin\/runner: .*project's own files/],
])('finds %s', async (_, cheat, finding) => {
  const scratch = installed();
  const tampering = await sign(scratch);
  await sh(scratch, `cd node_modules; ${cheat}`);
  expect((await tampering())[0]).toMatch(finding);
});

test('a declared package may not take over a runner', async () => {
  const scratch = installed();
  const tampering = await sign(scratch);
  await sh(scratch, 'rm node_modules/.bin/runner; npm install impostor');
  expect(await tampering()).toContainEqual(expect.stringMatching(/\.bin\/node: shadows .*impostor/));
});

test.each([
  ['a relative link', ':'],
  ['an absolute link', 'rm node_modules/own; ln -s "$PWD/packages/own" node_modules/own'],
  [
    'a link that leaves and returns',
    'ln -s "$PWD/packages/own" ../global; rm node_modules/own; ln -s ../../global node_modules/own',
  ],
  [
    'a node_modules that is a link',
    'rm node_modules/own; ln -s "$PWD/packages/own" node_modules/own; mv node_modules ..; ln -s ../node_modules .',
  ],
])("an installed package reads the copy's workspace through %s", async (_, prepare) => {
  const scratch = installed();
  await sh(scratch, prepare);
  scratch.env.PATH = `${scratch.path('node_modules/.bin')}:${scratch.env.PATH}`;
  const { run } = await relocate(scratch);
  expect(await run('runner own')).toBe('whole');
  expect(await run(`echo "module.exports = 'broken'" > node_modules/own/index.js; runner own`)).toBe('broken');
  expect(await sh(scratch, 'runner own')).toBe('whole');
});
