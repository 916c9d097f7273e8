import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import which from 'which';
import { Fleet } from '../test-fleet/fleet.ts';
import { execute, formatMs, type Row } from './measure.ts';

const GOALS = 10;
const MS_PER_TICK = 10;

function row(work: string, measured: string): Row {
  return { work, measured, against: '', ratio: '', target: '', met: null };
}

/** Of a process and the children that it has waited for. */
function cpuMsOf(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * MS_PER_TICK;
}

function kilobytes(bytes: number): string {
  return `${Math.round(bytes / 1000)} kB`;
}

/** The agent and the check do next to nothing, so what is counted is the fleet's own. */
async function costsOf(fleet: Fleet): Promise<Row[]> {
  const slugs = Array.from({ length: GOALS }, (_, at) => `goal-${at}`);
  await fleet.open(Object.fromEntries(['warm-up', ...slugs].map((slug) => [slug, {}])));
  const { child } = fleet.startWorker('touch "$GOALSEAL_GOAL.txt"', 4);
  await fleet.reaches((await fleet.submit('warm-up'))['warm-up'] ?? '', 'done');
  const spent = (): [number, number] => [cpuMsOf(child.pid), cpuMsOf(fleet.server?.pid)];
  const before = spent();
  const ids = Object.values(await fleet.submit(...slugs));
  await fleet.until(() => fleet.log.match(/goal-\S+ {2}done/g)?.length === GOALS);
  const after = spent();

  const { scratch, remote } = fleet;
  const { status, ledger } = await fleet.reaches(ids[0] ?? '', 'done');
  assert.equal(status, 'done');
  const described = execute(['temporal', 'workflow', 'describe', '-w', ids[0] ?? '', '-o', 'json'], {
    env: scratch.env,
  });
  const { historyLength, historySizeBytes } = JSON.parse(described).workflowExecutionInfo;
  const pack = execFileSync('git', ['-C', remote, 'pack-objects', '-q', '--revs', '--stdout'], {
    input: `${ledger}\n^main\n`,
  });
  const memory = readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1];
  return [
    row("A worker's processor time for a goal of one turn", formatMs((after[0] - before[0]) / GOALS)),
    row("The development server's processor time for it", formatMs((after[1] - before[1]) / GOALS)),
    row('Its workflow history', `${historyLength} events, ${kilobytes(Number(historySizeBytes))}`),
    row(
      'Its ledger, packed',
      `${scratch.git('-C', remote, 'rev-list', '--count', ledger).trim()} pushes, ${kilobytes(pack.length)}`,
    ),
    row("A worker's peak memory with 4 jobs", `${Math.round((Number(memory) * 1024) / 1e6)} MB`),
  ];
}

export default async function measure(): Promise<Row[]> {
  if (process.platform !== 'linux' || !which.sync('temporal', { nothrow: true })) {
    return [row('The fleet', 'not measured: it needs Linux, `temporal` and `npm ci --prefix fleet`')];
  }
  const fleet = new Fleet();
  return costsOf(fleet).finally(() => fleet.close());
}
