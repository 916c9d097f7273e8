import { expect, test } from 'vitest';
import { advance, NO_PROGRESS } from '../../src/goal/state/progress.ts';
import { finding } from '../support/story.ts';

const failing = (count: number, total = 10) => [finding('not_met', { tests: { failing: count, total } })];
const gap = (value: number) => [finding('not_met', { number: { value, gap: value } })];
const met = (...ids: string[]) =>
  ['a', 'b', 'c'].map((id) => finding(ids.includes(id) ? 'met' : 'not_met', { criterion: id }));

test.each([
  ['more criteria met', [met(), met(), met('a')], 0],
  ['fewer failing tests', [failing(5), failing(5), failing(4)], 0],
  ['a better number', [gap(9), gap(9), gap(8.5)], 0],
  ['mending what a newly loaded test file shows', [failing(1, 1), failing(6), failing(5)], 0],
  ['trading one criterion for another', [met('a'), met('b'), met('a')], 2],
  ['going back and forth', [gap(5), gap(9), gap(5)], 2],
  ['deleting failing tests', [failing(5), failing(3, 8), failing(1, 6)], 2],
])('%s: the idle count is as expected', (_, rounds, idle) => {
  expect(rounds.reduce((best, findings, at) => advance(best, findings, at > 0), NO_PROGRESS).idle).toBe(idle);
});
