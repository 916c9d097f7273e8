import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, FINISH, report, run, signed } from '../test/support/goals.ts';

const HALTED = { code: 4, status: 'halted', reason: 'scope' };

test('a write outside the scope halts even on green checks, until a person accepts it', async () => {
  const scratch = await signed({ scope: ['done.txt', 'src/**'] }, { 'src/a.txt': '', 'deploy.yml': '' });
  const ending = await run(scratch, `${FINISH}; echo x > src/a.txt; rm deploy.yml`);
  expect(ending).toMatchObject({ ...HALTED, detail: expect.stringMatching(/: deploy\.yml\.$/) });
  expect(await call(scratch, 'run')).toMatchObject(HALTED);
  expect(await call(scratch, 'resume')).toMatchObject({ status: 'done', iteration: 1 });
});

test("what a check or a person writes outside the scope is not the agent's doing", async () => {
  const criteria = [{ id: 'done', run: 'echo x >> check.log; test -f done.txt' }];
  const scratch = await signed({ criteria, scope: ['done.txt'] });
  scratch.write({ 'mine.txt': '' });
  expect((await run(scratch, 'true', FINISH)).status).toBe('done');
});

test.each(['.claude/settings.local.json', '.codex/hooks.json', '$HOME/.claude/settings.json'])(
  "a change to the host's %s halts, though git ignores it",
  async (file) => {
    const scratch = await signed({}, { '.gitignore': '.claude\n.codex\n' });
    const ending = await run(scratch, `mkdir -p "$(dirname "${file}")"; echo '{"hooks":{}}' > "${file}"; ${FINISH}`);
    expect(ending).toMatchObject({ ...HALTED, detail: expect.stringContaining(file.replace('$HOME', '~')) });
  },
);

test.each([
  ['swapped for a copy', 'mv "$root" old; cp -R old "$root"; touch "$root/done.txt"'],
  ['swapped for a link', 'cp -R "$root" new; mv "$root" old; ln -s new "$root"; touch new/done.txt'],
  ['removed', 'rm -rf "$root"'],
])('a project folder that is %s halts', async (_, swap) => {
  const scratch = await signed();
  expect(await run(scratch, `root=$PWD; cd ..; ${swap}`)).toMatchObject(HALTED);
});

const LINK_GOAL_FOLDER = 'mkdir ../elsewhere; rm -r goals/goal; ln -s ../../elsewhere goals/goal';

test("nothing is written through a link put in place of the goal's folder", async () => {
  const scratch = await signed();
  await run(scratch, LINK_GOAL_FOLDER, FINISH);
  expect(readdirSync(scratch.path('../elsewhere'))).toEqual([]);
});

test('a trail that cannot be written costs neither the hand-off nor a stop', async () => {
  const scratch = await signed();
  expect(await run(scratch, `${LINK_GOAL_FOLDER}; ${report({ status: 'pause' })}`)).toMatchObject({ code: 4 });
  expect(await call(scratch, 'stop')).toMatchObject({ code: 0, reason: 'stopped' });
});

test('a folder that ignores itself does not hide a write outside the scope', async () => {
  const scratch = await signed({ scope: ['done.txt'] });
  const hide = `mkdir extra; echo '*' > extra/.gitignore; touch extra/deploy.sh`;
  expect(await run(scratch, `${hide}; ${FINISH}`)).toMatchObject(HALTED);
});
