import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedOutput, LineReader } from '../../src/process/output.ts';
import { holds } from '../support/property.ts';

test('bounded output keeps both ends and counts the rest, however the stream is chunked', () => {
  holds(
    fc.property(fc.array(fc.string()), fc.integer({ min: 1, max: 20 }), (chunks, half) => {
      const output = new BoundedOutput(half);
      for (const chunk of chunks) output.add(Buffer.from(chunk));
      const all = chunks.join('');
      const dropped = all.length - 2 * half;
      const ends = `${all.slice(0, half)}\n[${dropped} bytes left out]\n${all.slice(-half)}`;
      expect(output.text()).toBe(dropped > 0 ? ends : all);
    }),
  );
});

test('lines survive a split inside a character, and only an overlong one is dropped', () => {
  const lines: string[] = [];
  const reader = new LineReader(8, (line) => lines.push(line));
  for (const byte of Buffer.from('日本\nfar too long\nlast')) reader.add(Buffer.of(byte));
  reader.end();
  expect(lines).toEqual(['日本', 'last']);
});

test('lines are the same however the stream is chunked', () => {
  holds(
    fc.property(fc.string({ unit: fc.constantFrom(...'a日\n') }), fc.integer({ min: 1, max: 9 }), (text, size) => {
      const [bytes, lines] = [Buffer.from(text), []];
      const reader = new LineReader(6, (line) => lines.push(line));
      for (let at = 0; at < bytes.length; at += size) reader.add(bytes.subarray(at, at + size));
      reader.end();
      expect(lines).toEqual(text.split('\n').filter((line) => line && Buffer.byteLength(line) <= 6));
    }),
  );
});
