import * as z from 'zod';
import { isWebAddress, visible } from '../text.ts';
import {
  type Conflict,
  command,
  conflictOfKinds,
  duration,
  entries,
  id,
  text,
  URL_FIX,
  webAddress,
  whole,
} from './fields.ts';

export const SOURCE_KINDS = ['run', 'files', 'git', 'url', 'search', 'feed', 'mailbox', 'ask'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

const HOST_FIX = 'must be a host name, with a port if you like, such as wiki.internal or localhost:8080';
const host = text(300).refine((value) => !/[\s/*@?#]/.test(value) && URL.canParse(`http://${value}`), HOST_FIX);

const sourceShape = z.strictObject({
  id,
  run: command.optional().describe('A shell command, run in the project root. News when its output changes.'),
  files: text(1000).optional().describe('A file, folder or glob. News when a file appears, changes or goes.'),
  git: text(1000)
    .regex(/^[^-]/, 'must be a branch, tag or range, such as main or v1.0..HEAD')
    .optional()
    .describe('A branch, tag or range of this repository. Each commit is news once.'),
  url: webAddress.optional().describe('A page. News when its readable text changes.'),
  search: text(400).optional().describe('A web search, through SearXNG or Brave. Each hit is news once.'),
  feed: text(4000)
    .refine((value) => !value.includes('://') || isWebAddress(value), `${URL_FIX}, or a path`)
    .optional()
    .describe('The address or path of an RSS, Atom or JSON feed. Each entry is news once.'),
  mailbox: text(1000).optional().describe('A Maildir, an mbox, or .eml files. Each message is news once.'),
  ask: text(2000).optional().describe('A question for a person. News when the answer changes.'),
  timeout: duration.optional().describe('How long the reading may take. Default: 30s.'),
  limit: whole
    .max(100_000, 'must be at most 100000')
    .optional()
    .describe('The most files, commits, hits, entries or messages to read, newest first. Default: 500.'),
  allow: z.array(host).max(100).optional().describe('Private hosts that a redirect may lead to.'),
  screen: z.boolean().optional().describe('False keeps passages that read as instructions to a model. Default: true.'),
});

export type Source = z.output<typeof sourceShape>;

function conflictIn(source: Source): Conflict | null {
  return conflictOfKinds(source, {
    noun: 'a source',
    kinds: SOURCE_KINDS,
    lacking: `needs something to read: add one of ${SOURCE_KINDS.join(', ')}`,
    onlyWith: { limit: ['files', 'git', 'search', 'feed', 'mailbox'], allow: ['url', 'feed'] },
  });
}

export const sourcesSchema = entries(sourceShape, { noun: 'source', most: 200 }, conflictIn).describe(
  'What to observe. Only what is new is passed on.',
);

export function kindOf(source: Source): { kind: SourceKind; target: string } {
  for (const kind of SOURCE_KINDS) {
    const target = source[kind];
    if (target !== undefined) return { kind, target };
  }
  throw new Error(`The source ${source.id} names nothing to read.`);
}

const VERBS: Record<SourceKind, string> = {
  run: 'runs',
  files: 'reads the files',
  git: 'reads the commits of',
  url: 'fetches',
  search: 'searches the web for',
  feed: 'reads the feed',
  mailbox: 'reads the mail in',
  ask: 'asks you:',
};

/** What a person agrees to by signing, without the source's id. Nothing is cut short. */
export function describeSource(source: Source): string {
  const { kind, target } = kindOf(source);
  const notes = [
    source.allow?.length && `may be redirected to ${source.allow.join(', ')}`,
    source.screen === false && 'not screened for instructions',
  ].filter(Boolean);
  return visible(`${VERBS[kind]} ${target}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`);
}
