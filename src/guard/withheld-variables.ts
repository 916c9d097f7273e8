import { modelKeysIn } from './model-keys.ts';
import { isSecretVariable } from './secret-variables.ts';
import type { Environment } from './secrets.ts';

/** No secret itself, but it leads to the user's keys. */
const AGENT_SOCKET_VARIABLE = 'SSH_AUTH_SOCK';

/** A loopback address, or the directory of a Unix socket, with or without a port. */
const LOCAL_HOST = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|(?:\/|%2F)[^,]*)(?:[:,]\d+)?$/i;
const CONNECTION_URL = /^(?:jdbc:)?([\w+.-]+):\/\/(?:[^/?#]*@)?([^/?#;]*)/;
const HTTP_DATABASE_NAME = /DATABASE|DB_|ELASTIC|OPENSEARCH|CLICKHOUSE/i;
const PASSWORD_NAME =
  /^(.*?(?:DB|DATABASE|PG|POSTGRES(?:QL)?|MYSQL|REDIS|VALKEY|MONGO|RABBITMQ)_?)(?:ROOT_)?(?:PASSWORD|PASS|PWD)$/i;

/** Whether a variable is the login of a database on this machine: a connection string, or a password beside its host. */
function isLocalDatabaseLogin(name: string, env: Environment): boolean {
  const prefix = PASSWORD_NAME.exec(name)?.[1];
  if (prefix !== undefined) return LOCAL_HOST.test(env[`${prefix}HOST`] ?? '');
  const value = env[name] ?? '';
  const [, scheme, authority = ''] = CONNECTION_URL.exec(value) ?? [];
  if (scheme === undefined || /^(?:http|ws|socks|smtp)/i.test(scheme)) {
    if (!HTTP_DATABASE_NAME.test(name) && !/DSN|CONNECTION_?STRING/i.test(name)) return false;
  }
  const parameters = [...value.matchAll(/(?:^|[?&;\s])(?:host(?:addr)?|server|socket)=([^&;\s]*)/gi)].map(
    ([, host = '']) => host,
  );
  const goDriverHost = /@(?:tcp|unix)\(([^)]*)\)/.exec(value)?.[1] ?? '';
  const hosts = [authority, goDriverHost, ...parameters].filter(Boolean);
  // A URL without a host means the default Unix socket.
  return (hosts.length > 0 || scheme !== undefined) && hosts.every((host) => LOCAL_HOST.test(host));
}

/** The variables of `env` that a command which runs the agent's code does not get, other than those `allowed`. */
export function listWithheldVariables(env: Environment, allowed: readonly string[]): string[] {
  const secrets = Object.keys(env).filter(
    (name) =>
      !allowed.includes(name) &&
      (name === AGENT_SOCKET_VARIABLE || (isSecretVariable(name, env[name]) && !isLocalDatabaseLogin(name, env))),
  );
  return [...new Set([...secrets, ...modelKeysIn(env, allowed)])].sort();
}
