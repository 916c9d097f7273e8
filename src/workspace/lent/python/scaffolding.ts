import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Difference } from '../differences.ts';
import type { Inquiry } from '../inquiry.ts';
import { scriptText } from '../launchers.ts';
import { pathWithin, readText, realPlace } from '../places.ts';

const BOOKKEEPING = /^(\.gitignore|\.lock|CACHEDIR\.TAG)$|\.DS_Store$|\.(egg-link|virtualenv)$/;
const INTERPRETER = /^(bin|Scripts)\/(python|pypy|𝜋thon)[\d.]*[tw]?(\.exe)?$/u;
const MADE_WITH_IT =
  /^(pyvenv\.cfg|lib64|(bin|Scripts)\/((de)?activate[^/]*|pydoc\.bat))$|\/site-packages\/_virtualenv\.(pth|py)$/i;

/** Whether a file is one that venv, virtualenv or uv puts in an environment before any package. */
export function isScaffolding(environment: string, { path, isLink }: Difference, inquiry: Inquiry): boolean {
  const { root, signedFiles } = inquiry;
  const inside = posix.relative(environment, path);
  const isNewEnvironment = !signedFiles.has(`${environment}/pyvenv.cfg`);
  if (inside.endsWith('/site-packages/easy-install.pth')) return listsOnlyEggLinks(path, inquiry);
  if (!INTERPRETER.test(inside)) return BOOKKEEPING.test(inside) || (isNewEnvironment && MADE_WITH_IT.test(inside));
  if (!isLink) return isNewEnvironment && !scriptText(root, path).startsWith('#!');

  const home = readText(root, `${environment}/pyvenv.cfg`)?.match(/^home *= *(.*)/m)?.[1] ?? root;
  const interpreter = realPlace(join(root, path));
  if (!interpreter || pathWithin(realpathSync.native(root), interpreter) !== null) return false;
  return [posix.basename(interpreter), 'python3', 'python'].some((name) => realPlace(join(home, name)) === interpreter);
}

/** `setup.py develop` leaves no RECORD: only a line here for each .egg-link. */
function listsOnlyEggLinks(path: string, { root, paths }: Inquiry): boolean {
  const linked = paths
    .filter((file) => file.endsWith('.egg-link'))
    .map((file) => readText(root, file)?.match(/.*/)?.[0]);
  return (readText(root, path)?.match(/.+/g) ?? []).every(
    (line) => linked.includes(line) && !line.startsWith('import'),
  );
}
