import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../src/web/server.ts';
import { goalFile } from '../support/goals.ts';
import { project } from '../support/project.ts';
import { boardOf, dashboardOf } from './support.ts';

test('a link opens the page once, and the secret is written nowhere', async () => {
  const scratch = project(goalFile());
  const { post, show, ticket, secret, origin } = await dashboardOf(scratch);
  expect(await show('page')).toMatchObject({ http: 200, status: 'draft' });
  expect(await post('/session', { ticket })).toMatchObject({
    http: 403,
    error: { next: expect.stringContaining('Enter') },
  });
  for (const authorization of ['', `Bearer ${ticket}`]) {
    expect((await post('/api/answer/stop', {}, { authorization })).http).toBe(403);
    expect((await fetch(`${origin}/api/live`, { headers: { authorization } })).status).toBe(403);
  }
  const files = readdirSync(scratch.base, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(secret))).toEqual([]);
  expect(await (await fetch(origin)).text()).not.toContain(secret);
});

test("a link lapses after ten minutes, and a reload's ticket after ten seconds", async () => {
  const { post, newLink } = await dashboardOf(project());
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const [early, late] = [newLink(), newLink()].map((link) => link.split('=')[1]);
  const [quick, slow] = ['a', 'b'].map((letter) => letter.repeat(36));
  for (const ticket of [quick, slow]) await post('/api/reload', { ticket });
  const redeemAfter = async (ms: number, ticket?: string) => {
    vi.advanceTimersByTime(ms);
    return (await post('/session', { ticket })).http;
  };
  expect([await redeemAfter(9000, quick), await redeemAfter(2000, slow)]).toEqual([200, 403]);
  expect([await redeemAfter(500_000, early), await redeemAfter(100_000, late)]).toEqual([200, 403]);
});

test('a code serves once, and is spent by three wrong tries, by a newer code and by ten minutes', async () => {
  const { post, newCode, secret } = await dashboardOf(project());
  const type = async (...codes: string[]) => {
    const opened: boolean[] = [];
    for (const code of codes) opened.push((await post('/session', { code })).secret === secret);
    return opened;
  };
  expect(await type('')).toEqual([false]);
  const first = newCode();
  expect(first).toMatch(/^\d{6}$/);
  expect(await type('1', '2', first, first)).toEqual([false, false, true, false]);
  expect(await type('1', '2', '3', newCode())).toEqual([false, false, false, false]);
  const old = newCode();
  while (newCode() === old);
  expect(await type(old)).toEqual([false]);

  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const late = newCode();
  vi.advanceTimersByTime(600_000);
  expect(await type(late)).toEqual([false]);
});

test('a request that names another host or origin is refused, even with the secret', async () => {
  const { origin, post, secret } = await dashboardOf(project());
  const { port } = new URL(origin);
  const statusAs = async (host: string) =>
    (await once(get(origin, { headers: { host } }), 'response'))[0].resume().statusCode;
  expect(await Promise.all([`localhost:${port}`, `site.example:${port}`, '127.0.0.1:1'].map(statusAs))).toEqual([
    200, 403, 403,
  ]);
  const body = { ticket: 'x'.repeat(36) };
  for (const other of ['http://site.example', 'http://127.0.0.1:1', 'null']) {
    expect((await post('/api/reload', body, { origin: other })).http).toBe(403);
  }
  const init = { method: 'POST', body: JSON.stringify(body), headers: { authorization: `Bearer ${secret}` } };
  expect((await fetch(`${origin}/api/reload`, init)).status).toBe(403);
  expect((await post('/api/reload', body)).http).toBe(200);
});

test("the content policy admits only the page's own script", async () => {
  const response = await fetch((await dashboardOf(project())).origin);
  const script = (await response.text()).match(/<script>(.*)<\/script>/s)?.[1] ?? '';
  const policy = response.headers.get('content-security-policy')?.split('; ');
  expect(policy).toEqual(
    expect.arrayContaining([
      "default-src 'none'",
      `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
      "frame-ancestors 'none'",
    ]),
  );
});

test('bad requests are refused with a cause', async () => {
  const { post, show, answer } = await dashboardOf(project(goalFile()));
  expect(await show('timeline', { before: 'yesterday' })).toMatchObject({ http: 400, error: { code: 'bad_input' } });
  expect((await show('evidence', { seq: 1, criterion: 'done' })).http).toBe(404);
  expect((await show('record', { id: '../../goals/goal/goal' })).error.code).toMatch(/not_found|bad_input/);
  expect((await show('constructor')).http).toBe(404);
  expect((await post('/api/show/page?ref=../goal')).http).toBe(404);
  expect((await answer('cancel', { seen: '', reason: 'x'.repeat(110_000) })).error.message).toContain('100 KB');
});

test('an agent cannot open it, and a port that is taken is named', async () => {
  const scratch = project();
  const { code, stdout, stderr } = await scratch.launch(['ui'], { env: { GOALSEAL_GOAL: 'goal' } }).ended;
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('Only a person') });
  const { port } = new URL((await dashboardOf(scratch)).origin);
  await expect(serve(boardOf(scratch), Number(port))).rejects.toThrow(`Port ${port} cannot be used`);
});
