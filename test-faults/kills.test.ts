import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { status } from '../src/operations/inspecting/status.ts';
import { openGoal } from '../src/operations/open-goal.ts';
import { grant, settle } from '../src/operations/steering/gate.ts';
import { direct } from '../test/support/direct.ts';
import { CLI } from '../test/support/scratch.ts';

const KILLS = Number(process.env.KILLS ?? 500);
const KILLER = fileURLToPath(new URL('kill-at-commit.cjs', import.meta.url));
const AGENT = 'echo turn >> ../turns; echo Done. > note.txt; echo "# changed" >> send.sh';

/** A turn, a local action and an outward one. The grant has room for a repeat, so only the rule can prevent one. */
async function aGoal() {
  const contract = {
    sources: [{ id: 'log', files: 'log.txt' }],
    criteria: [
      { id: 'written', run: 'test -s note.txt' },
      { id: 'sent', action: 'send' },
    ],
    actions: [
      { id: 'pack', run: 'echo pack >> ../packs', needs: ['written'], gives: ['packed'] },
      { id: 'send', run: 'sh send.sh', needs: ['packed'], outward: true, undo: 'true' },
    ],
    budget: { iterations: 500 },
    'stall-after': 500,
  };
  const goal = await direct(contract, {
    'send.sh': 'sleep 0.05; echo sent >> ../sent; sleep 0.05\n',
    'log.txt': 'News.',
  });
  await grant(goal.here, { ...goal.base, actions: ['send'], except: [], count: 500 });
  return goal;
}

/** Carries on as a person would. Returns whether the runner was killed. */
async function runUntilKilled(goal, { commit = 0, afterMs = 60_000 }) {
  const { root, env } = goal.scratch;
  const command = (await status(goal.here)).status === 'ready' ? 'run' : 'resume';
  const args = ['--require', KILLER, CLI, command, '--agent-cmd', AGENT];
  const child = spawn(process.execPath, args, { cwd: root, env: { ...env, KILL_AT: String(commit) }, stdio: 'ignore' });
  const timer = setTimeout(() => child.kill('SIGKILL'), afterMs);
  const [code, signal] = await once(child, 'exit');
  clearTimeout(timer);
  if (!signal) expect(code).toBe(0);
  return signal !== null;
}

/** Recovers, checks that the record covers all that really happened, and returns whether the goal is done. */
async function audit(goal) {
  const { state } = (await openGoal(goal.here, 'goal')).chain.verify();
  const sent = goal.log('sent');
  expect(sent.length).toBeLessThanOrEqual(1);
  expect(state.usage.iterations).toBeGreaterThanOrEqual(
    goal.log('turns').length + goal.log('packs').length + sent.length,
  );
  expect(state.gate.grants[0]?.count).toBe(500 - state.acted.outward);
  expect([state.leased, state.standing.reason ?? state.standing.status]).toEqual([
    false,
    expect.stringMatching(/ready|interrupted|unknown_effect|done/),
  ]);
  if (state.standing.reason === 'unknown_effect') await settle(goal.here, { happened: sent.length > 0 });
  if (state.standing.status === 'done') expect([sent, goal.scratch.read('note.txt')]).toEqual([['sent'], 'Done.\n']);
  return state.standing.status === 'done';
}

test('killed just before and just after each commit of a run, a goal loses nothing and repeats nothing', async () => {
  for (let commit = 1; ; commit++) {
    const goal = await aGoal();
    if (!(await runUntilKilled(goal, { commit }))) return expect(commit).toBeGreaterThan(30);
    if (!(await audit(goal))) await runUntilKilled(goal, {});
    expect(await audit(goal), `KILL_AT=${commit}`).toBe(true);
    expect(goal.scratch.read('send.sh')).toContain('# changed');
  }
});

test(`the same holds when it is killed at ${KILLS} random moments`, async () => {
  const first = await aGoal();
  const began = performance.now();
  await runUntilKilled(first, {});
  const span = performance.now() - began;
  for (let kills = 0; kills < KILLS; ) {
    const goal = await aGoal();
    // The golden ratio spreads the moments evenly, with no two alike.
    do kills += Number(await runUntilKilled(goal, { afterMs: span * (((kills + 1) * 0.618034) % 1) }));
    while (!(await audit(goal)));
  }
});
