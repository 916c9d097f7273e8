import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import type { Command } from '../src/goal/machine/commands.ts';
import { Chain } from '../src/ledger/chain.ts';
import { Database } from '../src/ledger/database.ts';
import { RemoteLedger } from '../src/operations/fleet/remote-ledger.ts';
import { report } from '../test/support/goals.ts';
import type { Fleet } from './fleet.ts';
import { COUNT, fleetOf, MEET, paying } from './support.ts';

const UNSIGNED = 'no known worker of this goal signed';

/** Appends a well-formed event, signed with a key that is no worker's. Returns the new tip. */
async function appendEvent(fleet: Fleet, id: string, createCommand: (chain: Chain) => Command) {
  const { scratch, remote } = fleet;
  const { slug, ledger: ref } = await fleet.status(id);
  const commit = scratch.git('rev-parse', 'HEAD').trim();
  const database = new Database(mkdtempSync(scratch.path('../forger-')));
  onTestFinished(() => database.close());
  const ledger = new RemoteLedger(
    { slug, repository: remote, ledgers: remote, commit, prefix: '' },
    database,
    scratch.env,
  );
  const chain = new Chain(database, await ledger.fetch({ checkpoint: fleet.runRemoteGit('rev-parse', ref) }));
  chain.execute(createCommand(chain), { kind: 'person', name: 'ada@example.com', channel: 'fleet' });
  await ledger.push(chain, { filterSnapshot: async (snapshot: string) => snapshot, refuseSecrets: async () => {} });
  return ledger.tip;
}

test('clients and workers refuse an event that no worker signed, and the goal goes on once the ref is reset', async () => {
  const fleet = await fleetOf({ a: {} });
  const { a } = await fleet.submit();
  fleet.startWorker(`${COUNT}; if [ $turn = 1 ]; then ${report({ status: 'blocked' })}; else ${MEET}; fi`);
  const { checkpoint, ledger, problem } = await fleet.reaches(a, 'blocked');
  expect(problem).toBeNull();

  await appendEvent(fleet, a, () => ({ type: 'resume', note: 'Forged', killSwitch: 'clear' }));
  await expect(fleet.call('ledger', a)).rejects.toThrow(UNSIGNED);
  expect(await fleet.status(a)).toMatchObject({ reason: 'blocked', problem: expect.stringContaining(checkpoint) });
  await fleet.call('resume', a);
  expect((await fleet.reaches(a, 'failed')).problem).toContain(`Reset the ref to ${checkpoint}`);

  // A new workflow inherits the checkpoint, so an older commit of the worker's own is refused too.
  fleet.runRemoteGit('update-ref', ledger, `${checkpoint}~2`);
  await fleet.submit();
  await fleet.until(async () => (await fleet.status(a)).problem?.includes('wound back'));
  await expect(fleet.call('ledger', a)).rejects.toThrow('wound back');
  expect(fleet.traces('a')).toHaveLength(1);

  fleet.runRemoteGit('update-ref', ledger, checkpoint);
  await fleet.reaches(a, 'blocked');
  await fleet.call('resume', a);
  const { branch, branchCommit, ...done } = await fleet.reaches(a, 'done');
  expect(done).toMatchObject({ usage: { iterations: 2 }, problem: null });
  expect(fleet.runRemoteGit('rev-parse', branch)).toBe(branchCommit);
  fleet.runRemoteGit('update-ref', `refs/heads/${branch}`, 'main');
  expect((await fleet.status(a)).problem).toContain(`its worker left it at ${branchCommit}`);
});

test("a finished ledger of the same slug, planted under another goal's ref, is refused", async () => {
  const fleet = await fleetOf({ a: {} });
  const { scratch } = fleet;
  const { a: first } = await fleet.submit();
  const worker = fleet.startWorker(`${COUNT}; ${MEET}`);
  const { checkpoint } = await fleet.reaches(first, 'done');
  worker.child.kill('SIGTERM');
  await worker.ended;

  scratch.git('commit', '-q', '--allow-empty', '-m', 'Next');
  scratch.git('push', '-q', 'origin', 'main');
  const { a: second } = await fleet.submit();
  fleet.runRemoteGit('update-ref', `refs/goalseal-ledgers/${second}`, checkpoint);
  await expect(fleet.call('ledger', second)).rejects.toThrow(UNSIGNED);
  fleet.startWorker(`${COUNT}; ${MEET}`);
  expect((await fleet.reaches(second, 'failed')).problem).toContain(UNSIGNED);
  expect(fleet.runRemoteGit('branch', '--list', `goalseal/${second}`)).toBe('');
});

test("a killed worker's ledger verifies with no worker up, and after its workflow is terminated", async () => {
  const fleet = await fleetOf({ a: {} });
  const { a } = await fleet.submit('--patience', '10s');
  const agent = `${COUNT}; if [ $turn -le 2 ]; then sleep 600; fi; ${MEET}`;
  const killWorkerInTurn = async (turn: number) => {
    const { child } = fleet.startWorker(agent);
    await fleet.until(() => fleet.traces('a').length === turn, 20);
    child.kill('SIGKILL');
  };
  await killWorkerInTurn(1);
  // The intent's commit was in Temporal before the agent started.
  const { checkpoint, ledger } = await fleet.status(a);
  expect(checkpoint).toBe(fleet.runRemoteGit('rev-parse', ledger));
  await fleet.reaches(a, 'queued');
  expect((await fleet.call('ledger', a)).at(-1).type).toBe('turn_intended');

  await killWorkerInTurn(2);
  execFileSync('temporal', ['workflow', 'terminate', '-w', a], { env: fleet.scratch.env });
  await fleet.submit();
  fleet.startWorker(agent);
  expect(await fleet.reaches(a, 'done')).toMatchObject({ usage: { iterations: 3 } });
});

test('a ledger that --trust-ledger accepts still cannot approve an action or loosen the terms', async () => {
  const fleet = await fleetOf({ pay: paying('echo paid >> "$OUT/payments"') });
  const { pay: id } = await fleet.submit();
  fleet.startWorker('false');
  await fleet.reaches(id, 'approval');
  const appendAndTrust = async (createCommand: (chain: Chain) => Command) => {
    const tip = await appendEvent(fleet, id, createCommand);
    await fleet.call('stop', id);
    await fleet.reaches(id, 'failed');
    expect(await fleet.call('ledger', id, '--trust-ledger', tip)).not.toEqual([]);
    await fleet.submit('--trust-ledger', tip);
  };

  await appendAndTrust(({ state }) => ({
    type: 'approve',
    criteria: [],
    snapshot: state.snapshot,
    step: state.gate.request,
  }));
  await fleet.reaches(id, 'approval');
  expect(fleet.traces('payments')).toEqual([]);

  await appendAndTrust((chain) => {
    const { signature, terms } = chain.state;
    const looser = { ...terms, budget: { ...terms.budget, iterations: 1000 } };
    return { type: 'sign', signature, terms: looser, baseline: chain.latest('checked').round, adopted: [] };
  });
  await fleet.until(async () => (await fleet.status(id)).problem?.includes('not the one that the order signed'));
});
