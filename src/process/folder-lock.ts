import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isKnownGone, ownIdentity } from './identity.ts';

/** The first numbered folder in `parent` that no living process holds. Nobody waits, and a crash locks nothing. */
export function takeFreeFolder(parent: string): { folder: string; release(): void } {
  for (let number = 1; ; number++) {
    const folder = join(parent, String(number));
    const claims = join(folder, 'claims');
    const own = randomUUID();
    mkdirSync(claims, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, own), JSON.stringify(ownIdentity()));
    renameSync(join(folder, own), join(claims, own));
    const release = (): void => rmSync(join(claims, own), { force: true });
    // Each claims first and looks second, so two can both give way but never both stay.
    if (readdirSync(claims).every((name) => name === own || isAbandoned(join(claims, name))))
      return { folder, release };
    release();
  }
}

function isAbandoned(claim: string): boolean {
  try {
    return isKnownGone(JSON.parse(readFileSync(claim, 'utf8')));
  } catch {
    return true; // Released since it was listed.
  }
}
