import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { BYTECODE_FOLDER, compileChunk } from '../../src/cli/chunks.ts';
import { project } from '../support/project.ts';
import { CLI } from '../support/scratch.ts';

const DIST = dirname(CLI);

test('Node accepts the bytecode that the build stored', () => {
  const bytecode = readFileSync(join(DIST, BYTECODE_FOLDER, 'main.cjs'));
  expect(compileChunk(join(DIST, 'main.cjs'), bytecode).cachedDataRejected).toBe(false);
});

test.each(['missing', 'unusable'])('the command starts from source where its bytecode is %s', (kind) => {
  const copy = project().path('dist');
  cpSync(DIST, copy, { recursive: true, filter: (path) => kind === 'unusable' || !path.endsWith(BYTECODE_FOLDER) });
  if (kind === 'unusable') {
    for (const name of readdirSync(join(copy, BYTECODE_FOLDER))) writeFileSync(join(copy, BYTECODE_FOLDER, name), name);
  }
  expect(execFileSync(process.execPath, [join(copy, 'goalseal.cjs'), '--version']).toString()).toBe(`${version}\n`);
});

test('status and list say the same with and without the parser', async () => {
  const scratch = project({ 'goals/goal/goal.yaml': 'objective: Make it so.\ncriteria: [{ id: red, run: exit 1 }]' });
  for (const args of [['list'], ['status', '--json', 'goal'], ['status', 'other', '--json']]) {
    const [quick, parsed] = await Promise.all([scratch.cli(...args), scratch.cli('--yes', ...args)]);
    expect(quick.stdout).toContain('goal');
    expect(quick).toEqual(parsed);
  }
});
