import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { type Files, Scratch } from '../../test/support/scratch.ts';

/** The pinned Jest, Vitest, pnpm and yarn. */
export const MODULES = fileURLToPath(new URL('../node_modules', import.meta.url));

interface Setup {
  /** By the name that each gets on the project's PATH. */
  programs: Record<string, string>;
  env?: NodeJS.ProcessEnv;
}

function find(program: string) {
  const path = which.sync(program, { nothrow: true });
  if (!path) throw new Error(`The ecosystem tests need \`${program}\` on PATH. Install it and run them again.`);
  return path;
}

const ask = (program: string, ...args: string[]) => execFileSync(find(program), args, { encoding: 'utf8' }).trim();
const pinned = (name: string) => () => ({ programs: { [name]: join(MODULES, '.bin', name) } });
const linker = () => ({ cc: find('cc'), ld: find('ld'), as: find('as') });

// Each is asked where it really lives, since a version manager's stand-in needs the real home and PATH.
const TOOLCHAINS = {
  jest: pinned('jest'),
  vitest: pinned('vitest'),
  pnpm: pinned('pnpm'),
  yarn: pinned('yarn'),
  pytest(): Setup {
    const [python, pytest] = ask('python3', '-c', PYTHON_PATHS).split('\n');
    return { programs: { python3: python, python, pytest: pytest || find('pytest') } };
  },
  go: (): Setup => ({
    programs: { go: join(ask('go', 'env', 'GOROOT'), 'bin', 'go') },
    env: { GOCACHE: join(tmpdir(), 'goalseal-test-go-cache'), GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0' },
  }),
  cargo(): Setup {
    const bin = join(ask('rustc', '--print', 'sysroot'), 'bin');
    const tools = Object.fromEntries(['cargo', 'rustc', 'rustdoc'].map((name) => [name, join(bin, name)]));
    return { programs: { ...tools, ...linker() }, env: { CARGO_NET_OFFLINE: 'true' } };
  },
};

const PYTHON_PATHS = `import os, shutil, sys
print(sys.executable)
print(shutil.which("pytest", path=os.path.dirname(sys.executable)) or "")`;

export type Toolchain = keyof typeof TOOLCHAINS;

/** A throwaway project whose PATH holds the basics, the named toolchains and `also`. Throws if one is missing. */
export function projectWith(toolchains: Toolchain[], files: Files = {}, also: string[] = []) {
  const setups: Setup[] = toolchains.map((name) => TOOLCHAINS[name]());
  const project = new Scratch(files, also);
  for (const { programs, env } of setups) {
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(project.env.PATH as string, name));
    Object.assign(project.env, env);
  }
  return project;
}
