import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { endTree } from '../../src/process/end-tree.ts';
import { copyOfEnv } from '../../src/process/environment.ts';
import { isKnownGone, ownIdentity } from '../../src/process/identity.ts';
import { findProcess, parsePs } from '../../src/process/process-table.ts';
import { holds } from '../support/property.ts';

const onLinux = test.runIf(process.platform === 'linux');

test('a row of ps reads back, whatever its command holds, and a zombie is left out', () => {
  const id = fc.integer({ min: 1, max: 99_999 });
  const command = fc.string({ unit: fc.constantFrom(...' 12Z)\r\u2028é') });
  const row = fc.tuple(id, id, id, fc.constantFrom('Ss', 'R+', 'S<', 'Z', 'Z+'), command);
  const startedAt = 'Mon Jan  4 06:05:08 2027';
  holds(
    fc.property(fc.array(row), (rows) => {
      const table = rows.map(([pid, parent, group, state, rest]) => {
        const ids = [pid, parent, group].map((number) => String(number).padStart(5)).join(' ');
        return `${ids} ${state.padEnd(4)} ${startedAt}     ${rest} MARK=${pid}.\n`;
      });
      const read = parsePs(table.join(''));
      const living = rows.filter((one) => one[3][0] !== 'Z');
      expect(read).toMatchObject(living.map(([pid, parent, group]) => ({ pid, parent, group, startedAt })));
      expect(read.every(({ pid, hasMark }) => hasMark(`=${pid}.`) && !hasMark('other'))).toBe(true);
    }),
  );
});

onLinux("/proc is read rightly, whatever a process's name holds", () => {
  const { title } = process;
  onTestFinished(() => void Object.assign(process, { title }));
  const { group, startedAt } = findProcess(process.pid);
  holds(
    fc.property(fc.string({ unit: fc.constantFrom(...') (Z1\n'), minLength: 1, maxLength: 15 }), (name) => {
      process.title = name;
      expect(findProcess(process.pid)).toMatchObject({ parent: process.ppid, group, startedAt });
    }),
  );
});

onLinux('where ps cannot start, a living runner is not taken for dead, and a group is still ended', async () => {
  const child = spawn('sleep', ['600'], { detached: true });
  onTestFinished(() => void child.kill());
  const denied = { status: null, stdout: null, stderr: null };
  vi.spyOn(createRequire(import.meta.url)('node:child_process'), 'spawnSync').mockReturnValue(denied);
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => void vi.restoreAllMocks());

  const runner = { ...ownIdentity(), pid: child.pid, startedAt: 'Mon Jan  4 06:05:08 2027' };
  expect(isKnownGone(runner)).toBe(false);
  await Promise.all([once(child, 'exit'), endTree({ mark: 'none', leaders: [child.pid] })]);
  expect(isKnownGone(runner)).toBe(true);
});

/** A child that ignores SIGTERM, under a clock on which the time limit has passed by the second reading. */
async function startStubbornChild() {
  const child = spawn('sh', ['-c', 'trap "" TERM; echo ready; exec sleep 600'], { detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  let time = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (time += 10_000));
  onTestFinished(() => void vi.restoreAllMocks());
  return child;
}

onLinux('a tree is killed even if the time limit passed before the first signal', async () => {
  const child = await startStubbornChild();
  await endTree({ mark: 'no-such-mark', leaders: [child.pid] });
  expect(findProcess(child.pid)).toBeUndefined();
});

onLinux('a process that cannot be signalled is reported by id', async () => {
  const child = await startStubbornChild();
  vi.spyOn(process, 'kill').mockImplementation(() => {
    throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' });
  });
  await expect(endTree({ mark: 'no-such-mark', leaders: [child.pid] })).rejects.toMatchObject({
    message: expect.stringContaining(`Process ${child.pid} was still running`),
    next: expect.stringContaining(`kill -9 ${child.pid}`),
  });
});

test("a copy of Windows' environment has a PATH", () => {
  const env = { Path: 'C:\\bin', SystemRoot: 'C:\\Windows' };
  expect(copyOfEnv(env, 'win32')).toEqual({ PATH: env.Path, SystemRoot: env.SystemRoot });
  expect(copyOfEnv(env, 'linux')).toEqual(env);
});
