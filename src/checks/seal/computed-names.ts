import { groupBy } from '../../goal/group-by.ts';
import type { TestReport } from '../reports/report.ts';
import { labelOf } from '../test-names.ts';
import { type Expectation, type ExpectedTest, unmatched } from './expectation.ts';

/** Tests keep their order, so a successor is among the next few new names. */
const LOOK_AHEAD = 100;

/** As a string, or as the name of a function or class. */
function isSpelledOut(step: string, source: string): boolean {
  const declared = ['def', 'class', 'func', 'fn'].flatMap((word) => [`${word} ${step}(`, `${word} ${step}:`]);
  return [...declared, `'${step}'`, `"${step}"`, `\`${step}\``].some((form) => source.includes(form));
}

/** A test's name with each part blanked that its file does not spell out. Null if there is no such part. */
function outlineOf(name: string, source: string): string | null {
  // pytest puts parameters in brackets.
  const blanked = (step: string): string =>
    isSpelledOut(step, source) ? step : `${step.match(/^\w+\[/)?.[0] ?? ''}\0`;
  const outline = name.split(' > ').map(blanked).join(' > ');
  return outline.includes('\0') ? outline : null;
}

/** The words in the parts of a name that its file does not spell out. Go writes their spaces as underscores. */
function computedWords(name: string, source: string): string[] {
  const steps = name.split(' > ').filter((step) => !isSpelledOut(step, source));
  return steps.flatMap((step) => step.match(/[\p{L}\p{N}]+/gu) ?? []);
}

/**
 * Pairs signed tests of one outline that are gone with new names. What a new name keeps of the old one must tell it
 * from every other signed name, or a case that fails could be swapped for any that passes.
 */
function successorsOf(
  gone: ExpectedTest[],
  { signed, unclaimed }: Record<'signed' | 'unclaimed', ExpectedTest[]>,
  source: string,
): [ExpectedTest, string][] {
  const names = [...new Set([...signed, ...unclaimed].map(({ name }) => name))];
  const words = new Map(names.map((name) => [name, new Set(computedWords(name, source))]));
  const uses = signed.flatMap(({ name }) => [...(words.get(name) ?? [])].map((word) => ({ name, word })));
  const usersOf = groupBy(uses, ({ word }) => word);
  const isSameCase = (old: string, next: string): boolean => {
    const kept = [...(words.get(old) ?? [])].filter((word) => words.get(next)?.has(word));
    const [fewest] = kept.map((word) => usersOf.get(word) ?? []).sort((a, b) => a.length - b.length);
    return fewest?.every(({ name }) => name === old || kept.some((word) => !words.get(name)?.has(word))) ?? false;
  };
  return gone.flatMap((test) => {
    const at = unclaimed.slice(0, LOOK_AHEAD).findIndex(({ name }) => isSameCase(test.name, name));
    return at === -1 ? [] : unclaimed.splice(at, 1).map(({ name }): [ExpectedTest, string] => [test, name]);
  });
}

/**
 * A name such as `12 km cost ${fare(12)}` changes with the fix. So where a signed test with a computed name is no
 * longer heard, one new name for the same case, in the same file, is expected in its place.
 */
export async function withComputedNames(
  expected: Expectation | null,
  report: TestReport | null,
  textAt: (path: string) => Promise<string | null>,
): Promise<Expectation | null> {
  if (!expected || !report) return expected;
  const heard = new Set(report.tests.map(labelOf));
  const isGone = (test: ExpectedTest): boolean => test.file !== '' && !heard.has(labelOf(test));
  if (!expected.tests.some(isGone)) return expected;
  const ran = report.tests.filter(({ outcome }) => outcome !== 'skipped');
  const newIn = groupBy(unmatched(ran, expected.tests), ({ file }) => file);
  const renamed = new Map<ExpectedTest, string>();
  for (const [source, tests] of groupBy(expected.tests, (test) => test.source ?? test.file)) {
    const text = tests.some(isGone) ? await textAt(source) : null;
    if (text === null) continue;
    const byOutline = (some: ExpectedTest[] = []): Map<string | null, ExpectedTest[]> =>
      groupBy(some, ({ name }) => outlineOf(name, text));
    const fresh = byOutline(newIn.get(tests[0]?.file ?? ''));
    for (const [outline, signed] of byOutline(tests)) {
      const unclaimed = (outline !== null && fresh.get(outline)) || [];
      for (const pair of successorsOf(signed.filter(isGone), { signed, unclaimed }, text)) renamed.set(...pair);
    }
  }
  return { ...expected, tests: expected.tests.map((test) => ({ ...test, name: renamed.get(test) ?? test.name })) };
}
