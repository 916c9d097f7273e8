import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { isEnvFileName } from './secret-files.ts';

const SKIPPED_DIRECTORY = /^(?:\.git|node_modules|\.?venv|__pycache__|vendor|target|dist|build|coverage)$/;
const MAX_DIRECTORY_COUNT = 500;
const MAX_FILE_BYTES = 1024 * 1024;

function isEnvFile({ name }: Dirent): boolean {
  return isEnvFileName(name);
}

function listDirectory(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return []; // What goalseal cannot read, its checks cannot print.
  }
}

/**
 * The directories to read environment files from: `root`, those below it that hold one now (breadth first), and those
 * above it up to the top of its repository, where a monorepo keeps its own.
 */
export function findEnvDirectories(root: string): string[] {
  const found = new Set([root, ...findRepositoryAncestors(root)]);
  const queue = [root];
  for (const directory of queue) {
    for (const entry of listDirectory(directory)) {
      if (!entry.isDirectory()) {
        if (isEnvFile(entry)) found.add(directory);
      } else if (queue.length < MAX_DIRECTORY_COUNT && !SKIPPED_DIRECTORY.test(entry.name)) {
        queue.push(join(directory, entry.name));
      }
    }
  }
  return [...found];
}

function findRepositoryAncestors(root: string): string[] {
  const ancestors: string[] = [];
  for (let directory = root; !existsSync(join(directory, '.git')); directory = dirname(directory)) {
    if (dirname(directory) === directory) return [];
    ancestors.push(dirname(directory));
  }
  return ancestors;
}

/** Every assignment in the environment files of `directory`. A name repeats if several files set it. */
export function readEnvFiles(directory: string): [name: string, value: string | undefined][] {
  return listDirectory(directory)
    .filter(isEnvFile)
    .flatMap(({ name }) => Object.entries(parseEnv(readRegularFile(join(directory, name)))));
}

/** Empty for a directory, a named pipe (some password managers mount .env as one) or an unreadable file. */
function readRegularFile(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? new TextDecoder().decode(readFileSync(path)) : '';
  } catch {
    return '';
  }
}
