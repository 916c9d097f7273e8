import type { Match } from './rules.ts';
import { findSecretShapes, hasRandomPart, isLiteral, isMixed, PATH } from './secret-shapes.ts';

// These patterns test a name in upper snake case.
const compileWords = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})\\d*(?:_|$)`);
const CREDENTIAL_WORD = compileWords(
  '[A-Z]*(?:SECRET|PASSWORD|PASSWD|PASSPHRASE|TOKEN)|(?:API|ACCESS|PRIVATE|SECRET|MASTER|SIGNING|ENCRYPTION)_?KEYS?|' +
    '(?:DB|SSH|SMTP|STORE|KEY)PASS|[A-Z\\d]+_(?:PASS|PWD|PW|PAT)(?=\\d*$)',
);
/** Words that also have an ordinary meaning, so the value decides. */
const AMBIGUOUS_WORD = compileWords(
  'KEYS?|PASS|PAT|SECRETS|TOKENS|PASSWORDS|CREDENTIALS?|CREDS|AUTH|AUTHORIZATION|BEARER|JWT|COOKIE|SALT|PEPPER|MNEMONIC|' +
    'HEADERS|KUBE_?CONFIG|(?:BW|OP)_SESSION',
);
const ENDPOINT_WORD = compileWords('DSN|WEBHOOKS?|HOOK_URL');
const PUBLIC_WORD = compileWords('PUBLIC|PUB|PUBLISHABLE');
const PRIVATE_WORD = compileWords('SECRET|PRIVATE|PASSWORD');
/** A key that identifies a record, a setting or a keyboard key. GPG_KEY is a fingerprint in Docker's images. */
const LOOKUP_KEY = compileWords(
  '(?:CACHE|CONFIG|SORT|PARTITION|PRIMARY|FOREIGN|HASH|RANGE|ROUTING|IDEMPOTENCY|OBJECT|PROJECT|ISSUE|SITE|HOST|' +
    'PLAN|BUILD|STEP|PREFIX|HOT|META|SHORTCUT|GPG|PGP)_KEYS?',
);
/** A last word that makes the variable a setting about a secret, as in TOKEN_TTL. */
const SETTING_SUFFIX = new RegExp(
  `_(?:${(
    'FILE FILENAME PATH DIR DIRECTORY NAME ID ARN TYPE MODE METHOD FORMAT PROVIDER BACKEND STORE HELPER COMMAND CMD ' +
      'HEADER FIELD PARAM PREFIX SUFFIX LENGTH SIZE COUNT LIMIT BUDGET ROUNDS TTL TIMEOUT EXPIRY EXPIRES EXPIRES_IN ' +
      'EXPIRATION LIFETIME SECONDS MINUTES HOURS DAYS MS ENABLED DISABLED REQUIRED VERSION ALGORITHM ALG ISSUER ' +
      'AUDIENCE SCOPE SCOPES REGION HOST PORT DOMAIN SOCK SOCKET USER USERNAME EMAIL ALIAS POLICY BINDINGS FINGERPRINT'
  ).replaceAll(' ', '|')})$`,
);
/** Bundler names a gem server's login after its host, as in BUNDLE_GEMS__EXAMPLE__COM. */
const BUNDLER_LOGIN = /^BUNDLE_(?!(?:BUILD|GEM|LOCAL|MIRROR)__)\w+__\w+$/;
const URL_SUFFIX = /_(?:URL|URI|ENDPOINT)$/;

const SWITCH_VALUE = /^(?:true|false|yes|no|on|off|none|null|\d{1,3})$/i;
const RELATIVE_OR_WINDOWS_PATH = /^(?:~|\.{1,2}|[A-Za-z]:)[\\/]|^[\w./-]+\.(?:pem|key|json|p12|pfx|jks|crt|txt|ya?ml)$/;
const IDENTIFIER_VALUE = /^[a-z]+(?:[_.:/][a-z]+){1,2}$/;
const ASSIGNMENT = /\b(?<name>[A-Z][A-Z\d_]{2,60})["']? ?[=:] ?["']?(?<value>[^\s"'`,;&\\<>]{16,4000})/g;
const LOOPBACK_URL = /^\w+:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/i;

