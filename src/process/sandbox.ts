import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import which from 'which';
import { isInside } from '../workspace/paths.ts';
import { type Access, resolveAccess } from './access.ts';

type Argv = [string, ...string[]];

export interface NetworkLimits {
  /** No connection leaves the machine. With bubblewrap the command has a loopback interface of its own. */
  offline: boolean;
  /** Ports of the host's loopback interface to refuse, in a sandbox that shares that interface. */
  deniedPorts?: readonly number[];
  /** Capabilities that apply in the sandbox's own network namespace. */
  capabilities?: readonly string[];
}

/** Limits what a command can do to files. The network stays as it is, unless it is to be `offline`. */
export interface Sandbox {
  name: 'bubblewrap' | 'bubblewrap without network isolation' | 'sandbox-exec';
  /** False where no network namespace can be set up, as in some containers. Then `offline` must not be requested. */
  canIsolateNetwork: boolean;
  canMount: boolean;
  /** False for a setuid bubblewrap, which refuses --cap-add. */
  canAddCapabilities: boolean;
  wrap(command: string, cwd: string, access: readonly Access[], limits?: NetworkLimits): Argv;
}

/** `own` are the sandbox's own rules, for places that no command can write to. */
function inForce(own: readonly Access[], access: readonly Access[]): Access[] {
  return [...own, ...resolveAccess(access)].filter((rule) => rule.mayBeMissing || existsSync(rule.from ?? rule.path));
}

/** Docker, D-Bus, key agents and DNS resolvers listen in /run, and act outside the sandbox. NixOS keeps programs there. */
const WITHOUT_SERVICES: Access[] = [
  { path: '/run', mode: 'hide' },
  ...['current-system', 'opengl-driver', 'wrappers', 'media'].map(
    (name): Access => ({ path: `/run/${name}`, from: `/run/${name}`, mode: 'read' }),
  ),
];

function getMountArguments({ path, mode, from = path, descriptor }: Access): string[] {
  if (descriptor !== undefined) return ['--ro-bind-data', String(descriptor), path];
  if (mode !== 'hide') return [mode === 'write' ? '--bind' : '--ro-bind', from, path];
  // A hidden file reads as empty: many tools accept that of an optional file, and fail on an unreadable one.
  return statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? ['--tmpfs', path]
    : ['--dev-bind', '/dev/null', path];
}

const SETUID_BIT = 0o4000;

// A user namespace of its own also keeps the command from reaching our files and environment through /proc.
function bubblewrap(program: string): Sandbox {
  const base = '--unshare-user --cap-drop ALL --ro-bind / / --dev-bind /dev /dev --bind /proc /proc'.split(' ');
  return {
    name: 'bubblewrap',
    canIsolateNetwork: true,
    canMount: true,
    canAddCapabilities: (statSync(program).mode & SETUID_BIT) === 0,
    wrap: (command: string, cwd: string, access: readonly Access[], limits?: NetworkLimits): Argv => [
      program,
      ...base,
      ...(limits?.offline
        ? ['--unshare-net', ...(limits.capabilities ?? []).flatMap((name) => ['--cap-add', name])]
        : []),
      ...inForce(WITHOUT_SERVICES, access).flatMap(getMountArguments),
      ...['--chdir', cwd, '--', '/bin/sh', '-c', command],
    ],
  };
}

const CONNECT_TO_PATH = 'network-outbound (remote unix-socket (subpath PATH))';
const SEATBELT_RULES = {
  write: ['allow file-read-data file-write* (subpath PATH)', `allow ${CONNECT_TO_PATH}`],
  read: ['allow file-read-data (subpath PATH)', 'deny file-write* (subpath PATH)', `allow ${CONNECT_TO_PATH}`],
  hide: ['deny file-read-data file-write* (subpath PATH)', `deny ${CONNECT_TO_PATH}`],
};

/** Of the rules that match an operation, the last one decides. */
function getSeatbeltNetworkRules({ offline, deniedPorts = [] }: NetworkLimits = { offline: false }): string[] {
  if (!offline) return [];
  return [
    'deny network-outbound',
    'allow network-outbound (remote ip "localhost:*")',
    ...deniedPorts.map((port) => `deny network-outbound (remote ip "localhost:${port}")`),
    'allow network-outbound (remote unix-socket (path-regex #"^/"))',
    // mDNSResponder listens there, and a DNS query can carry data out.
    'deny network-outbound (remote unix-socket (subpath "/private/var/run"))',
  ];
}

export const seatbelt: Sandbox = {
  name: 'sandbox-exec',
  canIsolateNetwork: true,
  canMount: false,
  canAddCapabilities: false,
  wrap(command: string, _: string, access: readonly Access[], limits?: NetworkLimits): Argv {
    const rules = inForce([{ path: '/dev', mode: 'write' }], access);
    // Paths go in as parameters, so that none can be read as part of the profile.
    const lines = rules.flatMap(({ mode }, at) =>
      SEATBELT_RULES[mode].map((line) => line.replace('PATH', `(param "P${at}")`)),
    );
    const profile = ['version 1', 'allow default', 'deny file-write*', ...getSeatbeltNetworkRules(limits), ...lines]
      .map((line) => `(${line})`)
      .join('\n');
    const parameters = rules.flatMap(({ path }, at) => ['-D', `P${at}=${path}`]);
    return ['/usr/bin/sandbox-exec', '-p', profile, ...parameters, '/bin/sh', '-c', command];
  },
};

const probed = new Map<string, Sandbox | null>();

/** `env.PATH` without the directories that the agent can fill: relative ones, and those inside `project`. */
export function getTrustedPath(env: NodeJS.ProcessEnv, project: string): string {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((directory) => isAbsolute(directory) && !isInside(project, directory))
    .join(delimiter);
}

/** The sandbox that works here, if any. Nothing inside `project` is trusted to be one. */
export function findSandbox(env: NodeJS.ProcessEnv, project: string): Sandbox | null {
  const path = getTrustedPath(env, project);
  if (!probed.has(path)) probed.set(path, probe(path, project));
  return probed.get(path) ?? null;
}

function probe(path: string, project: string): Sandbox | null {
  const bwrap = process.platform === 'linux' && path ? which.sync('bwrap', { path, nothrow: true }) : null;
  const sandbox = process.platform === 'darwin' ? seatbelt : bwrap && bubblewrap(bwrap);
  if (!sandbox) return null;
  const canRun = (offline: boolean): boolean => {
    const [program, ...args] = sandbox.wrap('true', project, [{ path: project, mode: 'read' }], { offline });
    return spawnSync(program, args, { stdio: 'ignore', timeout: 5000 }).status === 0;
  };
  if (canRun(true)) return sandbox;
  if (!bwrap || !canRun(false)) return null;
  return { ...sandbox, name: 'bubblewrap without network isolation', canIsolateNetwork: false };
}
