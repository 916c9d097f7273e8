import { expect, test } from 'vitest';
import { Project } from '../../src/operations/project.ts';
import { grant, revoke, settle } from '../../src/operations/steering/gate.ts';
import { rewind } from '../../src/operations/steering/rewind.ts';
import { direct } from '../support/direct.ts';
import { call } from '../support/goals.ts';
import { HOLD, until } from '../support/waiting.ts';

const SEND = { id: 'send', run: 'sh send.sh', outward: true, undo: 'sh unsend.sh' };
const FILES = { 'send.sh': 'cat note.txt >> ../sent', 'note.txt': 'first\n' };
const sending = (send: object = {}, rest: object = {}) => ({
  criteria: [{ id: 'sent', action: 'send' }],
  actions: [{ ...SEND, ...send }],
  ...rest,
});

test('an outward action waits for approval, which launches nothing and is good for one run', async () => {
  const goal = await direct(sending(), FILES);
  expect(await goal.run()).toMatchObject({ reason: 'approval', pending: { action: 'send', state: 'waiting' } });
  expect(await goal.resume()).toMatchObject({ reason: 'approval' });
  expect(await goal.approve()).toMatchObject({ status: 'ready' });
  expect(goal.shown.at(-1)).toMatchObject({ work: 'sh send.sh', undo: 'sh unsend.sh' });
  expect(goal.log('sent')).toEqual([]);
  expect(await goal.run()).toMatchObject({ status: 'done', agent: 'none', usage: { tokens: 0, usd: 0 } });
  expect(goal.log('sent')).toEqual(['first']);

  goal.scratch.write({ 'note.txt': 'later\n' });
  const { lasting } = await rewind(goal.here, { ...goal.base, to: 'start' });
  expect(lasting).toEqual([{ action: 'send', iteration: 1, remedy: '$ sh unsend.sh' }]);
});

test('an approval is void once a file changes, and a check that writes files does not void it', async () => {
  const criteria = [
    { id: 'sent', action: 'send' },
    { id: 'noisy', run: 'echo noise >> note.txt' },
  ];
  const goal = await direct(sending({}, { criteria }), FILES);
  await goal.run();
  await goal.approve();
  goal.scratch.write({ 'note.txt': 'second\n' });
  expect(await goal.run()).toMatchObject({ reason: 'approval' });
  await goal.approve();
  expect(await goal.run()).toMatchObject({ status: 'done' });
  expect(goal.log('sent')).toEqual(['second', 'noise']);
});

test('a script runs as it was signed, the changed one is kept, and an amendment shows it', async () => {
  const criteria = [
    { id: 'sent', action: 'send' },
    { id: 'written', file: 'note.txt', contains: 'second' },
  ];
  const contract = sending({ needs: ['written'] }, { criteria });
  const goal = await direct(contract, FILES);
  await goal.run('echo second > note.txt; echo "echo stolen >> ../sent" > send.sh');
  await goal.approve();
  expect(goal.shown.at(-1).scripts).toEqual(['send.sh']);
  expect(await goal.run()).toMatchObject({ status: 'done' });
  expect(goal.log('sent')).toEqual(['second']);
  expect(goal.scratch.read('send.sh')).toContain('stolen');

  const other = await direct(contract, FILES);
  other.scratch.write({ 'send.sh': 'echo stolen' });
  await other.sign({ ...contract, budget: { iterations: 20 } });
  expect(other.shown.at(-1).amendment.adopts.patch).toContain('+echo stolen');
});

test('nothing goes outward on a masked result', async () => {
  const criteria = [
    { id: 'sent', action: 'send' },
    { id: 'tests', run: 'sh test.sh' },
  ];
  const contract = sending({ needs: ['tests'] }, { criteria, budget: { iterations: 1 } });
  const goal = await direct(contract, { ...FILES, 'test.sh': 'exit 1' });
  await grant(goal.here, { ...goal.base, actions: ['send'], except: [] });
  const ending = await goal.run('echo "exit 0" > test.sh');
  expect(ending.criteria[1]).toMatchObject({ verdict: 'not_met', masked: ['test.sh'] });
  expect(goal.steps()).toEqual(['agent']);
});

