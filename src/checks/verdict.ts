import type { Criterion } from '../goal/contract/contract.ts';
import type { Finding } from '../goal/state/evidence.ts';
import { count, oneLine } from '../goal/text.ts';
import { type ProcessEnding, whyNotStarted } from '../process/run-process.ts';
import { readNumber } from './number.ts';
import type { TestReport } from './reports/report.ts';
import { firstFew, isFlaky, labelOf } from './test-names.ts';
import { readTestTotals } from './test-totals.ts';

export interface CheckRun {
  ending: ProcessEnding;
  stdout: string;
  /** Both streams, in the order in which they arrived. */
  output: string;
  report: TestReport | null;
  /** Names of tests that decide nothing. */
  flaky: readonly string[];
}

type Judgement = Pick<
  Finding,
  'verdict' | 'summary' | 'number' | 'tests' | 'failing' | 'flaky' | 'timedOut' | 'missingProgram'
>;

/** What launchers print when the thing to launch is not there. */
const NOTHING_TO_RUN =
  /^(?:Unknown command: ".*"(?=[\s\S]{0,600}npm help)|npm (?:error|ERR!) (?:Missing script|enoent Could not read package\.json).*| ?ERR_PNPM_NO_SCRIPT.*|error Command ".*" not found.*|make: \*\*\* No (?:rule to make target|targets specified).*|\S*python[\d.]*: (?:No module named|can't open file) .*|(?:\S*\/)?(?:ba|da|z)?sh: .*(?:cannot open|Can't open).*)$/m;

export function judge(criterion: Criterion, run: CheckRun): Judgement {
  const { ending, output } = run;
  if (ending.kind === 'timed_out') return { ...unverified('timed out'), timedOut: true };
  if (ending.kind === 'aborted') return unverified('was stopped');
  if (ending.kind === 'signalled') return unverified(`was killed by ${ending.signal}`);
  if (ending.kind === 'unstartable') return judgeUnstartable(ending.cause);
  if (ending.code !== 0) {
    const missing = whyNotStarted(ending, output) ?? output.match(NOTHING_TO_RUN)?.[0];
    if (missing) return judgeUnstartable(missing);
  }
  return isBound(criterion) ? judgeNumber(criterion, run, ending.code) : judgeExit(ending.code, run);
}

export function isBound(criterion: Criterion): boolean {
  return criterion['at-most'] !== undefined || criterion['at-least'] !== undefined;
}

function unverified(summary: string): Judgement {
  return { verdict: 'unverified', summary: oneLine(summary, 200) };
}

/** `cause` is the line that the shell or launcher printed. */
function judgeUnstartable(cause: string): Judgement {
  const missingProgram = oneLine(cause, 1000).match(/([^\s/]+): (?:command )?not found$/)?.[1];
  return { ...unverified(`cannot run: ${cause}`), ...(missingProgram && { missingProgram }) };
}

function judgeExit(code: number, { output, report, flaky: named }: CheckRun): Judgement {
  const ran = report?.tests.filter(({ outcome }) => outcome !== 'skipped') ?? [];
  if (code === 0) {
    const passed = ran.filter(({ outcome }) => outcome === 'passed').length;
    return { verdict: 'met', summary: passed > 0 ? `exit 0, ${count(passed, 'test')} passed` : 'exit 0' };
  }
  const failed = ran.filter(({ outcome }) => outcome === 'failed');
  const flaky = failed.filter((test) => isFlaky(test, named)).map(labelOf);
  const unloadable = report?.unloadable ?? [];
  const failing = [
    ...unloadable.map((file) => `${file} does not load or finish`),
    ...failed.filter((test) => !isFlaky(test, named)).map(labelOf),
  ];
  if (flaky.length > 0 && failing.length === 0) {
    // The failure may have kept later steps from running, so the caller decides whether to excuse it.
    return { ...unverified(`exit ${code}, but only tests signed as flaky failed`), flaky: firstFew(flaky) };
  }
  const tests =
    failing.length > 0 ? { failing: failing.length, total: ran.length + unloadable.length } : readTestTotals(output);
  if (!tests?.failing) return { verdict: 'not_met', summary: `exit ${code}` };
  const share = tests.total ? `${tests.failing} of ${count(tests.total, 'test')}` : count(tests.failing, 'test');
  return { verdict: 'not_met', summary: `exit ${code}, ${share} failing`, tests, failing: firstFew(failing) };
}

function judgeNumber(criterion: Criterion, { stdout, output }: CheckRun, code: number): Judgement {
  const { 'at-most': most = Infinity, 'at-least': least = -Infinity, match } = criterion;
  // Launchers print notices with numbers on stderr, so it is read only if stdout has none.
  const reading = readNumber(match === undefined && /\d/.test(stdout) ? stdout : output, match);
  if ('problem' in reading) return unverified(code === 0 ? reading.problem : `exit ${code}, and ${reading.problem}`);
  const { value } = reading;
  const number = { value, gap: Math.max(0, value - most, least - value) };
  const bounds = [least > -Infinity && `at least ${least}`, most < Infinity && `at most ${most}`].filter(Boolean);
  const summary = `read ${value}, needs ${bounds.join(' and ')}`;
  if (number.gap > 0) return { verdict: 'not_met', summary, number };
  // `grep -c` exits 1 when it counts none. Any other failure may have printed its number by accident.
  const countedNone = code === 1 && output.trim() === '0';
  return code === 0 || countedNone ? { verdict: 'met', summary, number } : unverified(`${summary}, but exit ${code}`);
}
