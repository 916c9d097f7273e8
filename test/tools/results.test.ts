import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { restore } from '../../src/tools/results/restore.ts';
import { storeIfLong, storeResult } from '../../src/tools/results/store.ts';
import { restoreTool } from '../../src/tools/results/tool.ts';
import { holds } from '../support/property.ts';
import { withTool } from './support.ts';

const LOG = `${Array.from({ length: 5000 }, (_, at) => `test ${at} ${at === 2500 ? 'FAILED (a+b)' : 'ok'}`).join('\n')}\n1 failed`;

test('a result of 20,000 characters passes, and a longer one leaves a preview with both ends', () => {
  const { scratch, context } = withTool(restoreTool);
  expect(storeIfLong(context, 'x'.repeat(20_000))).toHaveLength(20_000);
  expect(scratch.has(context.home)).toBe(false);
  expect(storeIfLong(context, 'x'.repeat(20_001)).length).toBeLessThanOrEqual(2000);
  expect(storeIfLong(context, LOG)).toMatch(/^test 0 ok\n.*restore_tool_result with id \w{16}.*1 failed$/s);
});

test('it comes back by range and by search, also in another process', async () => {
  const { scratch, context, call } = withTool(restoreTool);
  const { id } = storeResult(context, LOG);
  const offset = LOG.indexOf('test 2500');
  expect(await call({ id, query: 'failed (A+B)' })).toBe(
    `[Each match follows its offset.]\n${offset}: test 2500 FAILED (a+b)`,
  );
  expect(await call({ id, offset, limit: 9 })).toMatch(/Go on with offset \d+\.]\ntest 2500$/);
  expect(await call({ id, query: 'ok' })).toMatch(/… and 4,899 more/);
  expect((await scratch.cli('restore', id, '--offset', '-8')).stdout).toMatch(/]\n1 failed\n$/);
  await expect(call({ id: '../ledger.sqlite' })).rejects.toThrow('No stored result');
});

test('the pages add up to the result, and no page or preview splits a character', () => {
  const { context } = withTool(restoreTool);
  const halfCharacter = /\p{Cs}/u;
  holds(
    fc.property(fc.string({ unit: fc.constantFrom('😀', 'é', '\n', ' '), minLength: 1 }), (unit) => {
      const text = unit.repeat(45_000 / unit.length);
      const { id, preview } = storeResult(context, text);
      expect(preview.length).toBeLessThanOrEqual(2000);
      expect(preview).not.toMatch(halfCharacter);
      let restored = '';
      while (restored.length < text.length) {
        const page = restore({ id, offset: restored.length }, context);
        expect(page.length).toBeLessThanOrEqual(20_000);
        expect(page).not.toMatch(halfCharacter);
        restored += page.slice(page.indexOf('\n') + 1);
      }
      expect(restored).toBe(text);
    }),
    30,
  );
});

test('gc deletes what is over a week old, and nothing else', async () => {
  const { scratch, context, call } = withTool(restoreTool);
  const [old, recent] = [8, 6].map((days) => {
    const { id } = storeResult(context, `${days} days`);
    const then = new Date(Date.now() - days * 86_400_000);
    utimesSync(join(context.home, 'results', id), then, then);
    return id;
  });
  expect((await scratch.json('gc')).results).toEqual({ files: 1, bytes: 6 });
  await expect(call({ id: old })).rejects.toThrow('No stored result');
  expect(await call({ id: recent })).toContain('6 days');
});

test('a secret is in neither the stored result nor its preview', () => {
  const { scratch, context } = withTool(restoreTool);
  const { id, preview } = storeResult({ ...context, env: { MY_TOKEN: 'k3y-of-mine' } }, `${LOG} k3y-of-mine`);
  for (const text of [preview, scratch.read(join(context.home, 'results', id))]) {
    expect(text).toMatch(/1 failed \[redacted value of MY_TOKEN]$/);
  }
});
