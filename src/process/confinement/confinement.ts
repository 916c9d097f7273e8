import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { without } from '../../guard/model-keys.ts';
import { listWithheldVariables } from '../../guard/withheld-variables.ts';
import { isInside, realPathOf } from '../../workspace/paths.ts';
import type { Access } from '../access.ts';
import { NetworkPolicy, parseDestinations } from '../network/policy.ts';
import type { Sandbox } from '../sandbox.ts';
import { readConfigFiles } from './config-files.ts';
import { removeUrlCredentials } from './config-formats.ts';
import { listCredentialPaths, parsePathVariable } from './credential-paths.ts';
import { getRegistries, isRouteVariable } from './registries.ts';
import { getHomeDirectory } from './user-paths.ts';

/** What a command may have besides the default. */
export interface Allowances {
  /** As `parseDestinations` reads them. `*` opens the network. */
  hosts: readonly string[];
  variables: readonly string[];
  /** Absolute. */
  paths: readonly string[];
}

/** A file that a command sees with other content. */
export interface ReplacedFile extends Access {
  content: string;
  /** Where nothing can be mounted, this variable points the tool to a copy. */
  variable?: string;
}

/** Everything that is kept from a command which runs the agent's code. */
export interface Confinement {
  sandbox: Sandbox | null;
  /** Variables that the command does not get. */
  withheld: readonly string[];
  /** Rules that hide credentials. A rule of the caller's for the same path overrides them. */
  rules: readonly Access[];
  replacedFiles: readonly ReplacedFile[];
  /** The hidden paths, and the files from which credentials were removed. */
  hiddenPaths: readonly string[];
  network: NetworkPolicy | 'open' | 'none';
}

export interface ConfinementRequest {
  sandbox: Sandbox | null;
  root: string;
  env: NodeJS.ProcessEnv;
  allowances: Allowances;
  /** No connection at all, not even to loopback or a registry. */
  isOffline?: boolean;
}

/** Where local databases have their Unix sockets. The rest of /run is hidden. */
const DATABASE_DIRECTORIES = 'postgresql mysqld mysql mariadb redis valkey mongodb memcached'.split(' ');

export function createConfinement({ sandbox, root, env, allowances, isOffline }: ConfinementRequest): Confinement {
  const withheld = listWithheldVariables(env, allowances.variables);
  if (!sandbox) return { sandbox, withheld, rules: [], replacedFiles: [], hiddenPaths: [], network: 'open' };

  const [project, home] = [realPathOf(root), realPathOf(getHomeDirectory(env))];
  const allowedPaths = [
    ...allowances.paths,
    ...allowances.variables.flatMap((name) => parsePathVariable(env[name] ?? '')),
  ];
  // The agent reads and writes the project's own files, so they are neither hidden nor trusted.
  const isInProject = (path: string): boolean => isInside(project, realPathOf(path)) && !isInside(project, home);
  const [credentialPaths, configFiles] = [listCredentialPaths(env), readConfigFiles(env)];
  // An allowed path is not resolved, since a command may have made it a link to something else.
  const allowedTargets = [...credentialPaths, ...configFiles.map(({ path }) => path)]
    .filter((path) => allowedPaths.some((allowed) => isInside(allowed, path)))
    .map(realPathOf);
  const isExempt = (path: string): boolean =>
    isInProject(path) || [...allowedPaths, ...allowedTargets].some((allowed) => isInside(allowed, realPathOf(path)));

  const isOpen = allowances.hosts.includes('*') || (!sandbox.canIsolateNetwork && !isOffline);
  const privateFiles = configFiles.filter(({ path }) => !isExempt(path));
  const hidden = credentialPaths
    .filter((path) => !isInside(realPathOf(path), home) && !isExempt(path))
    .flatMap((path) => (isInside(realPathOf(path), project) ? listEntriesBeside(project, realPathOf(path)) : path));
  const hiddenDirectories = ['/run', ...hidden.map(realPathOf)];
  const programDirectories = [dirname(process.execPath), ...(env.PATH ?? '').split(delimiter).filter(isAbsolute)];
  const exposed = [
    ...allowedPaths,
    ...programDirectories.filter((path) => !hiddenDirectories.includes(realPathOf(path))),
    ...(isOffline ? [] : DATABASE_DIRECTORIES.map((name) => `/run/${name}`)),
    ...(isOpen ? ['/etc/resolv.conf'] : []),
  ].filter((path) => {
    const realPath = realPathOf(path);
    return hiddenDirectories.some((directory) => isInside(directory, realPath)) && !isInside(project, realPath);
  });

  const userFiles = configFiles.filter(({ path }) => !isInside(project, realPathOf(path)));
  const destinations = allowances.hosts.flatMap(parseDestinations);
  const registries = getRegistries(env, userFiles, project);
  return {
    sandbox,
    withheld,
    rules: [
      ...hidden.filter((path) => !isInside('/run', realPathOf(path))).map((path): Access => ({ path, mode: 'hide' })),
      ...exposed.map((path): Access => ({ path, mode: 'read' })),
      // fnm puts a link in /run/user on PATH.
      ...programDirectories
        .filter((path) => path.startsWith('/run/user/') && existsSync(path))
        .map((path): Access => ({ path, from: path, mode: 'read' })),
    ],
    replacedFiles: privateFiles.flatMap(({ path, text, format, variable }): ReplacedFile[] => {
      const content = format.redact(text, isOpen);
      return content === text ? [] : [{ path, mode: 'hide', content, variable }];
    }),
    hiddenPaths: [
      ...hidden,
      ...privateFiles.flatMap(({ path, text, format }) => (format.hasCredentials(text) ? path : [])),
    ],
    network: isOpen ? 'open' : isOffline ? 'none' : new NetworkPolicy(destinations, env, registries),
  };
}

/** A project in a hidden directory, such as a host's worktree, keeps the entry that leads to it. */
function listEntriesBeside(project: string, directory: string): string[] {
  if (directory === project) return [];
  return readdirSync(directory)
    .map((name) => join(directory, name))
    .filter((path) => !isInside(path, project));
}

/** `env` without the withheld variables. Without its URL, a package manager would fall back on a public registry. */
export function getConfinedEnvironment(env: NodeJS.ProcessEnv, withheld: readonly string[]): NodeJS.ProcessEnv {
  const routes = withheld.filter(isRouteVariable).flatMap((name) => {
    const value = removeUrlCredentials(env[name] ?? '');
    return listWithheldVariables({ [name]: value }, []).length === 0 ? [[name, value]] : [];
  });
  return { ...without(env, withheld), ...Object.fromEntries(routes) };
}
