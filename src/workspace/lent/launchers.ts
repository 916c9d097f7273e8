import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { SMALL_FILE_BYTES } from './content.ts';
import { readText } from './places.ts';

export const SHADOWED = 'shadows a program that the checks run';

/** The command that a launcher provides. Windows has several launchers for each. */
export function programOf(path: string): string {
  return posix.basename(path).replace(/\.(cmd|bat|ps1|exe)$/i, '');
}

export function scriptText(root: string, path: string): string {
  const size = statSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0;
  return (size <= SMALL_FILE_BYTES && readText(root, path)) || '';
}

/** How npm's and pnpm's shims name the file that they start. */
export const SHIM_TARGET: RegExp = /"(?:\$basedir|%~dp0|%dp0%)[/\\](\.\.[^"$`]*)"/g;

/** A digest of a launcher script without the parts that vary between two installs of one package. */
export function shapeOf(script: string): string {
  const steady = script
    .replace(SHIM_TARGET, '')
    .replace(/NODE_PATH="[^"$`]*(:\$NODE_PATH)?"/g, '')
    .replace(/(\/bin\/python)[\d.]*/g, '$1');
  return createHash('sha256').update(steady).digest('base64url');
}
