import { amended, type CheckResult, isMet } from './run-check.ts';

/** A red result on inputs that were green gets one chance: to pass twice running. */
export async function withSecondChance(red: CheckResult, again: () => Promise<CheckResult>): Promise<CheckResult> {
  if (isMet(red) || red.finding.timedOut || !isMet(await again())) return red;
  const last = await again();
  if (!isMet(last)) return red;
  const flaky = [
    ...(red.finding.failing?.length ? red.finding.failing : [red.finding.summary]),
    ...(last.finding.flaky ?? []),
  ];
  return amended(last, { flaky, summary: `${last.finding.summary}; flaky: it failed once, then passed twice` });
}
