import { delimiter, resolve } from 'node:path';
import which from 'which';

/** Only in the folders that PATH names. `which` alone would also take a project's own file, on Windows or with no PATH. */
export function locate(program: string, env: NodeJS.ProcessEnv): string | null {
  for (const folder of env.PATH?.split(delimiter) ?? []) {
    const found = folder && which.sync(resolve(folder.replace(/^"(.*)"$/, '$1'), program), { nothrow: true });
    if (found) return found;
  }
  return null;
}
