import { execFile } from 'node:child_process';
import { globSync } from 'tinyglobby';
import which from 'which';
import { getTrustedPath } from '../sandbox.ts';
import { findUrls } from './config-formats.ts';

const QUERY_TIMEOUT_MS = 30_000;
const OFFLINE_ENV = { COREPACK_ENABLE_NETWORK: '0', GOTOOLCHAIN: 'local', npm_config_update_notifier: 'false' };
const PRINT_PIP_HOSTS = `import glob, os, sys
sys.path += glob.glob(os.path.dirname(os.__file__) + '/ensurepip/_bundled/pip*.whl') + glob.glob('/usr/share/python-wheels/pip*.whl')
from pip._internal.models.index import PyPI
print(PyPI.simple_url, 'https://' + PyPI.file_storage_domain)`;

export interface PackageManager {
  /** Matches the variables and configuration files that belong to it. */
  configPattern: RegExp;
  /** Prints the default registry, without using the network. */
  command: [string, ...string[]];
  /** Default: the host of every URL in the output. */
  parseHosts?(output: string): string[];
  /** A slow command is run only for a project that has one of these files. */
  manifests?: string;
}

/** Fastest first. */
export const PACKAGE_MANAGERS: readonly PackageManager[] = [
  {
    configPattern: /go\/env/,
    command: ['go', 'env', 'GOPROXY', 'GOSUMDB'],
    parseHosts: (output) => [...getUrlHosts(output), ...(output.match(/^[\w-]+(?:\.[\w-]+)+/m) ?? [])],
  },
  { configPattern: /npm|bunfig/i, command: ['npm', 'config', 'get', 'registry'] },
  { configPattern: /pip|uv/i, command: ['python3', '-I', '-c', PRINT_PIP_HOSTS] },
  {
    configPattern: /cargo/i,
    command: ['cargo', 'help', 'search'],
    // The site itself takes uploads, so only its two download hosts are allowed.
    parseHosts: (output) =>
      getUrlHosts(output.match(/crates\s+on\s+\S+\w/)?.[0] ?? '').flatMap((site) => [
        `index.${site}`,
        `static.${site}`,
      ]),
  },
  { configPattern: /yarn|npm/i, command: ['yarn', 'config', 'get', 'registry'] },
  { configPattern: /yarn|npm/i, command: ['yarn', 'config', 'get', 'npmRegistryServer'] },
  {
    configPattern: /settings\.xml/,
    // Offline, Maven names the repository in which it would look for a missing plugin.
    command: ['mvn', '--offline', '--batch-mode', '--quiet', 'invalid:invalid:0:invalid'],
    parseHosts: (output) => getUrlHosts(output.match(/Cannot access \S+ \(([^)]+)\)/)?.[1] ?? ''),
    manifests: '{,*/}{pom.xml,build.gradle,build.gradle.kts}',
  },
  {
    configPattern: /gemrc|bundle/,
    command: ['gem', 'sources'],
    parseHosts: (output) => getUrlHosts(output).flatMap((site) => [site, `index.${site}`]),
    manifests: '{,*/}Gemfile',
  },
];

const hostsByQuery = new Map<string, Promise<string[]>>();

/**
 * The hosts that the installed `manager` downloads from by default, or none if it is not installed. It runs outside the
 * sandbox, so neither the program nor its working directory is in `project`.
 */
export async function queryDefaultHosts(
  manager: PackageManager,
  env: NodeJS.ProcessEnv,
  project: string,
): Promise<string[]> {
  const { command, parseHosts = getUrlHosts, manifests } = manager;
  const [name, ...args] = command;
  const path = getTrustedPath(env, project);
  const program = path && which.sync(name, { path, nothrow: true });
  if (!program || (manifests && globSync(manifests, { cwd: project }).length === 0)) return [];
  const key = JSON.stringify([program, args, env.HOME]);
  // Checks can write to the temporary directory, and a package manager reads its configuration from the working one.
  const options = { cwd: '/', env: { ...env, ...OFFLINE_ENV, PATH: path }, timeout: QUERY_TIMEOUT_MS };
  const hosts =
    hostsByQuery.get(key) ??
    new Promise<string[]>((resolve) => {
      execFile(program, args, options, (_, stdout) => resolve(parseHosts(stdout))).stdin?.end();
    });
  hostsByQuery.set(key, hosts);
  return hosts;
}

function getUrlHosts(text: string): string[] {
  return findUrls(text).map(({ hostname }) => hostname);
}
