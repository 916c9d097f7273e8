import { runProcess } from '../process/run-process.ts';
import { GIT } from '../workspace/git.ts';

const MAX_LOG_BYTES = 32 * 1024 * 1024;
const FORMAT = '--format=%x00%H%x00%ct%x00%an%x00%s%x00%b';
/** With -z, a NUL ends the message and each path, and no path is quoted. */
const COMMIT = /\0(\w+)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0\n?((?:[^\0]+\0)*)/gy;
/** A repository's own configuration could otherwise make `git log` run programs, or change what it prints. */
const PLAINLY = [
  '--no-show-signature',
  '--no-ext-diff',
  '--no-textconv',
  '--no-renames',
  '--no-color',
  '--encoding=UTF-8',
];
const GIT_LOG = [GIT, '-c', 'core.fsmonitor=false', 'log', '-z'] as const;

export interface Commit {
  hash: string;
  time: number;
  author: string;
  title: string;
  body: string;
  files: string[];
}

/** The commits of `target`, newest first. `isCut` says that the log was over 32 MiB long, and older ones are missing. */
export async function readLog(
  { root, env, signal }: { root: string; env: NodeJS.ProcessEnv; signal: AbortSignal },
  options: readonly string[],
  target: string,
): Promise<{ commits: Commit[]; isCut: boolean }> {
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let bytes = 0;
  const ending = await runProcess({
    command: [...GIT_LOG, ...PLAINLY, FORMAT, '--name-only', ...options, '--end-of-options', target, '--'],
    cwd: root,
    env: { PATH: env.PATH, HOME: env.HOME, LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' },
    signal,
    onOutput(chunk, stream): void {
      bytes += chunk.length;
      if (bytes <= MAX_LOG_BYTES) output[stream].push(chunk);
    },
  });
  if (ending.kind === 'unstartable') throw new Error(`git could not start: ${ending.cause}`);
  if (ending.kind !== 'exited' || ending.code !== 0) {
    throw new Error(`git cannot list ${target}: ${Buffer.concat(output.stderr)}`);
  }
  const commits = [...Buffer.concat(output.stdout).toString().matchAll(COMMIT)].map(
    ([, hash = '', seconds, author = '', title = '', body = '', paths = '']): Commit => {
      return { hash, time: Number(seconds) * 1000, author, title, body, files: paths.split('\0').slice(0, -1) };
    },
  );
  return { commits, isCut: bytes > MAX_LOG_BYTES };
}
