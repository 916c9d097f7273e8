import { expect, test } from 'vitest';
import { item, rss, watched } from './support.ts';

const link = 'https://example.com/fares';
const FEEDS = {
  rss: rss(
    item(
      'Café',
      `<link>${link}?utm_source=rss</link><pubDate>Tue, 01 Dec 2026 09:00:00 GMT</pubDate><description><![CDATA[<p>Up <item>5%</item></p>]]></description>`,
    ),
  ),
  atom: `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>Caf&#233;</title><link rel="edit" href="/x"/><link href="${link}/"/>
    <updated>2026-12-01T09:00:00</updated><summary type="html">&lt;b&gt;Up&lt;/b&gt; 5%</summary></entry></feed>`,
  rdf: `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
    <channel><items/></channel><item><title>Café</title><link>${link}</link><description>Up 5%</description><dc:date>2026-12-01T09:00Z</dc:date></item></rdf:RDF>`,
  json: `\ufeff${JSON.stringify({ items: [{ id: 1, url: link, title: 'Café', content_text: 'Up 5%', date_published: '2026-12-01T10:00:00+01:00' }] })}`,
};
FEEDS.latin = Buffer.from(FEEDS.rss.replace('?>', ' encoding="ISO-8859-1"?>'), 'latin1');

test.each(Object.keys(FEEDS))('a feed in %s gives the same signal', async (feed) => {
  expect(await watched(FEEDS).look({ feed })).toMatchObject({
    signals: [{ title: 'Café', text: 'Up 5%', time: Date.UTC(2026, 11, 1, 9) }],
    gaps: [],
  });
});

test('entries merge across feeds by link, but not by a bare id or a link that a feed gives to several', async () => {
  const entry = (title, id, address) => item(title, `<guid isPermaLink="false">${id}</guid><link>${address}</link>`);
  const { look } = watched({
    one: rss(entry('Story', 1, link)),
    two: rss(entry('Same story', 9, `${link}/?utm_medium=x`)),
    status: rss(entry('Down', 1, link), entry('Up', 2, link)),
  });
  const { signals } = await look({ feed: 'one' }, { feed: 'two' }, { feed: 'status' });
  expect(signals.map(({ title, origins }) => [title, origins.length])).toEqual([
    ['Story', 2],
    ['Down', 1],
    ['Up', 1],
  ]);
});

test.each([
  '<item><title>Unclosed</item>',
  '<item><title>Open</title>',
  '<item></item>',
  '<item><title>Cut</title><link x="</item>',
])('the entry %s spoils only itself', async (broken) => {
  const { titles, problems } = await watched({ feed: rss(item('One'), broken, item('Vec&lt;T&gt;')) }).look({
    feed: 'feed',
  });
  expect(titles).toEqual(['One', 'Vec<T>']);
  expect(problems).toEqual([expect.stringMatching(/^entry 2 was skipped: it is malformed/)]);
});

test('a feed that breaks off keeps its whole entries, and a flood of problems is summed up', async () => {
  const { look } = watched({
    cut: rss(item('One')).slice(0, -8),
    page: '<html></html>',
    bad: JSON.stringify({ items: Array(30).fill(null) }),
  });
  expect(await look({ feed: 'cut' })).toMatchObject({
    titles: ['One'],
    problems: [expect.stringContaining('breaks off')],
  });
  expect((await look({ feed: 'page' })).problems).toEqual([expect.stringContaining('not an RSS')]);
  expect((await look({ feed: 'bad' })).problems.slice(10)).toEqual(['and 20 more problems']);
});
