import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { entryReaders } from '../../src/sources/feeds/entry.ts';
import { splitFeed } from '../../src/sources/feeds/split.ts';
import { timeOf } from '../../src/sources/findings.ts';
import { readLog } from '../../src/sources/git-log.ts';
import { canonical } from '../../src/sources/web/address.ts';
import { holds } from '../support/property.ts';
import { item, mail, mbox, rss, watched } from './support.ts';

const seed = Number(process.env.SEED ?? 1);
const textOf = (...pieces: string[]) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 }).map((text) => `a${text}z`);

test('a feed gives back the entries that were written into it, whatever broken ones stand between', () => {
  const title = textOf('<item>', '<entry>', '<!--', '<rss>', 'é', ' b');
  const entry = fc.record({
    title,
    isQuoted: fc.boolean(),
    after: fc.constantFrom('', '<!-- <item> -->', '<item>', '<item></item>'),
  });
  holds(
    fc.property(fc.array(entry), (entries) => {
      const written = entries.map(({ title, isQuoted, after }) => {
        const escaped = title.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
        return item(isQuoted ? `<![CDATA[${title}]]>` : escaped) + after;
      });
      const titles = entryReaders(splitFeed(rss(...written))).flatMap((read) => {
        try {
          return read().title;
        } catch {
          return [];
        }
      });
      expect(titles).toEqual(entries.map(({ title }) => title));
    }),
    60,
  );
});

test('an mbox gives back the messages that were written into it', async () => {
  const { look, scratch } = watched();
  const body = textOf('\n', '\nFrom a@b Tue Dec  1 10:00:00 2026\n', '\n>From me', '\nFrom: c', 'é');
  const property = fc.asyncProperty(
    fc.array(body, { maxLength: 4 }),
    fc.constantFrom('\n', '\r\n'),
    async (bodies, ending) => {
      const messages = bodies.map((text) => mail('Fares', text.replace(/^>*From /gm, '>$&')));
      scratch.write({ box: mbox(...messages).replaceAll('\n', ending) });
      const { readings, gaps } = await look({ mailbox: 'box' });
      const texts = bodies.map((text) => ({ text: `From: Desk <desk@example.com>\n\n${text}` }));
      expect({ readings: readings.reverse(), gaps }).toMatchObject({ readings: texts, gaps: [] });
    },
  );
  await fc.assert(property, { seed, numRuns: 30 });
});

test('the log gives back the commits that were made, with any names', async () => {
  const { scratch, context } = watched();
  const files = fc.uniqueArray(textOf('"', '\\', '\n', '\t', 'é', ' '), { maxLength: 3 });
  const commit = fc.record({
    author: textOf(' b', 'é'),
    title: textOf('%x00', ' b', '\x1e'),
    body: textOf('\n', '\n\n', 'é'),
    files,
  });
  const commits = fc.sample(commit, { seed, numRuns: 100 });
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const input = commits.map(({ author, title, body, files }, at) => {
    const changes = files.map((path) => `M 644 inline ${JSON.stringify(path)}\n${data(String(at))}`);
    return `commit refs/heads/made\ncommitter ${author} <a@b> ${at} +0000\n${data(`${title}\n\n${body}`)}${changes.join('')}`;
  });
  scratch.git('init');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: scratch.root, env: scratch.env, input: input.join('') });
  const log = await readLog({ ...context, signal: new AbortController().signal }, [], 'made');
  const made = commits.map((one, at) => ({ ...one, files: one.files.toSorted(), time: at * 1000 }));
  expect(log.commits.reverse()).toMatchObject(made);
});

test('the spellings of an address are one, and another query is another page', () => {
  const parameters = fc.uniqueArray(fc.stringMatching(/^[a-e]{1,3}$/));
  holds(
    fc.property(fc.webPath(), parameters, (path, names) => {
      const query = names.map((name) => `${name}=1`);
      const plain = canonical(`https://example.com${path}/a?${query.join('&')}`);
      expect(canonical(`HTTP://www.Example.com${path}/a/?utm_source=x&${query.toReversed().join('&')}`)).toBe(plain);
      expect(canonical(`https://example.com${path}/a?z=1&${query.join('&')}`)).not.toBe(plain);
    }),
  );
});

test.each(['2026-12-01 09:00', 'Tue, 01 Dec 2026 09:00:00', 'Tue, 01 Dec 2026 10:00:00 +0100'])(
  '%s is the same time in any zone',
  (time) => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    const millis = timeOf(time);
    vi.unstubAllEnvs();
    expect(millis).toBe(Date.UTC(2026, 11, 1, 9));
  },
);
