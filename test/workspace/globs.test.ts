import { expect, test } from 'vitest';
import { matcherFor } from '../../src/workspace/globs.ts';

test.each([
  [['src/**'], 'src/.hidden/a.ts', 'src-old/a.ts'],
  [['./src/'], 'src/a/b.ts', 'lib/src/a.ts'],
  [['*.md'], 'README.md', 'docs/a.md'],
  [['src', '!src/vendor'], 'src/a.ts', 'src/vendor/a.ts'],
  [['!docs'], 'src/a.ts', 'docs/a.md'],
  [['app/(shop)/[id]/**'], 'app/(shop)/[id]/page.tsx', 'app/page.tsx'],
  [['caf\u00e9/**'], 'cafe\u0301/a.ts', 'cafe/a.ts'],
])('%j covers %s and not %s', (patterns, inside, outside) => {
  expect([inside, outside].map(matcherFor(patterns))).toEqual([true, false]);
});
