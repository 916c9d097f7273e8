import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { report } from '../test/support/goals.ts';
import { COUNT, fleetOf, MEET, paying } from './support.ts';

const PLAIN = Array.from({ length: 47 }, (_, at) => `plain-${at}`);
const AGENT = `${COUNT}; ${report({ tokens: 10 })}
  case $GOALSEAL_GOAL-$turn in
    steady-1|spender-1) touch first.txt ;;
    steady-2|spender-2) touch lost.txt; sleep 600 ;;
    steady-*) test -f first.txt && test ! -f lost.txt && ${MEET} ;;
    *) ${MEET} ;;
  esac`;

test('with a worker killed mid-action and the server restarted, no goal is lost, no effect repeated and no budget reset', async () => {
  const fleet = await fleetOf({
    pay: paying('echo paid >> "$OUT/payments"; sleep 600'),
    steady: {},
    spender: { budget: { iterations: 2 } },
    ...Object.fromEntries(PLAIN.map((slug) => [slug, {}])),
  });
  const patience = ['--patience', '20s'];
  const { pay, steady, spender } = await fleet.submit('pay', 'steady', 'spender', ...patience);
  const doomed = fleet.startWorker(AGENT, 3);
  await fleet.reaches(pay, 'approval');
  await fleet.call('approve', pay);
  const calls = (name: string) => fleet.traces(name).length;
  await fleet.until(() => calls('payments') === 1 && calls('steady') === 2 && calls('spender') === 2);

  await fleet.submit(...PLAIN, ...patience);
  fleet.startWorker(AGENT, 3);
  fleet.startWorker(AGENT, 3);
  const begun = () => PLAIN.filter(calls).length;
  await fleet.until(() => begun() >= 5, 50);
  doomed.child.kill('SIGKILL');
  await fleet.until(() => begun() >= 15, 50);
  await fleet.killServer();
  await fleet.startServer();

  await fleet.reaches(pay, 'unknown_effect');
  await fleet.call('settle', pay, '--happened');
  const goals = await fleet.until(async () => {
    const all = await fleet.list();
    return all.every(({ status }) => status !== 'queued' && status !== 'running') && all;
  }, 3000);
  expect(goals).toHaveLength(50);
  expect(goals.filter(({ status }) => status !== 'done')).toMatchObject([{ id: spender, status: 'halted' }]);

  expect([calls('payments'), calls('steady'), calls('spender')]).toEqual([1, 3, 2]);
  const usageOf = (wanted: string) => goals.find(({ id }) => id === wanted).usage;
  expect(usageOf(steady)).toMatchObject({ iterations: 3, tokens: null });
  expect(usageOf(spender).iterations).toBe(2);
  for (const { slug, usage, branch } of goals.filter(({ slug }) => PLAIN.includes(slug))) {
    // A turn can be charged and never start, but not the other way round.
    expect(calls(slug), slug).toBeLessThanOrEqual(usage.iterations);
    const receipt = fleet.scratch.git('-C', fleet.remote, 'show', `${branch}:goals/${slug}/receipt.json`);
    expect(JSON.parse(receipt).cost.iterations).toBe(usage.iterations);
  }
  const history = execFileSync('temporal', ['workflow', 'show', '-w', steady, '-o', 'json'], {
    env: fleet.scratch.env,
  });
  const shifts = JSON.parse(history.toString()).events.flatMap(
    (event) => event.activityTaskScheduledEventAttributes ?? [],
  );
  expect(shifts.length).toBeGreaterThan(1);
  expect(shifts.filter(({ retryPolicy }) => retryPolicy.maximumAttempts !== 1)).toEqual([]);
  expect(history.length).toBeLessThan(100_000);
});
