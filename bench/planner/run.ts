// Whole-process CPU time of `goalseal solve`, beside Fast Downward if FAST_DOWNWARD names its fast-downward.py.
// An argument keeps only the tasks whose names hold it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { solve } from '../../src/planner/solve.ts';
import type { Task } from '../../src/planner/task.ts';
import { pddl } from './pddl.ts';
import { blocks, elevator, gripper, logistics, release } from './tasks.ts';

const LIMIT_SECONDS = 10;
const peer = process.env.FAST_DOWNWARD && resolve(process.env.FAST_DOWNWARD);
const folder = mkdtempSync(join(tmpdir(), 'goalseal-planner-'));

const family = (name: string, sizes: number[], make: (size: number) => Task) =>
  sizes.map((size) => ({ name: `${name} ${size}`, task: make(size) }));
const tasks = [
  ...family('gripper', [8, 10, 12], gripper),
  ...family('blocks', [8, 10, 12], (size) => blocks(size, 1)),
  ...family('logistics', [6, 8, 10], (size) => logistics(3, size, 1)),
  ...family('elevator', [8, 12, 16], (size) => elevator(size, 1)),
  ...family('release', [50, 200, 1000, 5000], (size) => release(size, 1)),
].filter(({ name }) => name.includes(process.argv[2] ?? ''));

/** CPU seconds of a command and its children, which a busy machine changes less than it does the clock. */
function timed(...command: string[]) {
  const script = `ulimit -t ${LIMIT_SECONDS}; TIMEFORMAT='%U %S'; time "$@"`;
  const options = { cwd: folder, env: { PATH: process.env.PATH }, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], options);
  const [user, system] = stderr.trim().split(/\s/).slice(-2);
  return { stdout, seconds: Number(user) + Number(system) };
}

function ours(task: Task) {
  writeFileSync(join(folder, 'task.json'), JSON.stringify(task));
  const { stdout, seconds } = timed(
    process.execPath,
    resolve('dist/goalseal.cjs'),
    'solve',
    'task.json',
    '--json',
    '--time',
    '10m',
  );
  const { optimal, cost } = JSON.parse(stdout || '{}');
  return { seconds, cost: optimal ? Number(cost) : null };
}

/** The peer's hunt for invariants can help its search, or on ground input outlast it. It gets the better of both ways. */
function theirs(program: string, task: Task) {
  for (const [name, text] of Object.entries(pddl(task))) writeFileSync(join(folder, `${name}.pddl`), text);
  const attempt = (...options: string[]) => {
    const search = ['--search-options', '--search', 'astar(lmcut())'];
    const { stdout, seconds } = timed('python3', program, 'domain.pddl', 'problem.pddl', ...options, ...search);
    const cost = /Plan cost: (\d+)/.exec(stdout)?.[1];
    if (!cost && !/exit code: -9/.test(stdout)) throw new Error(`Fast Downward failed:\n${stdout.slice(-1000)}`);
    return { seconds, cost: cost ? Number(cost) : null, searching: Number(/Total time: ([\d.]+)/.exec(stdout)?.[1]) };
  };
  const [usual, spared] = [attempt(), attempt('--translate-options', '--invariant-generation-max-candidates', '0')];
  return usual.cost !== null && (spared.cost === null || usual.seconds < spared.seconds) ? usual : spared;
}

const shown = (run: ReturnType<typeof ours>, seconds = run.seconds) =>
  run.cost === null ? `over ${LIMIT_SECONDS} s` : `${seconds.toFixed(2)} s`;

const sums = { tasks: 0, ours: 0, theirs: 0, searching: 0 };
try {
  console.log('| Task | Actions | Cost | goalseal | Fast Downward | Its search alone |');
  console.log('| --- | --- | --- | --- | --- | --- |');
  for (const { name, task } of tasks) {
    const own = ours(task);
    const other = peer ? theirs(peer, task) : undefined;
    const times = [shown(own), other && shown(other), other && shown(other, other.searching)];
    console.log(`| ${[name, task.actions.length, own.cost ?? other?.cost, ...times].join(' | ')} |`);
    if (!other || other.cost === null) continue;
    if (own.cost !== other.cost) throw new Error(`${name}: goalseal proved ${own.cost}, the peer ${other.cost}`);
    if (other.seconds < 0.1 || other.seconds > LIMIT_SECONDS) continue;
    sums.tasks++;
    sums.ours += own.seconds;
    sums.theirs += other.seconds;
    sums.searching += other.searching;
  }
} finally {
  rmSync(folder, { recursive: true });
}
if (sums.tasks > 0) {
  const against = (seconds: number) => `${seconds.toFixed(2)} s (${(seconds / sums.ours).toFixed(1)}x)`;
  console.log(
    `\nOn the ${sums.tasks} tasks that take Fast Downward 0.1 to ${LIMIT_SECONDS} s: ${sums.ours.toFixed(2)} s ` +
      `against ${against(sums.theirs)}, or ${against(sums.searching)} for its search alone`,
  );
}

// The clock counts other programs' work, and CPU time that of Node's helper threads. Each is an upper bound.
const millis = Array.from({ length: 201 }, (_, seed) => {
  const task = release(200, seed);
  const [clock, cpu] = [performance.now(), process.cpuUsage()];
  const solution = solve(task, { ms: LIMIT_SECONDS * 1000, bytes: 2 ** 30, now: () => performance.now() });
  const { user, system } = process.cpuUsage(cpu);
  if (solution.outcome !== 'planned' || !solution.optimal) throw new Error(`Release task ${seed} was not proved.`);
  return Math.min(performance.now() - clock, (user + system) / 1000);
});
const [first, median] = [millis[0], millis.toSorted((a, b) => a - b)[100]].map((ms) => ms?.toFixed(1));
console.log(`201 release tasks of 200 actions in one process: the first ${first} ms, the median ${median} ms`);
