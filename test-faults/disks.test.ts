import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../src/ledger/database.ts';
import { call, DONE, FINISH, run, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

const mount = (...args: string[]) => execFileSync('mount', args);

/** A signed goal whose state lies on a small disk of its own. The suite runs in a mount namespace for this. */
async function onSmallDisk() {
  const scratch = project();
  const home = scratch.env.GOALSEAL_HOME as string;
  mkdirSync(home);
  mount('-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', home);
  onTestFinished(() => void execFileSync('umount', ['--lazy', home]));
  await scratch.sign({ criteria: [DONE] });
  return { scratch, home };
}

test.each([0, 20, 60, 120])(
  'a disk that fills during a turn, with %i KiB to spare, is named, and the work is kept',
  async (spare) => {
    const { scratch, home } = await onSmallDisk();
    const fill = `cat /dev/zero > '${home}/filler'; node -e "fs.truncateSync('${home}/filler', fs.statSync('${home}/filler').size - ${spare} * 1024)"`;
    const ending = await run(scratch, `${FINISH}; ${fill}`);
    if (spare === 0) expect(ending.status).not.toBe('done');
    if (ending.status !== 'done') expect(ending.stderr).toMatch(/No space left|disk is full|disk has room/);
    rmSync(`${home}/filler`);
    expect(await call(scratch, 'resume')).toMatchObject({ status: 'done', usage: { iterations: 1 } });
    expect(scratch.briefings).toHaveLength(1);
  },
);

test("a rewind on the project's full disk changes no file, and a retry completes it", async () => {
  const scratch = project();
  mount('-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', scratch.root);
  onTestFinished(() => void execFileSync('umount', ['--lazy', scratch.root]));
  const content = 'x'.repeat(500_000);
  scratch.write({ 'data.txt': content });
  await scratch.sign({ criteria: [DONE] });
  await run(scratch, `echo short > data.txt; ${FINISH}`);
  mkdirSync(scratch.path('node_modules'));
  expect(() => scratch.write({ 'node_modules/filler': Buffer.alloc(3_000_000) })).toThrow('ENOSPC');
  truncateSync(scratch.path('node_modules/filler'), statSync(scratch.path('node_modules/filler')).size - 100_000);

  expect((await call(scratch, 'rewind', '--yes')).error.message).toContain('none was changed');
  expect([scratch.read('data.txt'), scratch.has('done.txt')]).toEqual(['short\n', true]);
  rmSync(scratch.path('node_modules/filler'));
  await scratch.cli('rewind', '--yes');
  expect([scratch.read('data.txt') === content, scratch.has('done.txt')]).toEqual([true, false]);
});

test('a read-only state folder is named before any turn, and nothing is lost', async () => {
  const { scratch, home } = await onSmallDisk();
  mount('-o', 'remount,ro', home);
  expect(await run(scratch, FINISH)).toMatchObject({
    code: 2,
    error: { next: expect.stringContaining('is writable') },
  });
  expect(scratch.briefings).toEqual([]);
  mount('-o', 'remount,rw', home);
  expect(await run(scratch, FINISH)).toMatchObject({ status: 'done' });
});

test('with its state folder gone, a goal is a draft again and runs nothing', async () => {
  const scratch = await signed();
  rmSync(scratch.env.GOALSEAL_HOME as string, { recursive: true });
  expect(await run(scratch, FINISH)).toMatchObject({
    code: 2,
    error: { next: expect.stringContaining('goalseal sign') },
  });
  expect(scratch.briefings).toEqual([]);
});

test('a state folder that goes during a turn ends the run with its cause, and not as done', async () => {
  const scratch = await signed();
  const ending = await run(scratch, `${FINISH}; rm -rf "$GOALSEAL_HOME"`);
  expect([ending.status === 'done', ending.stderr]).toEqual([false, expect.stringMatching(/state folder .* is gone/)]);
});

test.each([0.25, 0.5, 0.9])('a ledger cut to %d of its length is reported, and left as it is', async (share) => {
  const scratch = await signed();
  const home = scratch.env.GOALSEAL_HOME as string;
  const ledger = `${home}/ledger.sqlite`;
  new Database(home).close();
  truncateSync(ledger, Math.floor(statSync(ledger).size * share));
  const cut = readFileSync(ledger);
  expect(await run(scratch, FINISH)).toMatchObject({ code: 5 });
  expect([scratch.briefings, readFileSync(ledger).equals(cut)]).toEqual([[], true]);
});

test('16 writers on one goal lose no answer that was acknowledged', async () => {
  const scratch = await signed({ actions: [{ id: 'send', run: 'true', outward: true, undo: 'true' }] });
  const writer = async () => {
    let granted = 0;
    for (let round = 0; round < 4; round++) {
      granted += Number((await scratch.cli('grant', '--action', 'send', '--yes')).code === 0);
      expect((await scratch.cli('revoke')).code).toBe(0);
    }
    return granted;
  };
  expect(await Promise.all(Array.from({ length: 16 }, writer))).toEqual(Array(16).fill(4));
  await scratch.cli('grant', '--action', 'send', '--yes');
  expect(await run(scratch, 'true')).toMatchObject({ grants: [{ id: 65 }] });
});
