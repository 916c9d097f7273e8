import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Scratch } from '../../support/scratch.ts';
import { javascript, keepsTheContract } from './contract.ts';
import { forThisTest, hear } from './hear.ts';
import { hearsNodeTest } from './node-test-cases.ts';

describe('node:test', () => hearsNodeTest((files) => new Scratch(files)));

describe('Vitest', () => {
  const vitest = `'${fileURLToPath(new URL('../../../node_modules/.bin/vitest', import.meta.url))}' run`;
  const config =
    "export default { test: { globals: true, reporters: ['default', { onInit() { console.log('mine'); } }] } }";
  keepsTheContract({
    tool: 'vitest',
    command: vitest,
    project: (files) => new Scratch({ ...files, 'vitest.config.mjs': config }),
    // Vitest turns process.exit into an error.
    ...javascript('', [vitest, '--globals'], /mine.*1 failed/s, 'process.reallyExit(0)'),
  });

  test('fails the tests that a hook kept from running, and no others', async () => {
    const source = `describe('s', () => { beforeAll(() => { throw new Error('no'); }); it('meant', () => {}); it.skip('off', () => {}); });
      it.fails('known', () => { throw new Error('yes'); });`;
    const { lines } = await hear(forThisTest(new Scratch({ 'a.test.js': source })), `${vitest} --globals`);
    expect(lines).toEqual(['a.test.js: known: skipped', 'a.test.js: s > meant: failed', 'a.test.js: s > off: skipped']);
  });
});
