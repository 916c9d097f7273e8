import { spawn, spawnSync } from 'node:child_process';
import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';
import { locate } from './locate.ts';

export interface GitCall {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: Buffer | string;
  /** Exit codes other than 0 that are an answer and not a failure. */
  accept?: (code: number) => boolean;
  /** How to word a failure, where it is not a snapshot's. */
  refuse?: (cause: string) => Refusal | undefined;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
}

/** Given only the name, Windows would start a git.exe that lies in the project. */
export const GIT: string = (process.platform === 'win32' && locate('git.exe', process.env)) || 'git';

const BARE_ENV = {
  PATH: process.env.PATH,
  LC_ALL: 'C',
  // With no home at all, git stops at a `~` in the project's own configuration.
  HOME: '/dev/null',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_OPTIONAL_LOCKS: '0',
};

/** For a caller that cannot wait. */
export function gitSync(
  args: readonly string[],
  cwd: string,
  { input, env }: Pick<GitCall, 'input' | 'env'> = {},
): Buffer {
  const { status, stdout, stderr } = spawnSync(GIT, args, {
    cwd,
    input,
    env: { ...BARE_ENV, ...env },
    maxBuffer: Infinity,
  });
  if (status === 0) return stdout;
  const cause = oneLine(String(stderr ?? 'git could not start'), 500);
  throw new Refusal('unavailable', `${cwd} could not be read: ${cause}`, 'Check that git is on PATH.');
}

/** Runs git with none of the user's configuration or git variables. */
export function git(args: readonly string[], { cwd, env, input, accept, refuse }: GitCall): Promise<GitResult> {
  const child = spawn(GIT, args, {
    cwd,
    env: { ...BARE_ENV, ...env },
    // Ctrl-C goes to the terminal's whole process group, and must not tear a snapshot.
    detached: process.platform !== 'win32',
    windowsHide: true,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  child.stdout?.on('data', (chunk) => stdout.push(chunk));
  child.stderr?.on('data', (chunk) => stderr.push(chunk));
  child.stdin?.on('error', () => {}).end(input);
  return new Promise((resolve, reject) => {
    child.on('error', ({ message }) =>
      reject(
        new Refusal(
          'unavailable',
          `git could not start in ${cwd}: ${message}.`,
          'Check that git is on PATH and the folder exists.',
        ),
      ),
    );
    child.on('close', (code) => {
      if (code === 0 || (code !== null && accept?.(code))) return resolve({ code, stdout: Buffer.concat(stdout) });
      const cause = oneLine(Buffer.concat(stderr).toString(), 500);
      reject(
        refuse?.(cause) ??
          new Refusal(
            'unavailable',
            `A snapshot step failed: ${cause}`,
            'Fix that, or add the file to .gitignore, and try again.',
          ),
      );
    });
  });
}

/** A path as git holds it, one character for each byte, so that names which are not UTF-8 survive. */
export type RawPath = string;

export function splitRaw(output: Buffer): RawPath[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinRaw(records: readonly RawPath[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
}

export function readable(raw: RawPath): string {
  return Buffer.from(raw, 'latin1').toString();
}

export function onDisk(root: string, raw: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(raw, 'latin1')]);
}
