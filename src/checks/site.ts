import { mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Contract } from '../goal/contract/contract.ts';
import type { Finding } from '../goal/state/evidence.ts';
import type { Access } from '../process/access.ts';
import { type Allowances, type Confinement, createConfinement } from '../process/confinement/confinement.ts';
import { findSandbox, type Sandbox } from '../process/sandbox.ts';
import type { Snapshots } from '../workspace/snapshots.ts';
import type { CheckPlace } from './run-check.ts';

/** Package managers and compilers write here in the course of an ordinary test run. */
const CACHES_IN_HOME = [
  '.cache',
  '.npm',
  '.yarn/berry',
  '.local/share/pnpm/store',
  '.bun/install/cache',
  '.cargo/registry',
  '.cargo/git',
  '.cargo/.package-cache',
  '.cargo/.package-cache-mutate',
  '.cargo/.global-cache',
  'go/pkg',
  '.gradle',
  '.m2/repository',
  '.nuget/packages',
  'Library/Caches',
];
const CACHE_VARIABLES = ['TMPDIR', 'XDG_CACHE_HOME', 'GOCACHE', 'GOMODCACHE', 'CARGO_TARGET_DIR', 'npm_config_cache'];

/** Through these a check could run something later, outside the sandbox. */
const READ_ONLY_IN_PROJECT = ['.git/hooks', '.git/config', 'goals'];

export type CheckNews =
  { type: 'check_started'; criterion: string; sealed: boolean } | { type: 'check_finished'; finding: Finding };

/** Where a contract's checks run. It knows nothing of the ledger, so `verify` can use it in a bare clone. */
export interface Site {
  contract: Contract;
  root: string;
  /** goalseal's state, which checks must not see. */
  home: string;
  /** The folder for this goal's kept copies. */
  copies: string;
  snapshots: Snapshots;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  watch(news: CheckNews): void;
  /** Wraps the sealed runs of a round where the sandbox keeps them from the project's own files. */
  wrapIsolatedRun?<Result>(work: () => Promise<Result>): Promise<Result>;
}

export function sandboxAt({ contract, env, root }: Site): Sandbox | null {
  return contract.sandbox === false ? null : findSandbox(env, root);
}

/** What the goal file grants. The baseline comes before any agent is chosen, so no agent's key is among it. */
export function getAllowances(site: Pick<Site, 'contract' | 'root' | 'env'>): Allowances {
  const { contract } = site;
  return {
    hosts: contract['allow-net'] ?? [],
    variables: [...(contract['model-keys'] ?? []), ...(contract['allow-env'] ?? [])],
    paths: (contract['allow-read'] ?? []).map((path) => outsidePath(site, path)),
  };
}

export function getConfinement(site: Site): Confinement {
  const { root, env } = site;
  return createConfinement({ sandbox: sandboxAt(site), root, env, allowances: getAllowances(site) });
}

export function outsidePath({ root, env }: Pick<Site, 'root' | 'env'>, written: string): string {
  return resolve(root, written.replace(/^~(?=$|[/\\])/, env.HOME ?? homedir()));
}

/** What every sandboxed check may and may not touch outside the project. */
export function accessAround(site: Site): Access[] {
  const { contract, env, home } = site;
  const inHome = (name: string): string => outsidePath(site, `~/${name}`);
  // A tool cannot make its cache where the folder above is read-only.
  tryToMake(inHome('.cache'), inHome('.npm'));
  const writable = [
    ...[tmpdir(), '/tmp', '/var/tmp'],
    ...CACHES_IN_HOME.map(inHome),
    ...CACHE_VARIABLES.flatMap((name) => env[name] || []),
    ...(contract.writable ?? []),
  ];
  const hidden = [home, ...contract.criteria.flatMap(({ holdout }) => holdout ?? [])];
  return [
    ...writable.map((path): Access => ({ path: outsidePath(site, path), mode: 'write' })),
    ...hidden.map((path): Access => ({ path: outsidePath(site, path), mode: 'hide' })),
  ];
}

function tryToMake(...folders: string[]): void {
  try {
    for (const folder of folders) mkdirSync(folder, { recursive: true });
  } catch {
    // A home that cannot be written is no worse inside the sandbox than outside.
  }
}

/** The project's own files, as the agent left them. */
export function inPlace(site: Site): CheckPlace {
  const { root, env, signal } = site;
  const sandbox = sandboxAt(site);
  const own = READ_ONLY_IN_PROJECT.map((name): Access => ({ path: join(root, name), mode: 'read' }));
  // With a rule of its own, .git cannot be renamed and made anew.
  const project = [root, join(root, '.git')].map((path): Access => ({ path, mode: 'write' }));
  const access: Access[] = sandbox ? [...accessAround(site), ...project, ...own] : [];
  return { cwd: root, folder: root, env, signal, confinement: getConfinement(site), access };
}
