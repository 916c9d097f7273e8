import type { Finding } from '../goal/state/evidence.ts';

/** How runners sum up, most exact first. Every match counts, since one command may run several suites. */
const SUMMARIES: { failing: RegExp; passing: RegExp }[] = [
  // node:test and other TAP
  { failing: /^[#ℹ] fail +(\d+)/gm, passing: /^[#ℹ] pass +(\d+)/gm },
  // Jest, Vitest
  { failing: /^ *Tests:? [^\n]{0,80}?(\d+) failed/gm, passing: /^ *Tests:? [^\n]{0,80}?(\d+) passed/gm },
  // pytest, Cargo, Mocha and many more
  { failing: /\b(\d+) (?:failed|failing|failures?)\b/g, passing: /\b(\d+) (?:passed|passing)\b/g },
];

/** Runners that print no sum, only a line for each failure. */
const FAILURE_LINE = /^[ \t]*(?:not ok\b|--- FAIL\b|FAIL(?:ED)?\b|✖|✗)/gm;

function sum(output: string, pattern: RegExp): number {
  return [...output.matchAll(pattern)].reduce((total, [, amount]) => total + Number(amount), 0);
}

/** Counts tests from what a runner printed. This measures progress, and never decides a verdict. */
export function readTestTotals(output: string): Finding['tests'] {
  for (const patterns of SUMMARIES) {
    const [failing, passing] = [sum(output, patterns.failing), sum(output, patterns.passing)];
    if (failing + passing > 0)
      return { failing, total: passing > 0 || patterns !== SUMMARIES.at(-1) ? failing + passing : 0 };
  }
  const failing = output.match(FAILURE_LINE)?.length;
  return failing ? { failing, total: 0 } : undefined;
}
