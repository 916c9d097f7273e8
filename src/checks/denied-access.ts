import { isIP } from 'node:net';
import { accessKeys } from '../goal/contract/access.ts';
import { type AccessGrants, mergeGrants } from '../goal/contract/grants.ts';
import { listOf } from '../goal/text.ts';
import { modelKeysIn } from '../guard/model-keys.ts';
import type { Confinement } from '../process/confinement/confinement.ts';
import { getHomeDirectory } from '../process/confinement/user-paths.ts';
import { type Endpoint, formatEndpoint, getEndpoint, isLoopback, parseUrl } from '../process/network/policy.ts';
import { isInside, projectPath } from '../workspace/paths.ts';

/** What is known of a command that failed, or that has not run yet. */
export interface CommandEvidence {
  /** The command, and any of its source that is known to be relevant. */
  source: string;
  output: string;
  blockedHosts: readonly string[];
}

const MAX_DENIED_PER_KIND = 10;
const UNREACHABLE = /ENETUNREACH|network is unreachable|(?:couldn't|could not|failed to) connect to/i;
/** Names that never resolve, which tests use to provoke an error (RFC 2606). */
const INVALID_HOST = /\.invalid(?:[.:]|$)/;
/** As npm, Yarn, pnpm, pip, Maven and Cargo report it. A project's own test may well print a 401 too. */
const REGISTRY_LOGIN_FAILURE =
  /\bE40[13]\b|ENEEDAUTH|YN0041|ERR_PNPM_FETCH_40[13]|^User for |401 Error, Credentials|(?:transfer artifact|Could not GET).*\b40[13]\b|no token found for/m;

/** What tools print when a credential is missing, since they do not name its file. */
const PATH_SYMPTOMS: [output: RegExp, path: RegExp][] = [
  [/(?:unable to locate|could not load) credentials|NoCredentialProviders|config profile .* not be found/i, /\/\.aws$/],
  [/default credentials|gcloud auth/i, /\/gcloud$/],
  [/az login/, /\/\.azure$/],
  [/kubeconfig|connection to the server localhost:8080/i, /\/\.kube$/],
  [/docker daemon|docker\.sock|container runtime|docker environment/i, /docker\.sock$|\/\.docker$/],
  [/gh auth login/, /\/gh$/],
  [/Permission denied \(publickey|Host key verification failed/, /\/\.ssh$/],
  [/could not read Username/, /git-credentials$|netrc$/],
  [/gpg failed to sign|No secret key/i, /\/\.gnupg$/],
  [/no password supplied/, /\/\.pgpass$/],
  [/Access denied for user/, /\/\.my(?:login)?\.cnf$/],
  [/cannot open display|Missing X server/i, /X11-unix|Xauthority$/],
  [REGISTRY_LOGIN_FAILURE, /npmrc$|yarnrc|pip\.conf$|uv\.toml$|netrc$|settings\.xml$|gradle\.properties$|cargo\/cred/],
];

const VARIABLE_SYMPTOMS: [output: RegExp, name: RegExp][] = [
  [/api[ _-]?key/i, /API_?KEY/i],
  [
    /no password supplied|password authentication failed|Access denied for user|NOAUTH/,
    /PG|POSTGRES|MYSQL|REDIS|DB_|DATABASE/,
  ],
  [REGISTRY_LOGIN_FAILURE, /^(?:NPM|NODE_AUTH|YARN|PIP|UV|POETRY|CARGO|GOPROXY)/i],
  [/\b407\b/, /_proxy$/i],
  [/(?:unable to locate|could not load) credentials/i, /^AWS_/],
  [/Permission denied \(publickey/, /^SSH_AUTH_SOCK$/],
];

function escapeRegExp(text: string): string {
  return text.replace(/[^\w]/g, '\\$&');
}

function mentionsWord(text: string, word: string): boolean {
  return text.includes(word) && new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`).test(text);
}

/** `path` as the goal file should record it, so that the file also fits another user's machine. */
function abbreviateHome(path: string, env: NodeJS.ProcessEnv): string {
  const home = getHomeDirectory(env);
  return isInside(home, path) ? `~/${projectPath(home, path)}` : path;
}

function findDeniedPaths({ hiddenPaths }: Confinement, env: NodeJS.ProcessEnv, evidence: CommandEvidence): string[] {
  const { source, output } = evidence;
  const symptoms = PATH_SYMPTOMS.filter(([pattern]) => pattern.test(output));
  // A project has an .env and an .npmrc of its own, so a bare name counts only beside a reference to the home directory.
  const homeLines = `${source}\n${output}`
    .split('\n')
    .filter((line) => /~\/|home/i.test(line))
    .join('\n');
  const variableNames = Object.keys(env).filter((name) => mentionsWord(source, name));
  return hiddenPaths.flatMap((path) => {
    const name = abbreviateHome(path, env);
    const isMentioned =
      [source, output].some((text) => mentionsWord(text, path)) ||
      mentionsWord(homeLines, name.replace(/^~\//, '')) ||
      variableNames.some((variable) => env[variable] === path);
    return isMentioned || symptoms.some(([, pattern]) => pattern.test(path)) ? name : [];
  });
}

function findDeniedVariables({ withheld }: Confinement, { source, output }: CommandEvidence): string[] {
  const named = withheld.filter((name) => mentionsWord(output, name) || mentionsWord(source, name));
  if (named.length > 0) return named;
  const symptoms = VARIABLE_SYMPTOMS.filter(([pattern]) => pattern.test(output));
  return withheld.filter((name) => symptoms.some(([, pattern]) => pattern.test(name)));
}

/** The endpoints of the URLs in `text`. */
export function findUrlEndpoints(text: string): Endpoint[] {
  const urls = (text.match(/\bhttps?:\/\/[\w.:@[\]-]+/g) ?? []).flatMap((match) => parseUrl(match) ?? []);
  return urls.map(getEndpoint);
}

/** A DNS query does not tell the port, so it is taken from a URL or a message that names the host. */
function addPort(host: string, text: string): string[] {
  if (/:\d+$/.test(host)) return [host];
  const ports = [
    ...text.matchAll(new RegExp(`(?<![\\w.-])${escapeRegExp(host)}(?::|',? ?port=|,? port )(\\d{2,5})\\b`, 'g')),
  ];
  const defaultPorts = { postgres: 5432, mysql: 3306, redis: 6379, mongodb: 27017, amqp: 5672, ssh: 22 };
  const implied = Object.entries(defaultPorts).flatMap(([scheme, port]) =>
    new RegExp(
      `\\b${scheme}\\w{0,2}(?:://(?:[^\\s/]{0,200}@)?|: Could not resolve hostname )${escapeRegExp(host)}(?!:\\d)`,
    ).test(text)
      ? port
      : [],
  );
  const found = [...ports.map(([, port]) => Number(port)), ...implied];
  return found.length > 0 ? found.map((port) => formatEndpoint({ host, port })) : [host];
}

function findDeniedHosts({ network }: Confinement, env: NodeJS.ProcessEnv, evidence: CommandEvidence): string[] {
  if (typeof network !== 'object') return [];
  const { source, output, blockedHosts } = evidence;
  const text = `${output}\n${source}\n${Object.values(env).join('\n')}`;
  // A resolver also tries the name under the machine's own domain.
  const names = blockedHosts.filter(
    (host) => !INVALID_HOST.test(host) && !blockedHosts.some((other) => host.startsWith(`${other}.`)),
  );
  // The kernel refuses a connection to a bare address, so only the command's own words tell of it.
  const errorLines = output.split('\n').filter((line) => UNREACHABLE.test(line));
  const getAddresses = (where: string): string[] =>
    (where.match(/(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])/g) ?? []).filter(
      (host) => isIP(host) && !isLoopback(host),
    );
  const reported = getAddresses(errorLines.join('\n'));
  const addresses = reported.length > 0 ? reported : getAddresses(source);
  const hosts = [...new Set([...names, ...addresses])].flatMap((host) => addPort(host, text));
  // An allowed name was resolved, and its port was not allowed.
  const otherPorts = /127\.77\.0\.\d+|refused/i.test(output)
    ? network.destinations.flatMap(({ host }) => addPort(host, text).filter((found) => found !== host))
    : [];
  const denied = [...hosts, ...otherPorts].filter(
    (host) => !network.allowsHost(host) && accessKeys['allow-net'].safeParse([host]).success,
  );
  const isUnexplained = denied.length === 0 && /ENETUNREACH|network is unreachable/i.test(output);
  return isUnexplained ? ['*'] : denied;
}

/** What a command appears to have needed, of all that `confinement` kept from it. `env` is the unfiltered environment. */
export function findDeniedAccess(
  confinement: Confinement,
  env: NodeJS.ProcessEnv,
  evidence: CommandEvidence,
): AccessGrants {
  const limit = (values: string[]): string[] => [...new Set(values)].slice(0, MAX_DENIED_PER_KIND);
  return mergeGrants({
    'allow-net': limit(findDeniedHosts(confinement, env, evidence)),
    'allow-env': limit(findDeniedVariables(confinement, evidence)),
    'allow-read': limit(findDeniedPaths(confinement, env, evidence)),
  });
}

/** What to append to the summary of a failed command. Empty if it lacked nothing. */
export function describeDeniedAccess(denied: AccessGrants, env: NodeJS.ProcessEnv): string {
  const { 'allow-net': hosts = [], 'allow-env': variables = [], 'allow-read': paths = [] } = denied;
  const modelKeys = modelKeysIn(env);
  const clauses = [
    {
      key: 'allow-net',
      lead: 'the sandbox blocked',
      values: hosts.map((host) => (host === '*' ? 'the network' : host)),
    },
    { key: 'allow-read', lead: 'the sandbox hid', values: paths },
    { key: 'allow-env', lead: 'it ran without', values: variables.filter((name) => !modelKeys.includes(name)) },
    { key: 'model-keys', lead: 'it ran without', values: variables.filter((name) => modelKeys.includes(name)) },
  ];
  return clauses
    .filter(({ values }) => values.length > 0)
    .map(({ key, lead, values }) => `; ${lead} ${listOf(values, 3)}: to allow that, sign it under ${key}`)
    .join('');
}