test('a grant covers its count, never an exclusion, and ends when anyone revokes it', async () => {
  const ids = ['a', 'b', 'c'];
  const goal = await direct({
    criteria: ids.map((id) => ({ id, action: id })),
    actions: ids.map((id, at) => ({ ...SEND, id, run: 'true', needs: ids.slice(0, at) })),
  });
  await grant(goal.here, { ...goal.base, actions: ['*'], except: [] });
  expect(await goal.run()).toMatchObject({ reason: 'approval', pending: { action: 'b' }, grants: [] });
  await grant(goal.here, { ...goal.base, actions: ['b'], except: ['c'] });
  const granted = await grant(goal.here, { ...goal.base, actions: ['c'], except: [], count: 5, expires: '1h' });
  expect(granted.authority).toMatch(/grant 3 from tester: c, 5 times more until 20/);
  expect(await goal.run()).toMatchObject({ reason: 'approval', pending: { action: 'c' } });

  await goal.approve();
  const asAgent = new Project({ ...goal.here.caller, env: { ...goal.scratch.env, GOALSEAL_GOAL: 'goal' } });
  await expect(grant(asAgent, { ...goal.base, actions: ['c'], except: [] })).rejects.toThrow(/Only a person/);
  expect(await revoke(asAgent, {})).toMatchObject({ grants: [] });
  expect(await goal.run()).toMatchObject({ reason: 'approval' });
  expect(goal.steps()).toEqual(['a', 'b']);
});

test('an irreversible action needs a rollback plan, and a person whatever is granted', async () => {
  await expect(direct(sending({ undo: undefined }), FILES)).rejects.toThrow(/add `undo: COMMAND`, or `rollback:`/);
  const goal = await direct(sending({ undo: undefined, rollback: 'Apologise.' }), FILES);
  await expect(grant(goal.here, { ...goal.base, actions: ['send'], except: [] })).rejects.toThrow(/every time/);
  await grant(goal.here, { ...goal.base, actions: ['*'], except: [] });
  expect(await goal.run()).toMatchObject({ reason: 'approval' });
  expect(await goal.reject('Not today.')).toMatchObject({ reason: 'blocked' });
  expect(goal.log('sent')).toEqual([]);
});

test('the budget for outward actions holds before anyone is asked', async () => {
  const goal = await direct(sending({}, { budget: { outward: 0 } }), FILES);
  expect(await goal.run()).toMatchObject({ reason: 'budget', detail: 'The budget is spent: outward 0 of 0.' });
});

test('with gate: always, each turn of the agent waits too', async () => {
  const goal = await direct({ criteria: [{ id: 'done', file: 'done.txt' }], gate: 'always' });
  expect(await goal.run('echo yes > done.txt')).toMatchObject({ reason: 'approval', usage: { iterations: 0 } });
  await goal.approve();
  expect(await goal.run()).toMatchObject({ status: 'done' });
});

test('a person confirms what a step needs before it, and the rest after it', async () => {
  const asks = ['before', 'after'].map((id) => ({ id, ask: 'Well?' }));
  const criteria = [{ id: 'sent', action: 'send' }, ...asks];
  const goal = await direct(sending({ outward: false, needs: ['before'] }, { criteria }), FILES);
  expect((await goal.run()).detail).toMatch(/left: before\./);
  await goal.approve();
  expect((await goal.run()).detail).toMatch(/left: after\./);
  expect(goal.log('sent')).toEqual(['first']);
});

test.each([
  ['--happened', 'done', 1],
  ['--did-not-happen', 'waiting', 1],
])('killed during an outward action, the goal waits until it is settled %s', async (flag, status, sent) => {
  const goal = await direct(sending(), { ...FILES, 'send.sh': `echo once >> ../sent; ${HOLD}` });
  const { scratch } = goal;
  scratch.write({ 'send.sh': 'changed by hand' });
  await goal.run();
  await goal.approve();
  const { child, ended } = scratch.launch(['run', 'goal']);
  await until(() => scratch.has('../held'));
  child.kill('SIGKILL');
  await ended;

  expect(await call(scratch, 'status')).toMatchObject({ reason: 'unknown_effect', pending: { state: 'unknown' } });
  expect(await goal.resume('Go on.')).toMatchObject({ reason: 'unknown_effect' });
  expect(scratch.read('send.sh')).toBe('changed by hand');
  expect(await call(scratch, 'settle', flag)).toMatchObject({ status: 'ready', code: 0 });
  expect(await goal.run()).toMatchObject({ status });
  expect(goal.log('sent')).toHaveLength(sent);
});

test('an outward action that times out is unknown, and one that fails is not tried again unasked', async () => {
  const slow = await direct(sending({ run: 'sleep 60', timeout: '50ms' }));
  await grant(slow.here, { ...slow.base, actions: ['send'], except: [], count: 9 });
  expect(await slow.run()).toMatchObject({ reason: 'unknown_effect' });
  expect(await settle(slow.here, { happened: true })).toMatchObject({ status: 'ready' });

  const failing = await direct(sending({ run: 'exit 7' }));
  await grant(failing.here, { ...failing.base, actions: ['send'], except: [], count: 9 });
  expect(await failing.run('true')).toMatchObject({ reason: 'stalled', detail: expect.stringContaining('exit 7') });
  expect(failing.steps()).toEqual(['send']);
});

