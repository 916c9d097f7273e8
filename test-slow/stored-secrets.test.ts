import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, DONE, FINISH, run, signed } from '../test/support/goals.ts';
import { findPlaintext } from '../test/support/plaintext.ts';
import { project } from '../test/support/project.ts';
import { fake } from '../test/support/secrets.ts';

const VALUE = 'vq83-made-up';
const SECRET = `SETTING=${VALUE}\n`;
const findSecret = (scratch, text = VALUE) => findPlaintext(scratch.env.GOALSEAL_HOME, text);
const NEEDS_SECRET = { id: 'done', run: 'grep -q ^SETTING= .env && test -f done.txt' };

test('ignored inputs are gone from a done goal, which still verifies', async () => {
  const files = { '.gitignore': '.env\nlocal.yml', '.env': SECRET, 'local.yml': `other: ${VALUE}` };
  const scratch = await signed({ criteria: [{ id: 'done', run: `test -s local.yml && ${NEEDS_SECRET.run}` }] }, files);
  expect(findSecret(scratch)).not.toEqual([]);
  expect((await run(scratch, FINISH)).status).toBe('done');
  expect(findSecret(scratch)).toEqual([]);

  scratch.write({ '.env': 'SETTING=rotated\n' });
  expect(await call(scratch, 'verify')).toMatchObject({ code: 0, verdict: 'met' });
  expect([...findSecret(scratch), ...findSecret(scratch, 'rotated')]).toEqual([]);
});

test("unignored secret files leave the project's store and spare copy, and its other goals go on", async () => {
  const key = fake.privateKey();
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`src/${'long'.repeat(30)}-${at}`, `${at}`]));
  const scratch = project({ ...many, '.env': SECRET, deploy: key, '.npmrc': 'fund=false\n' });
  await scratch.sign({ criteria: [NEEDS_SECRET] }, 'other');
  await scratch.sign({ criteria: [DONE] });
  await scratch.cli('cancel', 'goal', '--yes');
  const copies = join(scratch.env.GOALSEAL_HOME, 'copies');
  expect(readdirSync(copies)).toContainEqual(expect.stringMatching(/^spare-/));

  const ending = await call(scratch, 'run', 'other', '--agent-cmd', `rm deploy; echo MORE=1 >> .env; ${FINISH}`);
  expect(ending.status).toBe('done');
  expect([...findSecret(scratch), ...findSecret(scratch, key.split('\n')[2])]).toEqual([]);

  renameSync(scratch.env.GOALSEAL_HOME, scratch.path('../moved'));
  scratch.env.GOALSEAL_HOME = scratch.path('../moved');
  expect((await call(scratch, 'diff', 'other')).patch).toContain('+MORE=');
  expect((await scratch.cli('report', 'other')).code).toBe(0);
  await scratch.cli('rewind', 'other', '--yes');
  expect([scratch.read('.env'), scratch.read('deploy')]).toEqual([SECRET, key]);
  expect(findSecret(scratch)).toEqual([]);

  await scratch.sign(
    { criteria: [{ id: 'done', run: `test -s deploy && ${NEEDS_SECRET.run} && cat .npmrc` }] },
    'next',
  );
  expect((await call(scratch, 'run', 'next', '--agent-cmd', FINISH)).status).toBe('done');
}, 60_000);

test('a goal that is refused as already met keeps no secret', async () => {
  const scratch = project({ '.gitignore': '.env', '.env': SECRET, 'done.txt': '' });
  await expect(scratch.sign({ criteria: [DONE] })).rejects.toThrow(/already/);
  expect(findSecret(scratch)).toEqual([]);
});

test('without the key, a rewind names it and changes nothing', async () => {
  const scratch = await signed({}, { '.env': SECRET });
  await run(scratch, `echo X=1 > .env; ${FINISH}`);
  rmSync(join(scratch.env.GOALSEAL_HOME, 'vault.key'));
  expect((await scratch.cli('rewind', '--yes')).text).toContain('vault.key');
  expect([scratch.read('.env'), scratch.has('done.txt')]).toEqual(['X=1\n', true]);
});

test('a purge that fails is reported once, and gc completes it', async () => {
  const scratch = await signed({}, { '.env': SECRET });
  const blocker = join(scratch.env.GOALSEAL_HOME, 'vault.key');
  rmSync(blocker, { force: true });
  mkdirSync(blocker);
  const { code, text } = await scratch.cli('run', '--agent-cmd', FINISH);
  expect([code, text.match(/may remain unencrypted.*\nFix that, and run `goalseal gc`/g)?.length]).toEqual([0, 1]);
  expect(findSecret(scratch)).not.toEqual([]);

  rmSync(blocker, { recursive: true });
  expect((await scratch.cli('gc')).code).toBe(0);
  expect(findSecret(scratch)).toEqual([]);
});
