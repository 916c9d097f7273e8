import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../goal/refusal.ts';
import { listOf } from '../goal/text.ts';
import { listProcesses, type ProcessInfo, signal } from './process-table.ts';

const GRACE_MS = 800;
const GIVE_UP_MS = 3000;
const POLL_MS = 15;
const MIN_KILL_ROUND_COUNT = 20;

export interface Tree {
  mark: string;
  /** Children that lead process groups of their own. */
  leaders: readonly number[];
  /** When the mark's maker started. Older processes cannot carry it, so their environments need not be read. */
  since?: string;
}

/** Ends every process of the tree. It throws if one survives, since that one may still change the project. */
export async function endTree(tree: Tree): Promise<void> {
  const survivors = await tryToEndTree(tree);
  if (survivors.length === 0) return;
  throw new Refusal(
    'busy',
    `Process ${listOf(survivors.map(String))} was still running ${GIVE_UP_MS / 1000} s after it was told to end, and may still change files. It belongs to another user, or is blocked in the kernel.`,
    `End it, as with \`${process.platform === 'win32' ? 'taskkill /F /PID' : 'sudo kill -9'} ${survivors[0]}\`, and run the command again.`,
  );
}

/** Asks every process of the tree to end, and kills those that have not after a moment. Returns the ids of survivors. */
export async function tryToEndTree(tree: Tree): Promise<number[]> {
  if (process.platform === 'win32') return endWindowsTree(tree);
  const began = performance.now();
  // Remembered across rounds, since a process whose parent ends loses its link to the tree.
  const seen = new Set<string>();
  for (let killRoundCount = 0; ; await sleep(POLL_MS)) {
    const table = listProcesses();
    // With no table to read, only the groups can be reached.
    if (table.length === 0) for (const pid of tree.leaders) signal(-pid, 'SIGKILL');
    const members = membersOf(tree, table, seen);
    const waited = performance.now() - began;
    // Rounds are counted too: on a loaded or suspended machine, the time can run out before any SIGKILL was sent.
    const isTimedOut = waited > GIVE_UP_MS && killRoundCount >= MIN_KILL_ROUND_COUNT;
    if (members.length === 0 || isTimedOut) return members.map(({ pid }) => pid);
    if (waited > GRACE_MS) killRoundCount++;
    for (const member of members) {
      if (waited > GRACE_MS) signal(member.pid, 'SIGKILL');
      else if (!seen.has(nameOf(member))) signal(member.pid, 'SIGTERM');
      seen.add(nameOf(member));
    }
  }
}

async function endWindowsTree({ leaders }: Tree): Promise<number[]> {
  // By its name alone, Windows would look for it in the project first.
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  const failedIds = leaders.filter(
    (pid) => spawnSync(taskkill, ['/pid', String(pid), '/T', '/F'], { windowsHide: true }).status !== 0,
  );
  // taskkill also fails for a process that has just exited.
  const findSurvivors = (): number[] => failedIds.filter((pid) => signal(pid, 0));
  for (let waited = 0; waited < GIVE_UP_MS && findSurvivors().length > 0; waited += POLL_MS) await sleep(POLL_MS);
  return findSurvivors();
}

function nameOf({ pid, startedAt }: ProcessInfo): string {
  return `${pid} ${startedAt}`;
}

function membersOf({ mark, leaders, since }: Tree, table: ProcessInfo[], seen: ReadonlySet<string>): ProcessInfo[] {
  // Only Linux gives start times as numbers. Elsewhere none counts as older.
  const isOlder = ({ startedAt }: ProcessInfo): boolean => Number(startedAt) < Number(since);
  const others = table.filter((other) => other.pid !== process.pid && !isOlder(other));
  const members = new Set(
    others.filter((other) => leaders.includes(other.group) || seen.has(nameOf(other)) || other.hasMark(mark)),
  );
  // A set's iterator also visits what is added on the way, which reaches every generation.
  for (const { pid } of members) {
    for (const other of others) if (other.parent === pid) members.add(other);
  }
  return [...members];
}
