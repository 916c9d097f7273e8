import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

// What hooks read and write beside the ledger, with nothing loaded but Node's own modules.

export function readJsonFile<Value>(path: string): Value | undefined {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** Hooks of one conversation may run at once, so a file is replaced in one step. */
export function writeJsonFile(folder: string, name: string, value: unknown): void {
  const draft = join(folder, `.${process.pid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify(value));
  renameSync(draft, join(folder, name));
}

/** The first of them may be cut. */
export function lastLinesOf(path: string, bytes: number): string[] {
  if (!existsSync(path)) return [];
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, bytes));
    return tail.toString('utf8', 0, readSync(file, tail, { position: size - tail.length })).split('\n');
  } finally {
    closeSync(file);
  }
}

export function parsed<Value>(json: string): Value | undefined {
  try {
    return JSON.parse(json) ?? undefined;
  } catch {
    return undefined;
  }
}
