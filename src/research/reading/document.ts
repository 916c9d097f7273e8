import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { readable } from '../../guard/html.ts';
import { decode } from '../../sources/decode.ts';
import { timeOf } from '../../sources/findings.ts';
import { MAX_BODY_BYTES } from '../../sources/web/fetch.ts';
import { isInside, projectPath } from '../../workspace/paths.ts';
import type { Reading } from './library.ts';

const DATE_NAME = /^(?:article:(?:published|modified)_time|date(?:published|modified)?|dc\.date|dcterms\.\w+ed)$/i;
const DATE_LINE = /^[\s*_-]{0,6}(?:date|published|updated)[*_]{0,2}:[\s*_"']{0,6}(\d{4}-\d\d-\d\d)/im;

export interface Content extends Pick<Reading, 'text' | 'title' | 'date' | 'hidden'> {
  /** As they are written in the page. */
  links: string[];
}

/** A day that has come. A source can't win on recency by dating itself ahead. */
export function dayOf(time: string | null | undefined): string | null {
  const millis = timeOf(time);
  return millis !== null && millis > 0 && millis <= Date.now() ? new Date(millis).toISOString().slice(0, 10) : null;
}

export function plainContent(text: string): Content {
  const start = text.slice(0, 2000);
  return { text, title: /^# (.+)/m.exec(start)?.[1], date: dayOf(DATE_LINE.exec(start)?.[1]), links: [] };
}

export function htmlContent(html: string): Content {
  const [links, stated, shown]: [string[], string[], string[]] = [[], [], []];
  const page = readable(html, (element, { href, name, property, itemprop, content, datetime }) => {
    if (element === 'a' && href) links.push(href);
    if (element === 'time' && datetime) shown.push(datetime);
    if (element === 'meta' && content && DATE_NAME.test(property ?? name ?? itemprop ?? '')) stated.push(content);
  });
  const days = stated.flatMap((time) => dayOf(time) ?? []).sort();
  return { ...page, date: days.at(-1) ?? dayOf(shown[0]), links };
}

/** A file that the person named. */
export function readDocument(name: string, cwd: string, root: string): Reading {
  const path = resolve(cwd, name);
  const refuse = (problem: string): Refusal =>
    new Refusal('bad_input', `${oneLine(name, 200)} ${problem}.`, 'Give a text, Markdown or HTML file of up to 8 MiB.');
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw refuse(stats ? 'is not a file' : 'does not exist');
  if (stats.size > MAX_BODY_BYTES) throw refuse('is too large');
  const isHtml = /\.x?html?$/i.test(path);
  const place = isInside(root, path) ? projectPath(root, path) : path;
  try {
    // Only a page declares its encoding. In any other file, such words are about something else.
    const text = decode(readFileSync(path), isHtml ? undefined : 'utf-8');
    if (text.includes('\0') || text.startsWith('%PDF-')) throw new Error('it is not text');
    return { kind: 'document', place, ...(isHtml ? htmlContent(text) : plainContent(text)) };
  } catch (error) {
    throw refuse(`cannot be read: ${messageOf(error)}`);
  }
}
