import { getDomain } from 'tldts';
import type { Source, SourceEntry } from '../records/record.ts';
import { tokensOf } from '../words.ts';
import { grouped } from './grouped.ts';

/** Where anyone can publish, with no editor. */
const OPEN_SITES =
  /(?:^|\.)(?:reddit|quora|medium|substack|blogspot|wordpress|tumblr|x|twitter|facebook|linkedin|youtube|tiktok|stackoverflow|stackexchange|pastebin|news\.ycombinator)\.com$|^dev\.to$|^(?:forums?|discuss|community|answers)\./;
const OPEN_PATHS = /\/(?:forums?|issues|discussions|comments|threads?)\//;
const OFFICIAL =
  /\.(?:gov|mil|int|edu)$|\.(?:gov|gouv|ac|edu)\.[a-z]{2}$|(?:^|\.)(?:europa\.eu|rfc-editor\.org|w3\.org)$/;

const SHINGLE_WORDS = 5;
const COPIED_SHARE = 0.6;

/** `example.com.` is the same site as `example.com`. */
function siteOf(place: string): URL {
  const url = new URL(place);
  return Object.assign(url, { hostname: url.hostname.replace(/\.$/, '') });
}

/** `trusted` are the hosts that the person vouches for, each as `host` or `host:port`. Subdomains count. */
export function qualityOf(
  { kind, place }: Pick<Source, 'kind' | 'place'>,
  trusted: readonly string[],
): Source['quality'] {
  if (kind !== 'web') return kind === 'memory' ? 'informal' : 'primary';
  const { host, hostname, pathname } = siteOf(place);
  if (trusted.some((name) => [host, hostname].some((own) => `.${own}`.endsWith(`.${name.toLowerCase()}`))))
    return 'primary';
  if (OPEN_SITES.test(hostname) || OPEN_PATHS.test(pathname)) return 'informal';
  return OFFICIAL.test(hostname) ? 'primary' : 'published';
}

export function isCredible({ quality }: SourceEntry): boolean {
  return quality !== 'informal';
}

/** Who speaks: a site, the project, or a document that the person gave. */
function publisherOf({ kind, place }: Source): string {
  if (!/^https?:\/\//.test(place) || !URL.canParse(place))
    return kind === 'document' ? place : kind === 'memory' ? kind : '';
  const { host, hostname } = siteOf(place);
  return getDomain(hostname, { allowPrivateDomains: true }) ?? host;
}

function shinglesOf(text: string): Set<string> {
  const words = tokensOf(text.toLowerCase());
  const starts = Math.max(1, words.length - SHINGLE_WORDS + 1);
  return new Set(Array.from({ length: starts }, (_, at) => words.slice(at, at + SHINGLE_WORDS).join(' ')));
}

function isCopy(one: Set<string>, other: Set<string>): boolean {
  const [shorter, longer] = one.size < other.size ? [one, other] : [other, one];
  let shared = 0;
  for (const shingle of shorter) if (longer.has(shingle)) shared++;
  return shared >= shorter.size * COPIED_SHARE;
}

/** For each source's id, the id of the first source that it is not independent of, which may be its own. */
export function originsOf(sources: readonly Source[]): Map<string, string> {
  const facts = sources.map((source) => ({
    id: source.id,
    publisher: publisherOf(source),
    shingles: shinglesOf(source.text),
  }));
  const groups = grouped(facts, (a, b) => a.publisher === b.publisher || isCopy(a.shingles, b.shingles));
  return new Map(groups.flatMap((group) => group.map(({ id }) => [id, group[0]?.id ?? id])));
}
