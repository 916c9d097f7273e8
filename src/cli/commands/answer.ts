import { Refusal } from '../../goal/refusal.ts';
import { approve, reject } from '../../operations/steering/answer.ts';
import { type GrantRequest, grant, revoke, settle } from '../../operations/steering/gate.ts';
import { project } from '../caller.ts';
import { consentTo } from '../terminal/consent.ts';
import { result } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { approvalView } from '../views/changes.ts';
import { grantView } from '../views/gate.ts';
import { handOffView, statusView } from '../views/status.ts';

export async function approveCommand(slug: string | undefined, criteria: string[]): Promise<void> {
  const consent = consentTo('Approve?', approvalView);
  result(await watching((watch) => approve(project(), { slug, criteria, consent, watch })), handOffView);
}

export async function rejectCommand(request: Parameters<typeof reject>[1]): Promise<void> {
  result(await reject(project(), request), handOffView);
}

export async function settleCommand(
  slug: string | undefined,
  flags: { happened?: true; didNotHappen?: true },
): Promise<void> {
  if (!flags.happened && !flags.didNotHappen) {
    throw new Refusal('bad_input', 'settle needs to know what you found.', 'Add --happened or --did-not-happen.');
  }
  result(await settle(project(), { slug, happened: flags.happened === true }), statusView);
}

export async function grantCommand(request: GrantRequest): Promise<void> {
  result(await grant(project(), { ...request, consent: consentTo('Grant this?', grantView) }), statusView);
}

export async function revokeCommand(request: Parameters<typeof revoke>[1]): Promise<void> {
  result(await revoke(project(), request), statusView);
}