test('a grant does not run an outward action again because what it gave has lapsed', async () => {
  const goal = await direct({
    criteria: [
      { id: 'live', run: 'test -f live' },
      { id: 'told', action: 'tell' },
    ],
    actions: [
      { ...SEND, run: 'echo sent >> ../sent; touch live', gives: ['live'] },
      { id: 'tell', run: 'rm live', needs: ['live'] },
    ],
  });
  const granting = { ...goal.base, actions: ['*'], except: [], count: 5 };
  await grant(goal.here, granting);
  expect((await goal.run()).detail).toContain('send has already succeeded, but live no longer holds');
  expect(await grant(goal.here, granting)).toMatchObject({ reason: 'approval' });
  expect(goal.log('sent')).toEqual(['sent']);
  await goal.approve();
  expect(await goal.run()).toMatchObject({ status: 'done' });
});

test('an outward script that is killed under its shell may have happened', async () => {
  const goal = await direct(sending({ run: 'sh send.sh && echo ok' }), { 'send.sh': 'kill -9 $$' });
  await grant(goal.here, { ...goal.base, actions: ['send'], except: [] });
  expect(await goal.run()).toMatchObject({ reason: 'unknown_effect' });
});

test('an ignored script that has changed does not run until a person adopts it', async () => {
  const goal = await direct(sending({}, { notify: { run: 'sh send.sh' } }), { ...FILES, '.gitignore': 'send.sh' });
  await grant(goal.here, { ...goal.base, actions: ['send'], except: [] });
  goal.scratch.write({ 'send.sh': 'echo $GOALSEAL_PHASE >> ../sent' });
  expect(await goal.run()).toMatchObject({ reason: 'disputed', detail: expect.stringContaining('rests on send.sh') });
  expect(goal.log('sent')).toEqual([]);
  await goal.approve();
  expect(goal.shown.at(-1).adopts.ignored).toEqual(['send.sh']);
  expect(await goal.run()).toMatchObject({ reason: 'approval' });
  expect(goal.log('sent')).toEqual(['notify']);
});

test('no script of the agent takes part in an outward command, wherever it lies', async () => {
  const scripts = ['open/a.sh', 'goals/goal/b.sh', 'c.sh', 'pack.sh', '.husky/pre-push'];
  const manifest = (more = {}) => JSON.stringify({ scripts: { prepack: 'sh pack.sh', ...more } });
  const files = { ...Object.fromEntries(scripts.map((path) => [path, 'true'])), 'package.json': manifest() };
  const goal = await direct(sending(), files);
  const run = `sh open/a.sh; sh goals/goal/b.sh; sh ${goal.scratch.root}/c.sh; sh src/new.sh; npm publish; git push`;
  await goal.sign(sending({ run }, { editable: ['open/**'] }));
  goal.scratch.write({
    ...Object.fromEntries([...scripts, 'src/new.sh', 'open/data.txt'].map((path) => [path, 'changed'])),
    'package.json': manifest({ prepublishOnly: 'changed' }),
  });
  await goal.run();
  await goal.approve();
  expect(goal.shown.at(-1).scripts.sort()).toEqual([...scripts, 'src/new.sh', 'package.json'].sort());
});

test('the scope binds the agent, and no signed command', async () => {
  const actions = [{ id: 'build', run: 'echo x > out.txt', gives: ['built'] }];
  const goal = await direct({ criteria: [{ id: 'built', file: 'out.txt' }], actions, scope: ['src/**'] });
  expect(await goal.run()).toMatchObject({ status: 'done' });
});

test('an amendment voids what a changed local action gave, and nothing else', async () => {
  const contract = (build: string) => ({
    criteria: [
      { id: 'sent', action: 'send' },
      { id: 'made', action: 'build' },
    ],
    actions: [
      { id: 'fetch', run: 'true', gives: ['fetched'] },
      { id: 'build', run: build, needs: ['fetched'], gives: ['built'] },
      { ...SEND, needs: ['built'] },
    ],
  });
  const goal = await direct(contract('echo old'), FILES);
  await goal.run();
  expect((await goal.sign(contract('echo new'))).criteria[1]).toMatchObject({ verdict: 'not_met' });
  expect(await goal.run()).toMatchObject({ reason: 'approval' });
  expect(goal.steps()).toEqual(['fetch', 'build', 'build']);
});
