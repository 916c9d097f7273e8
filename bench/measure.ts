import { spawnSync } from 'node:child_process';

/** One line of docs/performance.md. */
export interface Row {
  work: string;
  measured: string;
  /** What it is compared with, and that figure. */
  against: string;
  ratio: string;
  target: string;
  /** Null where there is no target, or nothing was measured. */
  met: boolean | null;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/**
 * The median milliseconds of each piece of work. They take turns, so that a busy spell slows all of them alike.
 * `prepare` runs before each round, off the clock.
 */
export async function race<Name extends string>(
  rounds: number,
  works: Record<Name, () => unknown>,
  prepare = (): void => {},
): Promise<Record<Name, number>> {
  const lanes = Object.entries<() => unknown>(works).map(([name, work]) => ({ name, work, times: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    prepare();
    for (const { work, times } of lanes) {
      const began = performance.now();
      await work();
      // Round 0 warms the caches.
      if (round > 0) times.push(performance.now() - began);
    }
  }
  return Object.fromEntries(lanes.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Runs a program to its end with only the given variables, and returns its stdout. Throws on another exit code. */
export function execute(
  argv: string[],
  { cwd = '.', env = {} as NodeJS.ProcessEnv, code = 0 as number | null, input = '' } = {},
): string {
  const [program = '', ...args] = argv;
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== code) throw new Error(`${argv.join(' ')} ended with ${status}: ${error?.message ?? stdout + stderr}`);
  return stdout;
}

export function formatMs(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${Number(ms.toPrecision(3))} ms`;
}

/** `ms` as a multiple of a floor's or a peer's time in the same run. */
export function ratioRow(work: string, ms: number, [name, otherMs]: [string, number], atMost?: number): Row {
  return {
    work,
    measured: formatMs(ms),
    against: `${name}: ${formatMs(otherMs)}`,
    ratio: `${(ms / otherMs).toFixed(2)}x`,
    target: atMost === undefined ? '' : `at most ${atMost}x`,
    met: atMost === undefined ? null : ms / otherMs <= atMost,
  };
}

/** An amount that has a fixed limit and no floor. */
export function limitRow(work: string, amount: number, limit: number, unit: string): Row {
  const measured = `${Math.round(amount)} ${unit}`;
  return { work, measured, against: '', ratio: '', target: `under ${limit} ${unit}`, met: amount < limit };
}

export function tableOf(rows: readonly Row[]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const head = ['Work', 'Measured', 'Against', 'Ratio', 'Target'];
  const body = rows.map(({ work, measured, against, ratio, target, met }) =>
    line([work, measured, against, ratio, met === null ? target : `${target}: ${met ? 'met' : '**missed**'}`]),
  );
  return [line(head), line(head.map(() => '---')), ...body].join('\n');
}
