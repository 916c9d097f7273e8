import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { json, missingContainers, withoutEmpty } from '../../src/settings/json.ts';
import { holds } from '../support/property.ts';

const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // a, "b" }\n', ' /* ], */ ');

/** A container as a person might write it, with gaps and comments wherever they are allowed. */
function container(brackets: string, members: fc.Arbitrary<string[]>) {
  return fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([all, gaps, hasTrailingComma]) => {
    const next = () => gaps.next().value;
    const inside = all.map((member) => next() + member + next()).join(',');
    return brackets[0] + (all.length > 0 ? inside + (hasTrailingComma ? `,${next()}` : '') : '') + brackets[1];
  });
}

const list = container('[]', fc.subarray(['1', '"two"', '{"three": 3}']));
const hooks = list.chain((text) => container('{}', fc.shuffledSubarray([`"Stop": ${text}`, '"Other": []'])));
const settings = hooks.chain((text) =>
  container('{}', fc.shuffledSubarray([`"hooks": ${text}`, '"a": 1', '"b": "//"'])),
);

const read = (text: string) => {
  const errors: [] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
};

test('adding changes only the meaning that it should, and removing gives the same bytes back', () => {
  const value = { command: 'goalseal "hook"', args: ['a'] };
  holds(
    fc.property(settings, fc.boolean(), (text, isItem) => {
      const piece = {
        kind: isItem ? 'item' : 'key',
        path: '',
        at: ['hooks', isItem ? 'Stop' : 'Ours'],
        value,
      } as const;
      const before = read(text);
      const added = json.add(text, piece);

      const ours = isItem ? { Stop: [...(before.hooks?.Stop ?? []), value] } : { Ours: value };
      expect(read(added)).toEqual({ ...before, hooks: { ...before.hooks, ...ours } });
      expect([json.presence(text, piece), json.presence(added, piece)]).toEqual(['absent', 'present']);
      expect(missingContainers(text, piece).reduceRight(withoutEmpty, json.remove(added, piece))).toBe(text);
    }),
  );
});

test.each([
  ['{"ours": 1, "b": 2}', { b: 2 }],
  ['{"a": 1, // mine\n"ours": 1, "b": 2}', { a: 1, b: 2 }],
  ['{"a": 1, // mine\n"ours": 1}', { a: 1 }],
  ['{\n  // mine\n  "ours": 1\n}', {}],
])('a key that has moved is removed from %j without its neighbours', (text, rest) => {
  const after = json.remove(text, { kind: 'key', path: '', at: ['ours'], value: 1 });
  expect(read(after)).toEqual(rest);
  expect(after.includes('// mine')).toBe(text.includes('// mine'));
});
