import { expect, test } from 'vitest';
import { fill } from '../../src/goal/markup.ts';

test('fill drops an empty value with its blank lines, and does not expand a placeholder inside a value', () => {
  expect(fill('A\n\n{{empty}}\n\n{{text}}', { empty: '', text: '{{other}}' })).toBe('A\n\n{{other}}');
});

test.each(['renamed', 'toString'])('fill throws on the placeholder %s, which has no key', (name) => {
  expect(() => fill(`{{${name}}}`, { text: 'x' })).toThrow(`{{${name}}}`);
});
