import { type Match, matchesOf, type Rule } from './rules.ts';

/** Words, references and masks that stand where a secret would. */
const STAND_IN =
  /^[$%<{[(*~\\]|\$\{|(.)\1{5}|\.\.\.|example|sample|dummy|placeholder|redacted|changeme|^(?:your|my|some|test|fake)[-_]|^(?:pass(?:word|wd)?|secret|pwd|true|false|null|none|undefined|string|required)$/i;
/** A key in base64, as AWS issues, can start with a slash too. */
export const PATH = /^\/(?![A-Za-z\d+/]{39})/;
const IDENTIFIER =
  /^[a-z_]\w{0,24}(?:\??\.[A-Za-z_]\w{0,24})+$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})+$/;
const CALL = /^[A-Za-z_][\w.]*[([{]/;
const SECRET_NAME =
  'secret|token|(?:api|access|secret|private|account|auth|signing|encryption|master)[_ -]?key(?:_base)?';
const ASSIGNED = `\\\\?["']?[ \\t]{0,20}(?::=|=>|[:=])[ \\t]{0,20}`;
const VALUE = `(?:\\\\?["'\`])?(?<value>[^\\s"'\`,;&\\\\<>]{6,4000})`;

const isReal = (value: string): boolean => !STAND_IN.test(value) && !PATH.test(value);
export const isMixed = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);
export const isLiteral = (value: string): boolean =>
  isReal(value) && !IDENTIFIER.test(value) && !CALL.test(value) && !value.includes('://');

/** Whether `text` has a run of letters and digits that is too long and too mixed to be a word, a version or a date. */
export function hasRandomPart(text: string): boolean {
  return text.split(/[^A-Za-z\d]/).some((part) => part.length >= 12 && /\d[a-z]+\d|[a-z]\d+[a-z]/i.test(part));
}

/** A key that its issuer marks with a prefix. It may follow an escape, as in JSON or a URL. */
function issued(kind: string, pattern: RegExp, holds = (_: string): boolean => true): Rule {
  return {
    kind,
    pattern: new RegExp(`(?<![\\w-](?<!\\\\[nt]|%[\\dA-F]{2}))(?:${pattern.source})`, 'g'),
    holds: (value) => holds(value) && !/(.)\1{11}/.test(value),
  };
}

// Every repeat is bounded or starts at a boundary, so that no text takes more than linear time.
const RULES: Rule[] = [
  {
    kind: 'private key',
    // Either end may be missing from output that was cut short. In a patch, each line starts with a marker.
    pattern:
      /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,200}?[A-Za-z\d+/]{40}(?:(?:(?!-----)[\s\S]){0,20000}-{5,6}END [A-Z\d ]{0,40}-----|(?:\n[ -](?=[A-Za-z\d+/]{40})|[A-Za-z\d+/=\r\n]|\\[rn]){0,20000})/g,
  },
  {
    kind: 'private key',
    pattern:
      /-----END [A-Z\d ]{0,30}PRIVATE KEY-----(?<=^(?<value>(?:[ -]?[A-Za-z\d+/=]{4,80}\r?\n){1,200}[ +-]?-----END [A-Z\d ]{11,41}-----))/dgm,
  },
  issued('private key', /AGE-SECRET-KEY-1[A-Z\d]{58}/),
  issued('AWS key', /(?:AKIA|ASIA)[A-Z\d]{16}\b/),
  issued('GitHub token', /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/),
  issued('GitLab token', /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/),
  issued('Slack token', /(?:xox[abeprs]|xapp)-\d[\w-]{10,}|hooks\.slack\.com\/services\/[\w/]{30,}/),
  issued('Google key', /AIza[\w-]{35}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}/),
  issued('Stripe key', /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}/),
  issued('API key', /sk-[\w-]{20,}/, (value) => /^sk-(?:ant|proj)-|[A-Za-z\d]{20}/.test(value)),
  issued(
    'API key',
    /(?:npm|hf|gsk|dop_v1|shpat|lin_api|ntn)_[A-Za-z\d]{30,}|pypi-AgE[\w-]{50,}|SG\.[\w-]{22}\.[\w-]{43}/,
  ),
  issued('API key', /key-[\da-f]{32}\b|xkeysib-[\w-]{64,}|(?:bot)?\d{8,12}:AA[\w-]{33}/),
  // Whoever has a webhook's URL can post to it.
  {
    kind: 'webhook URL',
    pattern:
      /(?:(?:\/\/|\.)(?:web)?hooks?\.[a-z\d.-]{2,80}|\/\/[\w.:-]{1,200}(?:\/[\w.-]{1,40}){0,3}?\/(?:web)?hooks?)\/(?<value>[\w/@%=~-]{16,500})(?![\w/@%=~-]|\.\w)/dgi,
    holds: hasRandomPart,
  },
  { kind: 'token', pattern: /https?:\/\/(?<value>[A-Za-z\d]{24,200})@/dg, holds: hasRandomPart },
  // The signature of a shared-access or presigned URL.
  {
    kind: 'token',
    pattern: /[?&](?:sig|X-(?:Amz|Goog)-Signature)=(?<value>[\w%+/=-]{16,2000})/dg,
    holds: hasRandomPart,
  },
  issued('JSON web token', /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/),
  { kind: 'password', pattern: /:\/\/[^\s:/@]{0,200}:(?<value>[^\s/"'<>]{3,500})@/dg, holds: isReal },
  {
    kind: 'token',
    pattern: /(?:\bbearer|authorization["']?: ?["']?(?:basic|token)) (?<value>[\w.~+/=-]{12,})/dgi,
    holds: (value) => isReal(value) && /\d|=$|[a-z][A-Z].*[a-z][A-Z]/.test(value),
  },
  {
    kind: 'password',
    pattern: new RegExp(`(?:pass(?:word|wd|phrase)|_pass|_pwd)(?:${ASSIGNED}| is |(?<=--password) )${VALUE}`, 'dgi'),
    holds: (value) => isLiteral(value) && (/\d/.test(value) || /[!@#$%^*]/.test(value)) && !/^\d+-[a-z]+/.test(value),
  },
  // In quotes, or in a line of an environment file, even plain words are a password.
  {
    kind: 'password',
    pattern: /pass(?:word|wd|phrase)["']? ?[:=] ?(["'])(?<value>[^\s"']{8,200})\1/dgi,
    holds: (value) => isReal(value) && (/\d/.test(value) || !IDENTIFIER.test(value)),
  },
  { kind: 'password', pattern: /PASS(?:WORD|WD|PHRASE)=(?<value>[^\s"'`]{6,200})/dg, holds: isLiteral },
  {
    kind: 'token',
    pattern: new RegExp(`(?:${SECRET_NAME})(?:${ASSIGNED}| is |(?<=--[a-z-]{5,20}) )${VALUE}`, 'dgi'),
    holds: (value) => value.length >= 12 && isLiteral(value) && isMixed(value),
  },
];

/** The keys, tokens and passwords in `text` that their shape or the name beside them identifies. Matches may overlap. */
export function findSecretShapes(text: string): Match[] {
  return matchesOf(text, RULES);
}
