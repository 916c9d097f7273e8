import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProcess } from '../../src/process/process-table.ts';
import { runProcess, whyNotStarted } from '../../src/process/run-process.ts';
import { startLeader } from '../../src/process/start-command.ts';
import { project } from '../support/project.ts';

async function run(command, request = {}) {
  const { root, env } = project();
  const chunks: Buffer[] = [];
  const ending = await runProcess({ command, cwd: root, env, onOutput: (chunk) => chunks.push(chunk), ...request });
  return { ending, output: chunks.join('') };
}

test('a child that left the process group and holds the pipes ends with its command', async () => {
  const daemon = `const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    child.unref(); process.stdout.write(String(child.pid));`;
  const { ending, output } = await run(['node', '-e', daemon]);
  expect([ending, output]).toEqual([{ kind: 'exited', code: 0 }, expect.stringMatching(/^\d+$/)]);
  expect(findProcess(Number(output))).toBeUndefined();
});

test('a command is free not to read its input, and one that reads gets an end of file', async () => {
  expect((await run('exit 7', { input: 'x'.repeat(1 << 20) })).ending).toEqual({ kind: 'exited', code: 7 });
  expect((await run('cat')).ending).toEqual({ kind: 'exited', code: 0 });
});

test('a missing program, command or folder could not start', async () => {
  for (const outcome of [run(['no-such-tool']), run('no-such-tool'), run('true', { cwd: '/no/such/folder' })]) {
    const { ending, output } = await outcome;
    expect(whyNotStarted(ending, output)).toMatch(/ENOENT|no-such-tool: (command )?not found/);
  }
});

test('cmd.exe tells of a missing program only by its last words', () => {
  const words = "'jest' is not recognized as an internal or external command,\r\noperable program or batch file.\r\n";
  const why = (code, output) => whyNotStarted({ kind: 'exited', code }, output);
  expect(why(1, `> jest\r\n\r\n${words}`)).toBe('jest: not found');
  expect([why(0, words), why(1, `${words}1 test failed`)]).toEqual([null, null]);
});

test("Windows' keeper passes on input, output, variables, the exit code and a failure to start", async () => {
  const keep = (command, cwd) => {
    vi.spyOn(process, 'platform', 'get').mockReturnValueOnce('win32');
    const keeper = startLeader({ command, cwd, env: { PATH: process.env.PATH, FARE: '3' } }, 'pipe');
    onTestFinished(() => void keeper.kill());
    keeper.stdin?.end('km ');
    return keeper;
  };
  const keeper = keep('cat; echo $FARE $PPID; exit 7', '/');
  expect(await Promise.all([text(keeper.stdout), once(keeper, 'exit')])).toEqual([`km 3 ${keeper.pid}\n`, [7, null]]);
  await expect(once(keep(['no-such-tool'], '/'), 'exit')).rejects.toThrow('spawn no-such-tool ENOENT');
});

test('nothing starts after an abort', async () => {
  expect(await run('echo ran', { signal: AbortSignal.abort() })).toEqual({ ending: { kind: 'aborted' }, output: '' });
});
