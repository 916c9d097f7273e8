import type { AccessRequest } from '../../operations/running/grant-access.ts';
import { renderAccessRequest, renderRefusedAccess } from '../views/access.ts';
import { offer } from './consent.ts';
import { say } from './output.ts';

/** --yes grants nothing: the request comes from what the project's code did, and nobody has seen it. */
export async function requestAccess(request: AccessRequest): Promise<boolean> {
  say(`\n${renderAccessRequest(request)}`);
  const isGranted = await offer('Grant this, and record it in the goal file?');
  if (!isGranted) say(`${renderRefusedAccess(request)}\n`);
  return isGranted;
}
