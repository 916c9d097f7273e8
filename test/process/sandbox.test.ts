import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxFor } from '../../src/agents/api/surroundings.ts';
import { openAgent } from '../../src/agents/drivers.ts';
import { sandboxText } from '../../src/cli/views/contract.ts';
import { resolveAccess } from '../../src/process/access.ts';
import { findSandbox } from '../../src/process/sandbox.ts';
import { locate } from '../../src/workspace/locate.ts';
import { install, turnIn } from '../agents/support.ts';
import { direct } from '../support/direct.ts';
import { project } from '../support/project.ts';

const withMounts = test.runIf(findSandbox(process.env, process.cwd())?.canMount);

test.skipIf(process.platform === 'win32')("a link of the user's is followed, and a command's only takes away", () => {
  const scratch = project({ 'scripts/a': '', '../state/copies/a': '', '../private/a': '', '../disk/a': '' });
  const at = (name: string) => scratch.path(name);
  const links = { '../cache': 'disk', '../out': 'my projét/build', build: '../private', goals: '../state/copies' };
  for (const [name, target] of Object.entries({ ...links, hooks: 'scripts' })) symlinkSync(target, at(name));
  const all = (mode, ...names: string[]) => names.map((name) => ({ path: at(name), mode }));

  const asked = [
    ...all('write', '.', '../cache', '../out', 'build', 'build/new'),
    ...all('read', 'goals', 'hooks'),
    ...all('hide', '../state'),
  ];
  expect(resolveAccess(asked)).toEqual([
    ...all('write', '../disk'),
    ...all('hide', '../state'),
    ...all('write', '.'),
    ...all('read', 'scripts'),
  ]);
});

withMounts('a borrowed folder that is a link brings along neither what is hidden nor the right to write', () => {
  const files = { '../state/held': 'held', '../shared/lib': 'lib', '../shared/.vite/old': 'old', '../copy/a': '' };
  const scratch = project(files, ['bwrap']);
  const links = { state: '../state', above: '..', shared: '../shared' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, scratch.path(name));
  const [program, ...args] = findSandbox(scratch.env, scratch.root).wrap(
    'cat state/held above/state/held shared/.vite/old shared/lib; touch shared/new above/new',
    scratch.root,
    [
      { path: scratch.root, from: scratch.path('../copy'), mode: 'write' },
      ...Object.keys(links).map((name) => ({ path: scratch.path(name), from: scratch.path(name), mode: 'write' })),
      ...['../state', 'shared/.vite'].map((name) => ({ path: scratch.path(name), mode: 'hide' })),
    ],
  );
  expect(spawnSync(program, args, { env: scratch.env, encoding: 'utf8' }).stdout).toBe('lib');
  expect([scratch.has('../shared/new'), scratch.has('../new')]).toEqual([false, false]);
});

withMounts('a check does not see the state through a link in place of a read-only folder', async () => {
  const criteria = [{ id: 'done', run: 'cat .git/hooks/held >> ../seen || true; test -f done.txt' }];
  const goal = await direct({ criteria }, {}, ['bwrap']);
  goal.scratch.write({ [join(goal.here.home, 'inner/held')]: 'held' });
  const { status } = await goal.run('mkdir .git; ln -s "$GOALSEAL_HOME/inner" .git/hooks; touch done.txt');
  expect([status, goal.scratch.read('../seen')]).toEqual(['done', '']);
});

withMounts('nor does an enclosed host, and held-out checks are hidden from it too', async () => {
  const scratch = project({ '../holdout/held': 'held', '../state/inner/held': 'held', open: 'open' }, ['bwrap']);
  const { root, env } = scratch;
  symlinkSync('../state/inner', scratch.path('.git'));
  install(scratch, 'pi', 'cat .git/held ../holdout/held open > seen');
  const places = { root, home: scratch.path('../state'), hidden: [scratch.path('../holdout')] };
  const agent = await openAgent({ ...places, choice: { name: 'pi' }, env, checks: [] });
  await agent.takeTurn(turnIn(scratch));
  expect(scratch.read('seen')).toBe('open');
});

withMounts(
  'where no network namespace can be set up, the file rules apply and the open network is stated',
  async () => {
    const criteria = [{ id: 'done', run: 'cat ~/.ssh/id open > seen; false' }];
    const goal = await direct({ criteria: [{ id: 'done', run: 'false' }] }, { open: 'open' });
    const { scratch } = goal;
    scratch.write({ [join(scratch.env.HOME, '.ssh/id')]: 'private' });
    install(scratch, 'bwrap', `case "$*" in *--unshare-net*) exit 1;; esac\nexec ${locate('bwrap', process.env)} "$@"`);
    install(scratch, 'pi', 'true');
    // The result of a probe is cached by PATH.
    scratch.env.PATH += `:${scratch.path('../other')}`;
    await goal.sign({ criteria });
    expect(scratch.read('seen')).toBe('open');
    expect(sandboxText(goal.shown.at(-1))).toMatch(/^in a sandbox .*\n.*an open network/);

    const setting = { root: scratch.root, env: scratch.env, home: goal.here.home, checks: [] };
    expect((await openAgent({ ...setting, choice: { name: 'pi' } })).isolation.outwardBlocked).toBe(false);
    expect(() => sandboxFor({ ...setting, choice: { name: 'api' } })).toThrow(/network namespace/);
    expect(sandboxFor({ ...setting, choice: { name: 'api', network: true } })).not.toBeNull();
  },
);
