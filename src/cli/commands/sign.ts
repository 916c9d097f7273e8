import { sign } from '../../operations/running/sign.ts';
import { project } from '../caller.ts';
import { type AccessFlags, getGrants } from '../syntax/options.ts';
import { consentTo } from '../terminal/consent.ts';
import { result } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { requestAccess } from '../terminal/request-access.ts';
import { signingView } from '../views/contract.ts';
import { handOffView } from '../views/status.ts';

export async function signCommand(slug: string | undefined, flags: AccessFlags): Promise<void> {
  const consent = consentTo('Sign it, and run these commands now?', signingView);
  result(
    await watching((watch) => sign(project(), { slug, consent, watch, grants: getGrants(flags), requestAccess })),
    handOffView,
  );
}