function isPath(value: string): boolean {
  return (PATH.test(value) || RELATIVE_OR_WINDOWS_PATH.test(value)) && !value.includes('://');
}

function isSecretByName(name: string, value: string): boolean {
  if (BUNDLER_LOGIN.test(name)) return true;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toUpperCase();
  if (SETTING_SUFFIX.test(words) || SWITCH_VALUE.test(value)) return false;
  if (PUBLIC_WORD.test(words) && !PRIVATE_WORD.test(words)) return false;
  if (CREDENTIAL_WORD.test(words)) return !URL_SUFFIX.test(words) || hasRandomPart(value);
  if (ENDPOINT_WORD.test(words)) {
    if (LOOPBACK_URL.test(value)) return false;
    // A webhook that is no URL is its token or signing secret.
    if (words.endsWith('WEBHOOK') && /^[^\s/]{16,}$/.test(value)) return true;
    return (
      hasRandomPart(value) || (words.includes('DSN') ? /:[^/@]+@/.test(value) : /^https?:\/\/[^/]+\/./.test(value))
    );
  }
  if (!AMBIGUOUS_WORD.test(words) || LOOKUP_KEY.test(words) || URL_SUFFIX.test(words)) return false;
  if (hasRandomPart(value)) return true;
  return value.length >= 8 && !IDENTIFIER_VALUE.test(value) && /(?:KEY|PASS|PAT|AUTH|CREDENTIALS?)$/.test(words);
}

/** The whole `value` if `name` marks it as secret, and each part of it that has the shape of a secret. */
function findSecretParts(name: string, value: string): string[] {
  if (value === '' || isPath(value)) return [];
  const parts = findSecretShapes(value).map(({ start, end }) => value.slice(start, end));
  return [...new Set(isSecretByName(name, value) ? [value, ...parts] : parts)];
}

/** `secret` as it is, as JSON and a URL escape it, and line by line, as a patch or a log prefix splits it. */
function getPrintedForms(secret: string): string[] {
  const escaped = [JSON.stringify(secret).slice(1, -1), new URLSearchParams({ '': secret }).toString().slice(1)];
  return [secret, ...escaped, ...secret.split(/\r?\n|\\n/).filter(hasRandomPart)];
}

interface Classification {
  value: string;
  isSecret: boolean;
  secretValues: string[];
}

/** The last result for each name, since every redaction asks about every variable. */
const classificationByName = new Map<string, Classification>();

function classifyVariable(name: string, untrimmedValue: string | undefined): Classification {
  const value = untrimmedValue?.trim() ?? '';
  const cached = classificationByName.get(name);
  if (cached?.value === value) return cached;
  const parts = findSecretParts(name, value);
  // A password as short as "postgres" also occurs in ordinary text.
  const distinctParts = parts.filter((part) => part.length >= (isMixed(part) ? 8 : 12));
  const secretValues = [...new Set(distinctParts.flatMap(getPrintedForms))];
  const classification = { value, isSecret: parts.length > 0, secretValues };
  classificationByName.set(name, classification);
  return classification;
}

/**
 * Whether an environment variable looks secret, by its name or by its value. The credentials of a local test database
 * count too: PGPASSWORD=postgres, or a URL with a password and the host localhost.
 */
export function isSecretVariable(name: string, value: string | undefined): boolean {
  return classifyVariable(name, value).isSecret;
}

/** The strings to redact for a variable. Each has at least 8 characters. */
export function getSecretValues(name: string, value: string | undefined): string[] {
  return classifyVariable(name, value).secretValues;
}

/** The random-looking values that `text` assigns to secret variables, as in a printed environment file. */
export function findSecretAssignments(text: string): Match[] {
  const matches: Match[] = [];
  for (let found = ASSIGNMENT.exec(text); found; found = ASSIGNMENT.exec(text)) {
    const { name = '', value = '' } = found.groups ?? {};
    const end = found.index + found[0].length;
    if (hasRandomPart(value) && isLiteral(value) && !isPath(value) && isSecretByName(name, value))
      matches.push({ kind: 'token', start: end - value.length, end });
  }
  return matches;
}
