import { describe, expect, test } from 'vitest';
import type { Files, Scratch } from '../../support/scratch.ts';
import { javascript, keepsTheContract } from './contract.ts';
import { forThisTest, hear } from './hear.ts';

export const HEADER = "const { describe, it, after } = require('node:test');";

/** `project` decides which Node is on PATH. */
export function hearsNodeTest(project: (files: Files) => Scratch) {
  const run = (command: string, files: Files) => hear(forThisTest(project(files)), command);
  const one = { 'a.test.cjs': `${HEADER} it('one', () => {});` };

  describe.each(['node --test', 'node a.test.cjs'])('%s', (command) => {
    keepsTheContract({ tool: 'node', command, project, ...javascript(HEADER, ['node', '--test'], /[#ℹ] fail 1/) });
  });

  test("keeps the user's reporter, and survives a script that overwrites NODE_OPTIONS", async () => {
    const { lines, output } = await run('NODE_OPTIONS=--no-warnings node --test --test-reporter=dot', one);
    expect({ lines, output: output.trim() }).toEqual({ lines: ['a.test.cjs: one: passed'], output: '.' });
  });

  test('hears files that a script starts with run()', async () => {
    const main = "require('node:test').run({ files: ['a.test.cjs'] }).resume();";
    expect((await run('node main.cjs', { ...one, 'main.cjs': main })).lines).toEqual(['a.test.cjs: one: passed']);
  });

  test('counts a file of bare assertions as one test, and not a helper or a file that exits at once', async () => {
    const { report, lines } = await run('node --test', {
      'test/import.mjs': "import { it } from 'node:test'; import { fare } from '../missing.mjs';",
      'test/helper.cjs': HEADER,
      'test/bare.cjs': "require('node:assert').ok(false);",
      'test/sound.cjs': "require('node:assert').ok(true);",
      'test/exits.cjs': `${HEADER} process.exit(0); it('never', () => {});`,
    });
    expect(lines).toEqual(['test/sound.cjs: the whole file: passed']);
    expect(report?.unloadable.toSorted()).toEqual(['test/bare.cjs', 'test/import.mjs']);
  });

  test('names subtests, blames a failed hook on its tests, and keeps the root out of names', async () => {
    const { lines } = await run('node --test', {
      'a.test.cjs': `${HEADER}
        it('outer', async (t) => { await t.test('reads ' + __filename, () => {}); });
        describe('hooked', () => { after(() => { throw new Error('no'); }); it('inside', () => {}); });`,
    });
    expect(lines).toEqual(['a.test.cjs: hooked > inside: failed', 'a.test.cjs: outer > reads a.test.cjs: passed']);
  });
}
