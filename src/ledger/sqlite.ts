import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import loadAddon from 'node-gyp-build';

const PACKAGE = '@photostructure/sqlite';

export function loadSqlite(): Pick<typeof Sqlite, 'DatabaseSync'> {
  const load = createRequire(import.meta.url);
  // Before 3.51.3, SQLite could corrupt a WAL database that several processes write to.
  const [major = 0, minor = 0, patch = 0] = (process.versions.sqlite ?? '').split('.').map(Number);
  if (major * 1e6 + minor * 1e3 + patch >= 3_051_003) return load('node:sqlite');
  // The pinned package's addon has all that is used here. Going through its JavaScript adds a tenth to `status`.
  const folder = load.resolve
    .paths(PACKAGE)
    ?.map((modules) => join(modules, PACKAGE))
    .find(existsSync);
  return folder ? loadAddon(folder) : load(PACKAGE);
}
