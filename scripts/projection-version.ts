import { hash } from 'node:crypto';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const REDUCER_ENTRY = `
  export { evolve } from './goal/machine/evolve.ts';
  export { initialState } from './goal/state/state.ts';
  export { upcastEvent } from './ledger/upcast.ts';`;

/**
 * The esbuild `define` that versions the stored state: a digest of all code that a replay can run, so that no change to the
 * reducer needs a version raised by hand. Comments, types and exports that a replay does not use leave it as it is.
 */
export function defineReducerDigest(root = '.'): { REDUCER_DIGEST: string } {
  const { outputFiles } = buildSync({
    stdin: { contents: REDUCER_ENTRY, resolveDir: join(root, 'src') },
    bundle: true,
    minifyWhitespace: true,
    format: 'esm',
    platform: 'node',
    write: false,
  });
  const code = outputFiles.map(({ text }) => text).join('');
  return { REDUCER_DIGEST: JSON.stringify(hash('sha256', code, 'hex').slice(0, 16)) };
}
