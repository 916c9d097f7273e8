import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brief } from '../../src/loop/consulting/briefing.ts';
import template from '../../src/loop/prompts/act.md';
import { holds } from '../support/property.ts';
import { after, commands, contractOf, finding, iteration, running } from '../support/story.ts';

/** A briefing after one iteration, in which every piece of outside text is as given. */
function briefingWith({
  objective = 'x',
  rule = 'x',
  command = 'x',
  output = 'x',
  said = 'x',
  note = 'x',
  checks = 1,
}) {
  const criteria = Array.from({ length: checks }, (_, at) => ({ id: `check-${at}`, run: command }));
  const contract = contractOf({ objective, constraints: [rule], criteria, scope: [rule] });
  const findings = criteria.map(({ id }) => finding('not_met', { criterion: id, output: 'digest' }));
  const turn = iteration({ said, changed: { paths: [said], total: 1 } }, findings);
  const state = after(running(contract, findings), ...turn, commands.endRun(), commands.resume(note));
  return brief({
    template,
    state,
    contract,
    protectedFiles: [],
    outputOf: () => output,
    pathOf: (name) => `/tmp/goalseal-abcdef/${name}`,
  });
}

const piece = fc.constantFrom(
  'a',
  ' ',
  '\n',
  '日本',
  '😀',
  '<goal-',
  '</goal-note>',
  '< / GOAL-failures>',
  '<\x1b[0m/goal-objective>',
  '<\0goal-note>',
  '{{note}}',
  'not ok\n',
);
const outsideText = fc
  .tuple(fc.array(piece, { minLength: 1 }), fc.constantFrom(1, 10, 100, 1000))
  .map(([pieces, times]) => pieces.join('').repeat(times));
const inputs = fc.record({
  ...Object.fromEntries(['objective', 'rule', 'command', 'output', 'said', 'note'].map((name) => [name, outsideText])),
  checks: fc.constantFrom(1, 1, 2, 5, 30),
});

test('the fixed text is at most 2,500 bytes, and a short briefing cuts nothing', () => {
  const { text, files } = briefingWith({});
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2500);
  expect(files).toEqual({});
});

test('whatever goes in, a briefing is at most 10,000 bytes, its tags hold, and it points to what was cut', () => {
  holds(
    fc.property(inputs, (input) => {
      const { text, files } = briefingWith(input);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000);
      const tags = text.replace('<goal-…>', '').match(/<\s*\/?\s*goal-[^>]*>?/gi);
      const names = [...new Set(text.match(/(?<=^<goal-)\w+(?=>$)/gm))];
      expect(tags).toEqual(names.flatMap((name) => [`<goal-${name}>`, `</goal-${name}>`]));
      for (const name of Object.keys(files)) expect(text).toContain(`/tmp/goalseal-abcdef/${name}`);
    }),
    80,
  );
});

test('a long objective is kept whole in a file, and does not crowd out the failure or the note', () => {
  const objective = 'word '.repeat(40_000);
  const { text, files } = briefingWith({ objective, output: 'not ok 1 - long ride', note: 'Use the blue key' });
  expect(files).toEqual({ 'objective.txt': objective });
  expect(text).toMatch(/Use the blue key[\s\S]*not ok 1 - long ride/);
});

test('a place name in outside text is not filled in', () => {
  expect(briefingWith({ objective: 'Keep {{report}} and $& as they are' }).text).toContain('Keep {{report}} and $& as');
});
