import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isPublic, objectionTo } from '../../src/sources/web/address.ts';
import { fetchWeb } from '../../src/sources/web/fetch.ts';
import { noise } from '../support/secrets.ts';
import { redirectTo, web } from '../support/web.ts';
import { watched } from './support.ts';

const timeoutMs = 30_000;

// These addresses are only judged. Nothing connects to them.
test('only the public internet is public', () => {
  const inner =
    '0.0.0.0 127.9.9.9 10.0.0.1 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 fd00::1 fe80::1%eth0 64:ff9b::a00:1 2002:a00:1:: nonsense';
  expect(inner.split(' ').filter(isPublic)).toEqual([]);
  expect(['1.1.1.1', '172.32.0.1', '::ffff:1.1.1.1', '2606:4700::1'].every(isPublic)).toBe(true);
});

test.each([
  ['https://example.com', ['1.1.1.1'], [], true],
  ['https://example.com', ['1.1.1.1', '10.0.0.1'], [], false],
  ['https://wiki.internal', ['10.0.0.1'], ['Wiki.internal'], true],
  ['https://wiki.internal', ['10.0.0.1'], ['wiki.internal:443'], true],
  ['http://wiki.internal:81', ['10.0.0.1'], ['wiki.internal:80'], false],
  ['https://wiki.internal@other.internal', ['10.0.0.1'], ['wiki.internal'], false],
  ['ftp://wiki.internal', ['1.1.1.1'], ['wiki.internal'], false],
])('%s at %j, allowing %j: %s', (url, addresses, allow, may) => {
  expect(objectionTo(new URL(url), addresses, allow) === null).toBe(may);
});

test('an address that nobody signed does not reach loopback, however it is spelled', async () => {
  const { port, requests } = await web({ '/': 'inside' });
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']) {
    await expect(fetchWeb(`http://${host}:${port}`, { timeoutMs })).rejects.toThrow('not a public address');
  }
  expect(requests).toEqual([]);
  expect(String((await fetchWeb(`http://localhost:${port}`, { timeoutMs, allow: ['localhost'] })).body)).toBe('inside');
});

test('a signed address may redirect to itself, and to other private ones only if allowed, without its headers', async () => {
  const other = await web({ '/': 'other' });
  const { url } = await web({
    '/': redirectTo('/away'),
    '/away': redirectTo(other.url),
    '/loop': redirectTo('/loop'),
    '/file': redirectTo('file:///nothing'),
  });
  const signed = { timeoutMs, isSigned: true, headers: { 'x-key': 'key' } };
  await expect(fetchWeb(url, signed)).rejects.toThrow(`${other.port} is not a public address`);
  await expect(fetchWeb(`${url}/loop`, signed)).rejects.toThrow('redirects more than 5');
  await expect(fetchWeb(`${url}/file`, signed)).rejects.toThrow('file: is not http');
  expect(other.requests).toEqual([]);
  expect((await fetchWeb(url, { ...signed, allow: [`127.0.0.1:${other.port}`] })).url).toBe(`${other.url}/`);
  expect(other.requests[0].headers).not.toHaveProperty('x-key');
});

test('size is capped after decompression, time covers the body, and half a body is no page', async () => {
  const { url } = await web({
    '/packed': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a'.repeat(1e6))),
    '/stalls': (response) => response.write('start'),
    '/breaks': (response) => response.write('start', () => response.destroy()),
  });
  const signed = { timeoutMs, isSigned: true };
  expect(await fetchWeb(`${url}/packed`, { ...signed, maxBytes: 3 })).toMatchObject({
    body: Buffer.from('aaa'),
    isCut: true,
  });
  await expect(fetchWeb(`${url}/stalls`, { ...signed, timeoutMs: 100 })).rejects.toThrow('longer than 0.1s');
  await expect(fetchWeb(`${url}/breaks`, signed)).rejects.toThrow('could not be read');
});

test('a page is news only when its readable text changes, and an outage is not a change', async () => {
  const { look } = watched();
  const { url, routes } = await web();
  const fresh = [];
  for (const page of [
    '<p>Open</p>',
    '<script>1</script><div id="x"> Open <i hidden>2</i></div>',
    undefined,
    'Open',
    'Shut',
    'Open',
  ]) {
    routes['/'] = page;
    fresh.push((await look({ url })).fresh);
  }
  expect(fresh).toEqual([1, 0, 0, 0, 1, 1]);
});

test('all sources are asked before any has answered', async () => {
  const waiting = [];
  const { url } = await web({
    '/': (response) => waiting.push(response) === 50 && waiting.map((each) => each.end('Up')),
  });
  const sources = Array.from({ length: 50 }, (_, at) => ({ id: `page-${at}`, url: `${url}/?${at}` }));
  expect(await watched().look(...sources)).toMatchObject({ fresh: 50, gaps: [] });
});

test('Brave gets the query and the key, a bad hit spoils only itself, and the key is never recorded', async () => {
  const { look, context } = watched();
  const key = noise(30);
  const results = [
    {
      url: 'https://example.com/',
      title: 'Fares',
      description: `<strong>Up</strong> ${key}`,
      page_age: '2026-12-01T09:00:00',
    },
    {},
  ];
  const { url, requests } = await web({ '/': JSON.stringify({ type: 'search', web: { results } }) });
  Object.assign(context.env, { BRAVE_API_URL: url, BRAVE_API_KEY: key });
  expect(await look({ search: 'a&b=c' })).toMatchObject({
    signals: [{ title: 'Fares', text: 'Up [redacted value of BRAVE_API_KEY]', time: Date.UTC(2026, 11, 1, 9) }],
    problems: ['hit 2 was skipped: it is malformed'],
  });
  expect(requests[0]).toMatchObject({ url: '/?q=a%26b%3Dc&count=20', headers: { 'x-subscription-token': key } });
});

test('search says when no service is set up, and when engines did not answer', async () => {
  const { look, context } = watched();
  expect((await look({ search: 'fares' })).problems).toEqual([
    expect.stringContaining('set SEARXNG_URL or BRAVE_API_KEY'),
  ]);
  const { url } = await web({
    '/searx/search': JSON.stringify({ results: [], unresponsive_engines: [['wiki', 'timeout']] }),
  });
  context.env.SEARXNG_URL = `${url}/searx/`;
  expect((await look({ search: 'fares' })).problems).toEqual(['some search engines did not answer: wiki']);
});
