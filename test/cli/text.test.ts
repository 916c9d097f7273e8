import fc from 'fast-check';
import { expect, test } from 'vitest';
import { number, whole } from '../../src/cli/syntax/values.ts';
import { harmless } from '../../src/cli/terminal/output.ts';
import { visible } from '../../src/goal/text.ts';
import { parse } from '../../src/web/page/parse.ts';
import { holds } from '../support/property.ts';

const CONTROLS = [...'\0\x07\b\f\r\x1b\x7f\x9b\u202e\u2066'];
const text = fc.string({ unit: fc.constantFrom(...CONTROLS, ...'\n\t\\"ru[m\ue000é', '\x1b[1m', '\r\n') });

test('what is printed holds no control character, and JSON keeps its value', () => {
  holds(
    fc.property(text, (any) => {
      expect(CONTROLS.filter((control) => harmless(any).includes(control))).toEqual([]);
      expect(JSON.parse(harmless(JSON.stringify({ any })))).toEqual({ any });
    }),
  );
});

test("the page's quick way to read JSON agrees with cleaning every string", () => {
  holds(
    fc.property(text, (any) => parse<string[]>(JSON.stringify([any]))[0] === visible(any.replaceAll('\r\n', '\n'))),
  );
});

test('a number in a flag is read exactly, or refused', () => {
  const read = (parser: (value: string) => number, value: string) => {
    try {
      return parser(value);
    } catch {
      return null;
    }
  };
  holds(
    fc.property(fc.integer({ min: -300, max: 300 }), fc.constantFrom('e3', ',000', ' ', 'k'), (amount, odd) => {
      expect(read(whole(1, 256), `${amount}`)).toBe(amount >= 1 && amount <= 256 ? amount : null);
      expect(read(number, `${amount / 8}`)).toBe(amount >= 0 ? amount / 8 : null);
      expect([read(whole(), amount + odd), read(number, amount + odd)]).toEqual([null, null]);
    }),
  );
  expect(read(number, '9'.repeat(400))).toBeNull();
});
