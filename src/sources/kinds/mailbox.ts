import { buffer } from 'node:stream/consumers';
import PostalMime, { type Address } from 'postal-mime';
import { listOf } from '../../goal/text.ts';
import { readable } from '../../guard/html.ts';
import type { Found } from '../findings.ts';
import type { Visit } from '../observer.ts';
import { Place } from '../place.ts';

const MAX_BYTES = 64 * 1024 * 1024;
/** The line before each message of an mbox. A line of prose may start with "From" too, but has no such date. */
const SEPARATOR = /^(?:\xef\xbb\xbf)?From \S+ +\w{3},? .{0,30}\d:\d\d.*\r*\n/m;

export async function read(visit: Visit): Promise<void> {
  const place = await Place.require(visit, visit.target);
  await (place.isFolder ? readFolder(visit, place) : readFile(visit, place));
}

async function readFolder(visit: Visit, place: Place): Promise<void> {
  let isMaildir = false;
  const { files } = await place.files({
    enters(folder): boolean {
      const holdsMail = folder === 'cur' || folder === 'new';
      isMaildir ||= holdsMail;
      return holdsMail;
    },
    takes: (file) => /^(?:cur|new)\/[^.]|^[^.].*\.eml$/i.test(file),
  });
  if (!isMaildir && files.length === 0) throw new Error(`${visit.target} has no cur/ or new/ folder, and no .eml file`);
  await visit.findings.each(files, visit, async (file) => {
    if (file.size > MAX_BYTES) throw new Error('it is over 64 MiB long');
    visit.findings.item(await parseMessage(await buffer(await place.stream(file)), file.where));
  });
}

async function readFile(visit: Visit, place: Place): Promise<void> {
  const { findings } = visit;
  const file = await place.onlyFile();
  const start = Math.max(0, file.size - MAX_BYTES);
  if (start > 0) findings.gap(`${file.where} is over 64 MiB long, so only its end was read`);
  // One character for each byte: every message has its own encoding.
  const content = (await buffer(await place.stream(file, start))).toString('latin1');
  const [first = '', ...rest] = /\.eml$/i.test(file.where) ? [content] : content.split(SEPARATOR);
  const raws = [
    ...(start === 0 && first.trim() ? [first] : []),
    ...rest.map((raw) => raw.replace(/^>(>*From )/gm, '$1')),
  ];
  const messages = raws.map((raw, index) => ({
    raw,
    where: rest.length > 0 ? `${file.where}#${index + 1}` : file.where,
  }));
  await findings.each(messages.reverse(), visit, async ({ raw, where }) =>
    findings.item(await parseMessage(Buffer.from(raw, 'latin1'), where)),
  );
}

async function parseMessage(bytes: Buffer, where: string): Promise<Found> {
  const lead = /^(?:\xef\xbb\xbf)?\s*/.exec(bytes.toString('latin1', 0, 100))?.[0].length;
  const { from, subject, date, messageId, html, text = '', attachments } = await PostalMime.parse(bytes.subarray(lead));
  if (!from && !subject && !messageId) throw new Error('the message is malformed: it has no From or Subject header');
  // The HTML part is the one that a person is shown.
  const shown = html ? readable(html) : undefined;
  const files = attachments.map(({ filename, mimeType }) => filename ?? mimeType);
  const lines = [from && `From: ${nameOf(from)}`, files.length > 0 && `Attached: ${listOf(files)}`].filter(Boolean);
  const body = `${lines.join('\n')}\n\n${shown?.text || text}`.trim();
  const key = `mail ${date} ${messageId ?? `${subject} ${body}`}`;
  return {
    key,
    aliases: [key],
    where,
    title: subject || '(no subject)',
    text: body,
    hidden: shown?.hidden,
    time: date,
  };
}

function nameOf({ name, address }: Address): string {
  return name && address ? `${name} <${address}>` : (address ?? name);
}
