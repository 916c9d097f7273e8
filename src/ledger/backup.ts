import { closeSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { loadSqlite } from './sqlite.ts';

/**
 * Copies the database at `path` to `backupPath`, which is either complete or untouched. The caller holds the write lock, so
 * the copy misses no commit and no other process uses the temporary file.
 */
export function backUpDatabase(path: string, backupPath: string, timeoutMs: number): void {
  const temporaryPath = `${backupPath}.tmp`;
  const removeTemporaryFiles = (): void => {
    for (const suffix of ['', '-journal']) rmSync(temporaryPath + suffix, { force: true });
  };
  removeTemporaryFiles();
  const descriptor = openSync(temporaryPath, 'wx', 0o600);
  try {
    try {
      vacuumInto(path, temporaryPath, timeoutMs);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporaryPath, backupPath);
  } finally {
    removeTemporaryFiles();
  }
}

/** VACUUM cannot run inside the caller's transaction, so it takes a connection of its own. */
function vacuumInto(path: string, targetPath: string, timeoutMs: number): void {
  const reader = new (loadSqlite().DatabaseSync)(path, { timeout: timeoutMs });
  try {
    reader.prepare('VACUUM INTO ?').run(targetPath);
  } finally {
    reader.close();
  }
}
