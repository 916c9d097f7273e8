import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fenced, tagged } from '../../src/goal/markup.ts';
import { publishable } from '../../src/goal/receipt/privacy.ts';
import { checkSlug, isSlug, slugFrom } from '../../src/goal/slug.ts';
import { byteLength, firstBytes, lastBytes, oneLine, plain } from '../../src/goal/text.ts';
import { holds } from '../support/property.ts';

const anyText = fc.string({
  unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom('\x1b', '[', 'm', '\r', ' ', 'a')),
  size: 'medium',
});

test('a cut fits its size and never splits a character', () => {
  holds(
    fc.property(anyText, fc.integer({ min: 3, max: 60 }), (text, bytes) => {
      const [start, end] = [firstBytes(text, bytes), lastBytes(text, bytes)];
      expect(text.startsWith(start) && text.endsWith(end) && start.isWellFormed()).toBe(true);
      expect(Math.max(...[start, end, oneLine(text, bytes)].map(byteLength))).toBeLessThanOrEqual(bytes);
    }),
  );
});

test('plain text holds no control character but tabs and line feeds', () => {
  holds(fc.property(anyText, (text) => !/(?![\t\n])\p{Cc}/u.test(plain(text))));
});

test('any objective gives a usable slug', () => {
  holds(fc.property(anyText, (text) => isSlug(slugFrom(text))));
  expect(["Don't break the café!", 'Stop', '???'].map(slugFrom)).toEqual(['dont-break-the-cafe', 'goal', 'goal']);
});

test("a new goal's name can be a folder on Windows and a branch in git", () => {
  for (const name of ['nul', 'COM1', 'aux.v2', 'v1.', 'v1..2', 'yarn.lock'])
    expect(() => checkSlug(name)).toThrow('cannot name');
  expect([...['null', 'v1.2', 'con-tests'].map(checkSlug), slugFrom('Con!')]).toEqual([
    'null',
    'v1.2',
    'con-tests',
    'goal',
  ]);
});

test('outside text can close neither its tag nor its fence', () => {
  const pieces = fc.string({ unit: fc.constantFrom('<', '/', ' ', '\n', '\x00', 'goal-', 'GOAL-', 'a>', '`', '``') });
  holds(
    fc.property(pieces, (text) => {
      expect(tagged('a', text).match(/<\s*\/?\s*goal-/gi)).toHaveLength(2);
      const page = fenced(text);
      expect(page.split(page.slice(0, page.indexOf('text')))).toHaveLength(3);
    }),
  );
});

test('what is published holds no credential and no folder, wherever it stands in a command', () => {
  const secrets = [
    'API_KEY=hush',
    'token="a hush"',
    '--password hush',
    'https://me:hush@a.org',
    '/hush/a.js',
    '"C:\\a hush\\b"',
  ];
  const words = fc.array(fc.constantFrom(...secrets, 'npm', 'test', '&&', '-v', './a/b'), { minLength: 1 });
  holds(
    fc.property(words, (all) => {
      const line = all.join(' ');
      if (line.includes('hush')) expect(publishable(line, 'command')).not.toContain('hush');
      else expect(publishable(line, 'command')).toBe(line);
    }),
  );
});
