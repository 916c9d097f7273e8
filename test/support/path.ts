import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';

const BASICS =
  'npm npx git sh bash env cat sleep grep sed head tail yes rm mv cp mkdir touch ln chmod wc dirname uname';

/** A folder to use as the whole PATH. It holds only the named programs, so no installed coding agent can be found. */
export function makePath(folder: string, also: string[] = []): string {
  mkdirSync(folder, { recursive: true });
  symlinkSync(process.execPath, join(folder, 'node'));
  for (const name of [...BASICS.split(' '), ...also]) {
    const program = which.sync(name, { nothrow: true });
    if (program) symlinkSync(program, join(folder, name));
  }
  return folder;
}
