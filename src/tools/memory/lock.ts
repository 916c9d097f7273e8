import { lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { loadSqlite } from '../../ledger/sqlite.ts';
import { hasRealFolder, writeUnder } from '../../workspace/no-links.ts';
import type { Tree } from './tree.ts';

const WAIT_MS = 20_000;

/** Notes stay plain Markdown, so it is the folder that tells a project's formatter and linter to pass over them. */
const PROJECT_SETTINGS = {
  '.gitignore': '# Written by goalseal. To commit these notes, delete the next line.\n*\n.lock\n',
  '.prettierrc.yaml': '---\nrequirePragma: true\n',
  '.markdownlint.yaml': '---\ndefault: false\n',
};

/** Runs `work` while no other writer does. The lock is SQLite's, so the system frees it if its holder dies. */
export function whileLocked<Result>(tree: Tree, work: () => Result): Result {
  const path = join(tree.folder, '.lock');
  if (!hasRealFolder(tree.base, tree.top)) create(tree);
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new Refusal('bad_input', `${path} is not a plain file.`, 'Delete it.');
  }
  const lock = new (loadSqlite().DatabaseSync)(path, { timeout: WAIT_MS });
  try {
    try {
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    } catch (error) {
      throw new Refusal('busy', `Memory could not be locked: ${messageOf(error)}.`, `Try again, or delete ${path}.`);
    }
    return work();
  } finally {
    lock.close();
  }
}

function create({ scope, folder }: Tree): void {
  mkdirSync(folder, { recursive: true, mode: scope === 'global' ? 0o700 : undefined });
  if (scope === 'global') return;
  for (const [name, content] of Object.entries(PROJECT_SETTINGS)) writeUnder(folder, name, content);
}
