import { expect, test } from 'vitest';
import { patternFor } from '../../src/agents/claude/permissions.ts';
import { locate } from '../../src/workspace/locate.ts';

test("Claude Code's rule for a folder fits each system's paths", () => {
  expect(patternFor('/home/a [1]/state')).toBe('//home/a \\[1\\]/state/**');
  expect(patternFor('C:\\Users\\me\\goalseal')).toBe('//c/Users/me/goalseal/**');
});

test('a program is looked for only in the folders that PATH names', () => {
  const program = 'dist/goalseal.cjs';
  expect(locate(program, { PATH: process.cwd() })).toContain(process.cwd());
  expect([locate(program, {}), locate(program, { PATH: ':/nowhere' })]).toEqual([null, null]);
});
