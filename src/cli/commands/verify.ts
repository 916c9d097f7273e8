import { verify } from '../../operations/verify/verify.ts';
import { project } from '../caller.ts';
import { mode } from '../mode.ts';
import { type AccessFlags, getGrants } from '../syntax/options.ts';
import { consentTo } from '../terminal/consent.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { result } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { arrivalView, verificationView } from '../views/verify.ts';

const VERIFY_CODES = { met: 0, not_met: 1, unverified: 3 };

export async function verifyCommand(slug: string | undefined, flags: AccessFlags & { base?: string }): Promise<void> {
  const consent = consentTo('Accept this, and run the commands now?', arrivalView);
  const request = { slug, base: flags.base, grants: getGrants(flags), consent, isReviewed: !mode.yes, interrupts };
  const outcome = await watching((watch) => verify(project(), { ...request, watch }));
  result(outcome, verificationView);
  process.exitCode = VERIFY_CODES[outcome.verdict];
}
