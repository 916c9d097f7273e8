import { count, listOf } from '../../goal/text.ts';
import type { TestReport, TestResult } from '../reports/report.ts';
import { isFlaky, labelOf } from '../test-names.ts';

type TestName = Pick<TestResult, 'file' | 'name'>;

export interface ExpectedTest extends TestName {
  failed?: true;
  /** The file that declares it, where `file` is a package. */
  source?: string;
}

/** The tests that a sealed run must pass, whatever its exit code says. */
export interface Expectation {
  /** Namesakes repeat, so that one cannot stand in for another. */
  tests: ExpectedTest[];
  /** Test files that did not load or finish. Each must now finish, with a test that passes. */
  unloadable: string[];
}

export interface Leniency {
  flaky: readonly string[];
  /** Files whose tests the agent may change. */
  isExempt(file: string): boolean;
  /** Tests may move to other files. */
  byNameAlone: boolean;
  /** Tests that failed at signing may go on failing. */
  failuresAllowed: boolean;
}

/** Takes each test out of `pool` at most once, and returns those for which none was left. */
export function unmatched<Test extends TestName>(
  tests: readonly Test[],
  pool: readonly TestName[],
  keyOf = labelOf,
): Test[] {
  const left = new Map<string, number>();
  for (const test of pool) left.set(keyOf(test), (left.get(keyOf(test)) ?? 0) + 1);
  return tests.filter((test) => {
    const available = left.get(keyOf(test)) ?? 0;
    left.set(keyOf(test), available - 1);
    return available <= 0;
  });
}

export function passedIn(report: TestReport | null): TestResult[] {
  return report?.tests.filter(({ outcome }) => outcome === 'passed') ?? [];
}

/** What ran in both of two runs on the same files. A name that only one of them has is unstable. */
export function expectationOf(report: TestReport | null, other: TestReport | null): Expectation | null {
  if (!report) return null;
  const ranIn = (run: TestReport): TestResult[] => run.tests.filter(({ outcome }) => outcome !== 'skipped');
  const unstable = new Set(unmatched(ranIn(report), ranIn(other ?? report)));
  return {
    tests: ranIn(report)
      .filter((test) => !unstable.has(test))
      .map(({ file, name, outcome }) => (outcome === 'failed' ? { file, name, failed: true } : { file, name })),
    unloadable: report.unloadable,
  };
}

/** Signing again must not forget a test merely because the agent's code now keeps it from running. */
export function carryOver(
  now: Expectation | null,
  before: Expectation | null,
  isReleased: (test: TestName) => boolean,
): Expectation | null {
  if (!before) return now;
  const { tests = [], unloadable = [] } = now ?? {};
  const hasTests = new Set(tests.map(({ file }) => file));
  return {
    tests: [...tests, ...unmatched(before.tests, tests).filter((test) => !isReleased(test))],
    unloadable: [
      ...new Set([
        ...unloadable,
        ...before.unloadable.filter((file) => !hasTests.has(file) && !isReleased({ file, name: '' })),
      ]),
    ],
  };
}

/** Labels of the tests, and files, that had to pass and did not. */
export function shortfallOf(expected: Expectation | null, report: TestReport | null, leniency: Leniency): string[] {
  const { flaky, isExempt, byNameAlone, failuresAllowed } = leniency;
  const passed = passedIn(report);
  const owed = (expected?.tests ?? []).filter(
    (test) => !isExempt(test.source ?? test.file) && !isFlaky(test, flaky) && !(test.failed && failuresAllowed),
  );
  const keyOf = byNameAlone ? ({ name }: TestName): string => name : labelOf;
  // A test that failed before it could start its subtests was heard as a leaf.
  const parents = new Set(
    passed.map(keyOf).flatMap((key) => [...key.matchAll(/ > /g)].map((at) => key.slice(0, at.index))),
  );
  const hasGrown = (test: ExpectedTest): boolean => test.failed === true && parents.has(keyOf(test));
  const missing = unmatched(owed, passed, keyOf).filter((test) => !hasGrown(test));
  if (failuresAllowed) return missing.map(labelOf);

  // An exit code can be forged, so a failure counts even in a test that was not known at signing.
  const [labels, files] = [new Set(passed.map(labelOf)), new Set(passed.map(({ file }) => file))];
  const failed = (report?.tests ?? []).filter(
    (test) => test.outcome === 'failed' && !labels.has(labelOf(test)) && !isFlaky(test, flaky),
  );
  const silent = (expected?.unloadable ?? []).filter(
    (file) => !isExempt(file) && (!files.has(file) || report?.unloadable.includes(file)),
  );
  return [...new Set([...missing, ...failed].map(labelOf)), ...silent];
}

export function describeShortfall(labels: readonly string[]): string {
  return `${count(labels.length, 'signed test')} did not run and pass: ${listOf(labels, 3)}`;
}
