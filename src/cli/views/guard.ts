import { count, plain } from '../../goal/text.ts';
import { VARIABLES } from '../../guard/refuse.ts';
import type { GuardStatus, Scan } from '../../operations/upkeep/guard.ts';
import { lines } from '../terminal/output.ts';

export function scanView({ clean, secrets, idNumbers, injections }: Scan): string {
  if (clean) return 'Found no secret, ID number or instruction to a model.';
  return [
    ...secrets.map(({ kind, line }) => `Secret on line ${line}: ${plain(kind)}`),
    ...idNumbers.map(({ kind, line }) => `ID number on line ${line}: ${kind}`),
    ...injections.map(({ sign, isHidden }) => `Injection attempt${isHidden ? ' in hidden text' : ''}: it ${sign}`),
  ].join('\n');
}

export function guardStatusView({ guard, personal, counts }: GuardStatus): string {
  const option = (isOn: boolean): string => (isOn ? 'on ' : 'off');
  return lines(
    `guard     ${option(guard)}  refuses to store secrets (${VARIABLES.guard})`,
    `personal  ${option(personal)}  refuses ID numbers in research and dossiers (${VARIABLES.personal})`,
    `So far: ${count(counts.refused, 'write')} refused, ${count(counts.redacted, 'secret')} redacted, ${count(counts.withheld, 'injection attempt')} withheld.`,
  );
}
