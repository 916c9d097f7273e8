import { type AnyFeed, type AtomFeed, type JsonFeed, parseFeed, type RssFeed } from 'feedsmith';
import { readable } from '../../guard/html.ts';
import type { Split } from './split.ts';

export interface Entry {
  id?: string;
  link?: string;
  title: string;
  text: string;
  hidden: string;
  time?: string;
}

interface Fields extends Pick<Entry, 'id' | 'link' | 'time'> {
  title?: string;
  html?: string;
  text?: string;
}

/** A way to read each entry, which throws if that one is malformed. */
export function entryReaders({ pieces, wrap }: Split): (() => Entry)[] {
  const together = fieldsIn(wrap(pieces));
  // Each on its own is slower, so that is for feeds in which some entry went missing.
  if (together.length === pieces.length) return together.map((fields) => () => entryOf(fields));
  return pieces.map((piece) => () => entryOf(fieldsIn(wrap([piece]))[0]));
}

function entryOf(fields: Fields = {}): Entry {
  const { title = '', html, text = '', ...rest } = fields;
  const body = html ? readable(html) : { text, hidden: '' };
  if (!title && !body.text && !rest.link) throw new Error('it is malformed, or has no title, text or link');
  // A title is text, so "Vec<T>" stays; but many feeds put markup or entities there all the same.
  const heading = /<\/\w+>|&#?\w+;/.test(title) ? readable(title).text : title;
  return { ...rest, title: heading, text: body.text, hidden: body.hidden };
}

function fieldsIn(document: string | object): Fields[] {
  let parsed: AnyFeed<string>;
  try {
    parsed = parseFeed(document);
  } catch {
    return [];
  }
  const { format, feed } = parsed;
  if (format === 'atom') return (feed.entries ?? []).map(fromAtom);
  return format === 'json' ? (feed.items ?? []).map(fromJson) : (feed.items ?? []).map(fromRss);
}

function fromRss({ guid, link, title, content, description, pubDate, dc }: RssFeed.Item<string>): Fields {
  const permalink = guid?.isPermaLink !== false && /^https?:/.test(guid?.value ?? '') ? guid?.value : undefined;
  return {
    id: guid?.value,
    link: link ?? permalink,
    title,
    html: content?.encoded ?? description,
    time: pubDate ?? dc?.dates?.[0],
  };
}

function fromAtom({ id, links, title, content, summary, published, updated }: AtomFeed.Entry<string>): Fields {
  const body = content?.value ? content : summary;
  const link = links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href;
  const html = /html/.test(body?.type ?? '') ? body?.value : undefined;
  return { id, link, title: title?.value, html, text: body?.value, time: published ?? updated };
}

function fromJson(item: JsonFeed.Item<string>): Fields {
  const [text, time] = [item.content_text ?? item.summary, item.date_published ?? item.date_modified];
  return { id: item.id, link: item.url, title: item.title, html: item.content_html, text, time };
}
