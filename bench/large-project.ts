import { cpSync, utimesSync } from 'node:fs';
import type { Scratch } from '../test/support/scratch.ts';

const FILES = 10_000;

/** Adds a copy of the folder `real`, or else 10,000 generated source files, and commits everything. */
export function makeLarge(scratch: Scratch, real?: string): void {
  if (real) cpSync(real, scratch.root, { recursive: true, preserveTimestamps: true });
  else generate(scratch);
  scratch.git('init');
  scratch.git('add', '.');
  scratch.git('-c', 'gc.auto=0', 'commit', '-qm', 'Start');
}

function generate(scratch: Scratch): void {
  const yesterday = new Date(Date.now() - 86_400_000);
  for (let at = 0; at < FILES; at++) {
    const name = `src/part-${at % 200}/file-${at}.js`;
    scratch.write({ [name]: `export const number = ${at};\n`.repeat(40) });
    // git reads a file again if it is as new as the index, which would slow the floor.
    utimesSync(scratch.path(name), yesterday, yesterday);
  }
}
