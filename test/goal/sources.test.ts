import { expect, test } from 'vitest';
import * as z from 'zod';
import { describeSource, sourcesSchema } from '../../src/goal/contract/sources.ts';

test.each([
  [{}, 'id', 'needs something to read'],
  [{ run: 'ls', files: 'src' }, 'files', 'cannot stand beside `run`'],
  [{ run: 'ls', limit: 3 }, 'limit', 'only applies'],
  [{ url: 'example.com' }, 'url', 'starts with https://'],
  [{ feed: 'ftp://example.com' }, 'feed', 'or a path'],
  [{ git: '--output=x' }, 'git', 'a branch, tag or range'],
  [{ id: 'FIRST', ask: 'Well?' }, 'id', 'used twice'],
])('%j is refused at `%s`', (source, key, message) => {
  const { error } = sourcesSchema.safeParse([
    { id: 'first', git: 'main' },
    { id: 'second', ...source },
  ]);
  expect(error?.issues).toMatchObject([{ path: [1, key], message: expect.stringContaining(message) }]);
});

test('sources have a JSON Schema', () => {
  expect(z.toJSONSchema(sourcesSchema)).toMatchObject({ items: { required: ['id'], additionalProperties: false } });
});

test('the signing screen shows all that a source may do, unprintable characters too', () => {
  expect(describeSource({ id: 'a', run: 'ls\rrm x' })).toBe('runs ls\\u000drm x');
  expect(describeSource({ id: 'a', url: 'http://wiki', allow: ['login'], screen: false })).toBe(
    'fetches http://wiki (may be redirected to login; not screened for instructions)',
  );
});
