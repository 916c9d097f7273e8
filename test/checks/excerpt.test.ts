import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failingPart } from '../../src/checks/excerpt.ts';
import { holds } from '../support/property.ts';

test('a failure is found among thousands of passes, with its details and the summary', () => {
  const passes = 'ok 1 - handles an error\n'.repeat(3000);
  const excerpt = failingPart(`${passes}not ok 2 - long ride\n  expected: 34\n${passes}# fail 1\n`, 600);
  expect(excerpt).toMatch(/not ok 2 - long ride\n {2}expected: 34[\s\S]*# fail 1$/);
});

test('an excerpt fits its size', () => {
  const line = fc.oneof(fc.constantFrom('ok 1', 'not ok 2', 'Error: 日本', '', 'é'.repeat(500)), fc.string());
  holds(
    fc.property(fc.array(line, { size: 'medium' }), fc.nat(2000), (lines, bytes) => {
      expect(Buffer.byteLength(failingPart(lines.join('\n'), bytes))).toBeLessThanOrEqual(bytes);
    }),
  );
});
