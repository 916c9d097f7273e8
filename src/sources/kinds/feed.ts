import { buffer } from 'node:stream/consumers';
import { isWebAddress } from '../../goal/text.ts';
import { decode } from '../decode.ts';
import { type Entry, entryReaders } from '../feeds/entry.ts';
import { splitFeed } from '../feeds/split.ts';
import { timeOf } from '../findings.ts';
import type { Visit } from '../observer.ts';
import { Place } from '../place.ts';
import { canonical } from '../web/address.ts';
import { fetchWeb, MAX_BODY_BYTES } from '../web/fetch.ts';

export async function read(visit: Visit): Promise<void> {
  const { target, findings, signal } = visit;
  const { text, base, isCut } = await load(visit);
  const split = splitFeed(text);
  if (isCut) findings.gap('the feed is over 8 MiB long, so only its start was read');
  else if (!split.isWhole) findings.gap('the feed is malformed: it breaks off before its end');

  // All are parsed before the limit applies, because some feeds put their newest entry last.
  const entries: (Entry & { where: string })[] = [];
  const numbered = entryReaders(split).map((parse, index) => ({ parse, where: `entry ${index + 1}` }));
  await findings.each(numbered, { limit: numbered.length, signal }, ({ parse }) => {
    const entry = parse();
    const link = entry.link && URL.canParse(entry.link, base) ? new URL(entry.link, base).href : '';
    entries.push({ ...entry, link: isWebAddress(link) ? link : undefined, where: isWebAddress(link) ? link : target });
  });
  entries.sort((a, b) => (timeOf(b.time) ?? 0) - (timeOf(a.time) ?? 0));

  const uses = new Map<string | undefined, number>();
  for (const { link } of entries) uses.set(link, (uses.get(link) ?? 0) + 1);
  await findings.each(entries, visit, ({ id, link, ...entry }) => {
    const ownLink = link && uses.get(link) === 1 && canonical(link);
    const content = `${entry.title}\n${entry.text}\n${timeOf(entry.time)}`;
    // An id such as "17" means something only within its own feed.
    const globalId = id && /^(?:https?|tag|urn):/i.test(id) && canonical(id);
    const key = id ? `${target} ${id}` : link ? `${canonical(link)} ${entry.title}` : content;
    findings.item({
      ...entry,
      key,
      aliases: [globalId, ownLink, content].filter((name): name is string => Boolean(name)),
    });
  });
}

async function load(visit: Visit): Promise<{ text: string; base?: string; isCut: boolean }> {
  const { source, target, timeoutMs, signal } = visit;
  if (isWebAddress(target)) {
    const response = await fetchWeb(target, { isSigned: true, allow: source.allow, timeoutMs, signal });
    return { text: decode(response.body, response.charset), base: response.url, isCut: response.isCut };
  }
  const place = await Place.require(visit, target);
  const file = await place.onlyFile();
  const bytes = await buffer(await place.stream({ ...file, size: Math.min(file.size, MAX_BODY_BYTES) }));
  return { text: decode(bytes), isCut: file.size > MAX_BODY_BYTES };
}
