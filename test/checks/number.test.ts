import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumber } from '../../src/checks/number.ts';
import { holds } from '../support/property.ts';

test.each([
  ['3 files, 1,234,567 bytes.', 1_234_567],
  ['coverage: 87.5%', 87.5],
  ['took 12ms with v1.2.3', 12],
  ['lines 3-5', 5],
  ['delta: -4', -4],
  ['delta: \u22124', -4],
  ['1.5e3', 1500],
])('the number in "%s" is %d', (output, value) => expect(readNumber(output, undefined)).toEqual({ value }));

test.each(['none', '0,5', '1.234,5', '1.2.3', '1_000', "1'234", '12\u202f345', '12\u00a0345', '0x1F', '1e999'])(
  '"%s" is not guessed at',
  (output) => expect(readNumber(output, undefined)).toHaveProperty('problem'),
);

test('match picks its first group in its last match', () => {
  expect(readNumber('size 9\nsize 7 in 30 ms', 'size (\\d+)')).toEqual({ value: 7 });
  expect(readNumber('30 ms', 'size (\\d+)')).toHaveProperty('problem');
});

test('any number that a program prints reads back', () => {
  const numbers = fc.double({ noNaN: true, noDefaultInfinity: true });
  holds(fc.property(numbers, (value) => readNumber(`step 1: ${value}\n`, undefined).value === value));
});
