import { describe, expect, test } from 'vitest';
import { javascript, keepsTheContract } from '../../test/checks/reports/contract.ts';
import { forThisTest, hear } from '../../test/checks/reports/hear.ts';
import { HEADER } from '../../test/checks/reports/node-test-cases.ts';
import { projectWith } from '../support/toolchains.ts';

describe('Jest', () => {
  const subject = javascript('', ['jest', '--testMatch="**/*.test.cjs"'], /mine.*1 failed|1 failed.*mine/s);
  const config = {
    'package.json': JSON.stringify({ jest: { testMatch: ['**/*.test.cjs'], reporters: ['default', './mine.cjs'] } }),
    'mine.cjs': "module.exports = class { onRunComplete() { console.log('mine'); } };",
  };
  const project = (files) => projectWith(['jest'], { ...config, ...files });
  keepsTheContract({ tool: 'jest', command: 'jest', project, ...subject });

  test('hears workers once, under a script that overwrites NODE_OPTIONS', async () => {
    const files = { 'a.test.cjs': "it('a', () => {});", 'b.test.cjs': "it.failing('b', () => { throw 1; });" };
    const command = 'NODE_OPTIONS=--experimental-vm-modules jest --maxWorkers=2 --workerIdleMemoryLimit=1GB';
    expect((await hear(forThisTest(project(files)), command)).lines).toEqual([
      'a.test.cjs: a: passed',
      'b.test.cjs: b: skipped',
    ]);
  });
});

test.each(['npm test --workspaces', 'pnpm -r --parallel test', 'yarn workspaces run test'])(
  'hears every runner of a workspace under %s',
  async (command) => {
    // Yarn 1 puts a `node` of its own ahead of our stand-in, so there an overwritten NODE_OPTIONS stays lost.
    const overwrite = command.startsWith('yarn') ? '' : 'NODE_OPTIONS=--no-warnings';
    const scripts = { a: 'node --test', b: 'vitest run --globals', c: `${overwrite} jest` };
    const members = Object.entries(scripts).flatMap(([name, script]) => [
      [`packages/${name}/package.json`, JSON.stringify({ name, version: '1.0.0', scripts: { test: script } })],
      [`packages/${name}/é.test.js`, `${name === 'a' ? HEADER : ''} describe('s', () => { it('t', () => {}); });`],
    ]);
    const project = projectWith(['jest', 'vitest', 'pnpm', 'yarn'], {
      'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
      'pnpm-workspace.yaml': 'packages: [packages/*]',
      ...Object.fromEntries(members),
    });
    const { lines, code, output } = await hear(forThisTest(project), command);
    expect(lines, output).toEqual(Object.keys(scripts).map((name) => `packages/${name}/é.test.js: s > t: passed`));
    expect(code).toBe(0);
  },
);
