import type { AccessGrants } from '../goal/contract/grants.ts';
import type { CommandCriterion } from '../goal/contract/terms.ts';
import type { Finding } from '../goal/state/evidence.ts';
import { plain } from '../goal/text.ts';
import { parseDuration } from '../goal/units.ts';
import { redactNames, redactSecrets, redactStrings } from '../ledger/redaction.ts';
import type { Access } from '../process/access.ts';
import type { Confinement } from '../process/confinement/confinement.ts';
import { runConfined } from '../process/confinement/run-confined.ts';
import { BoundedOutput } from '../process/output.ts';
import type { Stream } from '../process/run-process.ts';
import { inScratchFolder } from '../workspace/scratch-folder.ts';
import { describeDeniedAccess, findDeniedAccess } from './denied-access.ts';
import { toFailFastScript } from './fail-fast.ts';
import { listenForTests } from './reports/listen.ts';
import type { Overruling } from './reports/overrulings.ts';
import type { TestReport } from './reports/report.ts';
import { isBound, judge } from './verdict.ts';

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const KEPT_OF_EACH_END = 256 * 1024;

export interface Check {
  criterion: CommandCriterion;
  /** The runners and other tools that its command reaches. */
  tools: readonly string[];
  /** Names of tests that decide nothing. */
  flaky: readonly string[];
}

export interface CheckPlace {
  /** The project's root as the command sees it. */
  cwd: string;
  /** Where those files really are. */
  folder: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** The values of the variables that it withholds are still redacted in what the command prints. */
  confinement: Confinement;
  access: readonly Access[];
}

export interface CheckResult {
  finding: Finding;
  output: string;
  report: TestReport | null;
  overrulings?: Overruling[];
  /** Signed tests that did not run and pass. */
  absent?: string[];
  /** What a failed check appears to have lacked. */
  deniedAccess?: AccessGrants;
}

export function isMet({ finding }: CheckResult): boolean {
  return finding.verdict === 'met';
}

export function amended(result: CheckResult, changes: Partial<Finding>): CheckResult {
  return { ...result, finding: { ...result.finding, ...changes } };
}

export function runCheck(check: Check, place: CheckPlace): Promise<CheckResult> {
  return inScratchFolder((scratch) => runWith(scratch, check, place));
}

/** The seal stores the names of tests. */
function redactTestNames(report: TestReport | null, env: NodeJS.ProcessEnv): TestReport | null {
  if (!report) return null;
  const names = redactNames(
    report.tests.map(({ name }) => name),
    env,
  );
  return { ...report, tests: report.tests.map((test, index) => ({ ...test, name: names[index] ?? test.name })) };
}

async function runWith(scratch: string, { criterion, tools, flaky }: Check, place: CheckPlace): Promise<CheckResult> {
  const { cwd, folder, env, signal, confinement, access } = place;
  const [both, stdout] = [new BoundedOutput(KEPT_OF_EACH_END), new BoundedOutput(KEPT_OF_EACH_END)];
  const listener = listenForTests({ tools, root: cwd, folder, scratch, env, junit: criterion.junit });
  const script = toFailFastScript(criterion.run, { isOutputUsed: isBound(criterion) });
  const began = performance.now();
  const { ending, blockedHosts } = await runConfined(confinement, {
    command: script,
    access: [...access, { path: scratch, mode: 'write' }],
    cwd,
    env: listener.env,
    signal,
    timeoutMs: parseDuration(criterion.timeout ?? '') ?? DEFAULT_TIMEOUT_MS,
    onOutput: (chunk: Buffer, stream: Stream): void => {
      both.add(chunk);
      if (stream === 'stdout') stdout.add(chunk);
      listener.onOutput(chunk, stream);
    },
  });
  const ms = Math.round(performance.now() - began);
  const output = redactSecrets(plain(both.text()), env);
  const report = redactTestNames(await listener.finish(), env);
  const judgement = redactStrings(
    judge(criterion, { ending, output, stdout: plain(stdout.text()), report, flaky }),
    env,
  );
  const evidence = { source: criterion.run, output, blockedHosts };
  const deniedAccess = judgement.verdict === 'met' ? {} : findDeniedAccess(confinement, env, evidence);
  const summary = judgement.summary + redactSecrets(describeDeniedAccess(deniedAccess, env), env);
  return {
    finding: { criterion: criterion.id, ...judgement, summary, ms },
    output,
    report,
    deniedAccess,
    overrulings: listener.overrulings(),
  };
}
