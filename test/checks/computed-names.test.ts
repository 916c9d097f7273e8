import { expect, test } from 'vitest';
import { withComputedNames } from '../../src/checks/seal/computed-names.ts';

const SOURCE = `describe('fares', () => { test("it's flat", f); test(km + ' km', f); }); def test_far(km): pass`;
const named = (names) => names.split('|').map((name) => ({ file: 'a.js', name, outcome: 'passed' }));

test.each([
  ['2 km: 6|12 km: 36', '2 km: 6|7 km: 21|12 km: 34', '2 km: 6|12 km: 34'],
  ['2 km: 6|12 km: 36', '2 km: 7|12 km: 37', '2 km: 7|12 km: 37'],
  ['day 2: 6|day 12: 36|night 12: 48', 'day 2: 6|day 12: 34|night 12: 46', 'day 2: 6|day 12: 34|night 12: 46'],
  ['test_far[2-6]|test_far[12-36]', 'test_far[2-6]|test_far[12-34]', 'test_far[2-6]|test_far[12-34]'],
  ['fares > 2 km|fares > 12 km', 'fares > 2 km|fares > 13 km', null],
  ['fares > 2 km|fares > 12 km', 'fares > 2 km|fares > 2 km', null],
  ['fares > 12 km', 'fares > at 0.731', null],
  ['test_far[2]|test_far[12]', 'test_far[2]|test_far[3]', null],
  ['test_far[1]', 'test_far[2]', 'test_far[2]'],
  ['12 km: 36|12 km: 36', '12 km: 34', '12 km: 34|12 km: 36'],
  ['fares > 2 km|fares > 12 km', 'fares > 2 km', null],
  ["fares > it's flat", 'fares > 2 km', null],
  ['fares > 2 km', "fares > it's flat", null],
  ['fares > 2 km', '3 km', null],
  ['test_far[1]', 'test_near[1]', null],
])('signed as %s and heard as %s, it must pass %s', async (signed, heard, owed) => {
  const [expected, report] = [signed, heard].map((names) => ({ tests: named(names), unloadable: [] }));
  const { tests } = await withComputedNames(expected, report, async () => SOURCE);
  expect(tests.map(({ name }) => name).join('|')).toBe(owed ?? signed);
});
