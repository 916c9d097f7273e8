import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { type Files, piFiles } from '../src/hosts/skills/formats.ts';

export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** What the `pi` key of package.json points to, which makes this npm package a pi package too. */
export async function buildPiPackage(): Promise<void> {
  writeFiles('dist/pi', piFiles());
  await build({
    entryPoints: ['src/hosts/pi/extension.ts'],
    outfile: 'dist/pi/goalseal.js',
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
}
