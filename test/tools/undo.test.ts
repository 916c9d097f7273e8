import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { callTool } from '../../src/tools/tool.ts';
import { expireEdits } from '../../src/tools/undo/expire.ts';
import { afterEdit, beforeEdit } from '../../src/tools/undo/record.ts';
import { rewindTaskTool, undoTool } from '../../src/tools/undo/tool.ts';
import { listEdits, undo } from '../../src/tools/undo/undo.ts';
import type { Files } from '../support/scratch.ts';
import { withTool } from './support.ts';

const LINES = 'one\n2\n3\n4\n5\nsix\n';
const DAY_MS = 86_400_000;

function working(files: Files) {
  const { scratch, context, call } = withTool(undoTool, files);
  const shell = (command: string) => execSync(command, { cwd: scratch.root, env: scratch.env });
  const agent = async (command: string, task = 'talk') => {
    const id = randomUUID();
    await beforeEdit(context, id);
    shell(command);
    return afterEdit(context, { id, label: command, task });
  };
  return {
    scratch,
    context,
    shell,
    agent,
    undoOne: () => call({}),
    rewind: () => callTool(rewindTaskTool, {}, context),
  };
}

afterEach(() => vi.useRealTimers());

test('undo goes back one edit at a time, new and deleted files included', async () => {
  const { scratch, agent, undoOne } = working({ a: 'a', b: 'b' });
  await agent('echo changed > a');
  expect(await agent('cat a')).toEqual([]);
  await agent('rm b; mkdir new; touch new/c');
  expect(await undoOne()).toBe('Took back: rm b; mkdir new; touch new/c\nRestored: b\nDeleted: new/c');
  expect([scratch.read('a'), scratch.read('b'), scratch.has('new')]).toEqual(['changed\n', 'b', false]);
  await undoOne();
  expect(scratch.read('a')).toBe('a');
  await expect(undoOne()).rejects.toThrow('no edit to take back');
});

test("rewind_task keeps a person's changes, whenever they were made, and an earlier task's", async () => {
  const { scratch, shell, agent, rewind } = working({ merged: LINES, clash: 'old\n' });
  await agent('touch earlier', 'another talk');
  await agent('sed -i s/one/agent/ merged; touch adopted');
  shell('sed -i s/six/person/ merged; touch mine; echo person > adopted');
  await agent('echo agent > clash; touch made');
  shell('echo person > clash');
  expect(await rewind()).toContain('Left, as someone changed them too: adopted, clash');
  expect(['merged', 'clash', 'adopted'].map((name) => scratch.read(name))).toEqual([
    LINES.replace('six', 'person'),
    'person\n',
    'person\n',
  ]);
  expect(['earlier', 'mine', 'made'].map((name) => scratch.has(name))).toEqual([true, true, false]);
});

test("overlapping calls keep their own changes, and what else changes during a known edit is not the agent's", async () => {
  const { scratch, context, shell, undoOne, rewind } = working({});
  await Promise.all(['first', 'second', 'denied'].map((id) => beforeEdit(context, id)));
  shell('touch a b person');
  const ended = [
    afterEdit(context, { id: 'first', label: 'a', paths: [scratch.path('a')] }),
    afterEdit(context, { id: 'second', label: 'b', paths: ['b'] }),
  ];
  expect(await Promise.all(ended)).toEqual([['a'], ['b']]);
  await undoOne();
  expect(scratch.has('a')).not.toBe(scratch.has('b'));
  await rewind();
  expect(readdirSync(scratch.root)).toEqual(['person']);
});

test('a file that the agent only brought out from under an ignore rule is not deleted', async () => {
  const { scratch, agent, undoOne } = working({ '.gitignore': '.env\r\n', '.env': 'mine' });
  await agent('rm .gitignore; touch new');
  await undoOne();
  expect(readdirSync(scratch.root)).toEqual(['.env', '.gitignore']);
});

test('another process can undo and redo, and an undo inside a shell call is no edit', async () => {
  const { scratch, context, agent } = working({ a: 'old' });
  await agent('echo new > a');
  await agent('touch b');
  await beforeEdit(context, 'shell');
  expect((await scratch.json('undo', '--task')).what).toBe('2 edits');
  expect([await afterEdit(context, { id: 'shell', label: 'undo' }), scratch.read('a')]).toEqual([[], 'old']);
  await scratch.cli('undo', '--redo');
  expect([scratch.read('a'), scratch.has('b')]).toEqual(['new\n', true]);
  expect((await listEdits(context)).map(({ label }) => label)).toEqual(['echo new > a', 'touch b']);
});

test("edits expire after a week with their contents, and a goal's snapshots stay", async () => {
  const { scratch, context, agent } = working({ a: 'first\n' });
  await scratch.sign({ criteria: [{ id: 'made', run: 'test -f b' }] });
  const stores = () => readdirSync(join(context.home, 'snapshots'));
  const signed = stores();
  scratch.write({ a: 'unsigned\n' });
  const object = scratch.git('hash-object', 'a').trim();
  await agent('echo second > a');
  const own = join(context.home, 'snapshots', stores().find((name) => !signed.includes(name)) ?? '');
  expect(scratch.git('--git-dir', own, 'cat-file', 'blob', object)).toBe('unsigned\n');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5 * DAY_MS });
  await agent('echo third > a');
  vi.setSystemTime(Date.now() + 3 * DAY_MS);
  expect(await expireEdits(context.home)).toBe(1);
  expect(() => scratch.git('--git-dir', own, 'cat-file', 'blob', object)).toThrow();
  await undo(context, 'task');
  expect(scratch.read('a')).toBe('second\n');

  vi.setSystemTime(Date.now() + 8 * DAY_MS);
  await expireEdits(context.home);
  expect(stores()).toEqual(signed);
});
