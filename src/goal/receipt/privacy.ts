const SECRETS = [
  /(?<=\b\w{0,40}(?:token|secret|password|passwd|key|credentials?)=)(?:"[^"]*"|'[^']*'|[^\s&"']+)/gi,
  /(?<=--[\w-]{0,40}(?:token|secret|password|key) |\bBearer )[^\s"']+/gi,
  /(?<=:\/\/)[^\s/@]+(?=@)/g,
  /\b(?:sk-|gh[pousr]_|github_pat_|glpat-|npm_|xox[abp]-|AKIA)[\w-]{16,}/g,
];

const ANY_ROOT = String.raw`/(?!dev/)[\w.-]+(?=/)`;
/** In prose, /api/users is more likely a route than a file. */
const MACHINE_ROOT = '/(?:home|Users|root|tmp|var|private|opt|mnt|srv|usr|Volumes)(?=/)';

function withoutPaths(text: string, root: string): string {
  const start = String.raw`(?:${root}|[A-Za-z]:(?=\\))`;
  const quoted = String.raw`(?<=")${start}[^"\n]*|(?<=')${start}[^'\n]*`;
  const bare = String.raw`(?<=^|[\s=:(<>\x60])${start}(?:\\ |[^\s"':;|&)\x60])*`;
  return text.replace(new RegExp(`${quoted}|${bare}`, 'g'), (path) => `…/${path.split(/[/\\]/).at(-1)}`);
}

/** Text that may leave this machine: without credentials, and with only the last part of an absolute path. */
export function publishable(text: string, kind: 'prose' | 'command' = 'prose'): string {
  const withoutSecrets = SECRETS.reduce((rest, secret) => rest.replace(secret, '[removed]'), text);
  return withoutPaths(withoutSecrets, kind === 'command' ? ANY_ROOT : MACHINE_ROOT);
}

/** A contract, or a part of one, for strangers to read. A list of texts becomes one text of several lines. */
export function publishableTerms(terms: object): Record<string, unknown> {
  const json = JSON.stringify(terms, (key, value: unknown) => {
    if (key === 'holdout') return true;
    const isList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
    if (!isList && typeof value !== 'string') return value;
    const isProse = ['objective', 'constraints', 'ask'].includes(key);
    return publishable([value].flat().join('\n'), isProse ? 'prose' : 'command');
  });
  return JSON.parse(json);
}
