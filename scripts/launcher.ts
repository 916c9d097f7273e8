import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'esbuild';
import { BYTECODE_FOLDER, compileChunk } from '../src/cli/chunks.ts';

/** Writes the command itself, and the bytecode that it loads for each chunk in dist/ but those in `asSource`. */
export async function writeLauncher(asSource: readonly string[]): Promise<void> {
  const chunks = readdirSync('dist').filter((name) => name.endsWith('.cjs') && !asSource.includes(name));
  // V8 compiles a function at its first call unless told otherwise, and refuses bytecode stored under other flags.
  setFlagsFromString('--no-lazy');
  const scripts = chunks.map((name) => ({ name, script: compileChunk(join('dist', name)) }));
  setFlagsFromString('--lazy');
  mkdirSync(join('dist', BYTECODE_FOLDER));
  for (const { name, script } of scripts) writeFileSync(join('dist', BYTECODE_FOLDER, name), script.createCachedData());

  await build({ entryPoints: ['src/cli/launch.ts'], outfile: 'dist/goalseal.cjs', bundle: true, platform: 'node' });
  chmodSync('dist/goalseal.cjs', 0o755);
}
