import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { block, table } from '../../src/settings/passages.ts';
import { holds } from '../support/property.ts';

const file = fc
  .tuple(
    fc.shuffledSubarray(['', '# [plugins.ours]', 'a = 1', '[plugins.other]', '[b] # c', '  ']),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([lines, lineEnd]) => lines.join(lineEnd));

test('a table or a block is added to any file, and taking it out gives the same bytes back', () => {
  const ours = { kind: 'table', path: '', at: ['plugins', 'ours@a'], value: { source: 'C:\\a "b"' } } as const;
  const lines = { kind: 'block', path: '', text: 'One.\nTwo.' } as const;
  holds(
    fc.property(file, (text) => {
      const [withTable, withBlock] = [table.add(text, ours), block.add(text, lines)];
      const before = parse(text);
      expect(parse(withTable)).toEqual({ ...before, plugins: { ...before.plugins, 'ours@a': ours.value } });
      expect([table.presence(withTable, ours), block.presence(withBlock, lines)]).toEqual(['present', 'present']);
      expect([table.remove(withTable, ours), block.remove(withBlock, lines)]).toEqual([text, text]);
    }),
  );
});
