import { readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { count } from '../../goal/text.ts';
import type { Listing } from '../../tools/index/files.ts';
import type { Desk } from '../desk.ts';
import { termsOf } from '../words.ts';
import { htmlContent, plainContent } from './document.ts';
import { MAX_SOURCE_BYTES, type Reading } from './library.ts';
import { isProse, relevance } from './passages.ts';

const MAX_TOTAL_BYTES = 96 * 1024 * 1024;
const FILES_A_TURN = 500;
const NOT_WRITTEN_BY_HAND =
  /^goals\/[^/]+\/receipt\.\w+$|(?:^|\/)(?:\.env[^/]*|[^/]*-lock\.\w+|go\.sum)$|\.(?:lock|min\.\w+|map|svg|snap|pem|key)$/;
const DECISION =
  /(?:^|\/)(?:(?:adrs?|decisions?|decision-records|rfcs?)\/(?:.*\/)?(?!readme|index|template)|adr[-_]?\d)[^/]*\.(?:md|rst|txt|adoc)$/i;

/** The text of the project's files, by path. */
export type ProjectFiles = ReadonlyMap<string, string>;

export function isDecision(path: string): boolean {
  return DECISION.test(path);
}

/** Reads the listed files, decision records first. */
export async function readProject(
  { context, library, run: { signal } }: Desk,
  listing: Listing,
): Promise<ProjectFiles> {
  const listed = [...listing].filter(([path]) => !NOT_WRITTEN_BY_HAND.test(path));
  const ordered = [true, false].flatMap((kind) => listed.filter(([path]) => isDecision(path) === kind));
  const texts = new Map<string, string>();
  let [room, unread] = [MAX_TOTAL_BYTES, 0];
  for (const [at, [path, { size }]] of ordered.entries()) {
    // The heartbeat and a stop need their turn.
    if (at % FILES_A_TURN === 0) await nextTurn();
    const text = size > Math.min(room, MAX_SOURCE_BYTES) || signal.aborted ? null : textOf(`${context.root}/${path}`);
    if (text === null) unread++;
    else if (!text.includes('\0')) {
      texts.set(path, text);
      room -= size;
    }
  }
  if (unread > 0)
    library.note(`${count(unread, 'file')} of the project went unread: the limits are 256 KiB each and 96 MiB in all.`);
  return texts;
}

function textOf(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null; // Deleted since it was listed, or not ours to read.
  }
}

export function readingOf(files: ProjectFiles, path: string): Reading {
  const text = (files.get(path) ?? '').replace(/^\ufeff/, '');
  const content = !isProse(path) ? { text } : /\.html?$/i.test(path) ? htmlContent(text) : plainContent(text);
  return { kind: isDecision(path) ? 'decision' : 'code', place: path, ...content };
}

/** The paths of the files that hold any of the question's words, best first. */
export function filesAbout(files: ProjectFiles, question: string): string[] {
  const words = [...new Set(termsOf(question))].slice(0, 24);
  const entries = [...files];
  const counts = entries.map(([path, text]) => {
    const lower = `${path}\n${text}`.toLowerCase();
    return words.map((word) => timesIn(lower, word));
  });
  const scores = relevance(
    counts,
    entries.map(([, text]) => text.length),
  );
  return entries
    .flatMap(([path], at) => (scores[at] ? { path, score: scores[at] } : []))
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);
}

function timesIn(text: string, word: string): number {
  let times = 0;
  for (let at = text.indexOf(word); at !== -1 && times < 20; at = text.indexOf(word, at + word.length)) times++;
  return times;
}
