import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { signWith } from '../src/operations/fleet/signatures.ts';
import { findProcess } from '../src/process/process-table.ts';
import { report } from '../test/support/goals.ts';
import { COUNT, fleetOf, MEET, paying } from './support.ts';

test('a worker returns a branch that verifies, and a ledger; an order that is sent twice runs once', async () => {
  const criteria = [{ id: 'made', run: 'test -f node_modules/tool/index.js && test -f a.txt' }];
  const fleet = await fleetOf({ a: { criteria } });
  const setup = 'mkdir -p node_modules/tool && echo "$PWD" > node_modules/tool/index.js';
  const { a } = await fleet.submit('--setup', setup);
  expect(await fleet.call('status')).toMatchObject([{ id: a, status: 'queued' }]);

  // The second turn is in another clone, where the set-up wrote other bytes.
  const agent = `${COUNT}; if [ $turn = 1 ]; then touch half.txt; ${report({ status: 'blocked' })}; else grep -q 'Go on' && test -f half.txt && ${MEET}; fi`;
  const first = fleet.startWorker(agent);
  await fleet.reaches(a, 'blocked');
  first.child.kill('SIGTERM');
  expect((await first.ended).code).toBe(0);
  await fleet.call('resume', a, '--note', 'Go on');
  fleet.startWorker(agent);
  const { branch } = await fleet.reaches(a, 'done');

  const { scratch } = fleet;
  scratch.git('clone', '-q', '-b', branch, fleet.remote, '../clone');
  scratch.write({ '../clone/node_modules/tool/index.js': '' });
  const verified = await scratch.launch(['verify', '--base', 'origin/main'], { cwd: '../clone' }).ended;
  expect(verified.code, verified.text).toBe(0);
  const events = await fleet.call('ledger', a);
  expect(events[0]).toMatchObject({ type: 'signed', actor: { name: 'ada@example.com', channel: 'fleet' } });
  expect(JSON.parse(scratch.read('../clone/goals/a/receipt.json')).chain.events).toBe(events.length);
  expect(await fleet.call('submit', 'a')).toEqual([{ id: a, slug: 'a', isNew: false }]);
});

test('only a trusted key starts a goal or approves its action, and an approval counts once', async () => {
  const pay = paying(
    'echo paid >> "$OUT/attempts"; test -f dist/invoice && test -f "$OUT/open" && echo paid >> "$OUT/payments"',
  );
  const build = { id: 'build', run: 'mkdir -p dist && touch dist/invoice', gives: ['built'] };
  const actions = [build, { ...pay.actions[0], needs: ['built'] }];
  const fleet = await fleetOf({ pay: { ...pay, actions } }, { '.gitignore': 'dist/\n' });
  const { scratch } = fleet;
  fleet.startWorker(report({ status: 'blocked' }));
  const { pay: id } = await fleet.submit('--key', '../eve', '--setup', 'echo ran >> "$OUT/setup"');
  expect((await fleet.reaches(id, 'failed')).problem).toContain('not signed by a key that the worker trusts');
  expect(fleet.traces('setup')).toEqual([]);

  await fleet.submit();
  const { head } = await fleet.reaches(id, 'approval');
  const shown = await scratch.cli('fleet', 'approve', id, '--key', '../eve', '--address', fleet.address, '--yes');
  expect(shown.stdout).toContain('echo paid');
  expect((await fleet.reaches(id, 'approval')).refused).toContain('not signed');
  expect(fleet.traces('attempts')).toEqual([]);

  await fleet.call('approve', id);
  await fleet.reaches(id, 'stalled');
  scratch.write({ '../out/open': '' });
  await fleet.call('resume', id);
  await fleet.reaches(id, 'approval');
  const earlier = signWith(
    scratch.path('../ada'),
    'goalseal-answer',
    { id, head, reply: { kind: 'approve' } },
    scratch.env,
  );
  const signal = ['workflow', 'signal', '-w', id, '--name', 'answer', '--input', JSON.stringify(earlier)];
  execFileSync('temporal', signal, { env: scratch.env });
  expect((await fleet.reaches(id, 'approval')).refused).toContain('moved on');
  expect(fleet.traces('attempts')).toHaveLength(1);

  await fleet.call('approve', id);
  await fleet.reaches(id, 'done');
  expect(fleet.traces('payments')).toHaveLength(1);
});

test('a stop ends the agent, and keeps a queued goal from running anything; a lost ledger is never begun again', async () => {
  const fleet = await fleetOf({ a: {}, b: {} });
  const { a } = await fleet.submit('a');
  fleet.startWorker(`${COUNT}; if [ $GOALSEAL_GOAL = a ]; then echo $$ >> "$OUT/pid"; exec sleep 600; fi; ${MEET}`);
  await fleet.until(() => fleet.traces('pid').length > 0);
  const { b } = await fleet.submit('b', '--setup', 'echo ran >> "$OUT/setup"');
  await fleet.call('stop', b);
  await fleet.call('stop', '--all');
  expect(await fleet.reaches(a, 'stopped')).toMatchObject({ usage: { iterations: 1 } });
  expect(findProcess(Number(fleet.traces('pid')[0]))).toBeUndefined();
  await fleet.reaches(b, 'stopped');
  expect(fleet.traces('setup')).toEqual([]);
  await fleet.call('resume', b);
  await fleet.reaches(b, 'done');

  fleet.scratch.git('-C', fleet.remote, 'update-ref', '-d', `refs/goalseal-ledgers/${a}`);
  await fleet.call('resume', a);
  await fleet.until(async () => (await fleet.status(a)).problem?.includes('deleted or wound back'));
  expect(fleet.traces('a')).toHaveLength(1);
});

test('a frozen worker that wakes after its goal has moved on starts nothing more', async () => {
  const fleet = await fleetOf({ a: { budget: { iterations: 3 } } });
  const { a } = await fleet.submit('--patience', '15s');
  const agent = `${COUNT}; while [ ! -f "$OUT/go-$turn" ]; do sleep 0.1; done; [ $turn = 1 ] || ${MEET}`;
  const frozen = fleet.startWorker(agent);
  await fleet.until(() => fleet.traces('a').length === 1);
  frozen.child.kill('SIGSTOP');
  fleet.scratch.write({ '../out/go-1': '' });
  fleet.startWorker(agent);
  await fleet.until(() => fleet.traces('a').length === 2);
  frozen.child.kill('SIGCONT');
  await fleet.until(() => /another worker|rejected/.test(frozen.seen.stderr));
  fleet.scratch.write({ '../out/go-2': '' });
  expect(await fleet.reaches(a, 'done')).toMatchObject({ usage: { iterations: 2 } });
  expect(fleet.traces('a')).toHaveLength(2);
});
