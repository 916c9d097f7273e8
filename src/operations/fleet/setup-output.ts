import { appendFileSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { hasRandomPart } from '../../guard/secret-shapes.ts';
import { findSecrets } from '../../guard/secrets.ts';
import { recordSecrets } from '../../ledger/secret-digests.ts';
import { type RawPath, splitRaw } from '../../workspace/git.ts';
import { isCache, smallContentsOf } from '../../workspace/ignored.ts';
import { isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { foldersAbove } from '../../workspace/lent/places.ts';
import { entriesOf, type ObjectStore } from '../../workspace/object-store.ts';
import type { Snapshots } from '../../workspace/snapshots.ts';
import type { ExportScreen } from './export-screen.ts';

/** Past this, new directories are excluded whole, since git tests every path against every pattern. */
const MAX_PATTERN_COUNT = 2000;
const MAX_SECRET_FILE_BYTES = 64 * 1024;
/** One word that is neither a path nor a URL. */
const OPAQUE_VALUE = /^(?![/.~]|\w+:\/\/)\S{12,500}$/;

/**
 * Makes each file that the set-up command created an ignored input, whatever .gitignore says now or later. Snapshots
 * and the branch then lack it, and each worker uses its own. `base` is the snapshot from before the command. A path
 * that `ledgerSnapshot` holds stays source: an agent wrote it on another worker. Returns the excluded paths.
 */
export async function excludeSetupOutput(store: ObjectStore, base: string, ledgerSnapshot: string): Promise<RawPath[]> {
  const created = await store.withIndex(async (index) => {
    await store.git(['read-tree', base], { index });
    const listCreated = async (untrackedMode: 'all' | 'normal'): Promise<RawPath[]> => {
      const args = ['status', '--porcelain', '-z', `-u${untrackedMode}`, '--ignored=matching', '--no-renames'];
      const records = splitRaw((await store.git(args, { index })).stdout);
      return records.flatMap((record) => (/^(?:\?\?|!!) (?!goals\/)/.test(record) ? record.slice(3) : []));
    };
    const files = await listCreated('all');
    return files.length > MAX_PATTERN_COUNT ? listCreated('normal') : files;
  });
  if (created.length === 0) return [];
  const sourceFiles = [...entriesOf((await store.git(['ls-tree', '-r', '-z', ledgerSnapshot])).stdout).keys()];
  const sourcePaths = new Set([...sourceFiles, ...sourceFiles.flatMap(foldersAbove)]);
  const excluded = created.filter((raw) => !sourcePaths.has(raw.replace(/\/$/, '')));
  appendFileSync(join(store.folder, 'info', 'exclude'), `\n${excluded.map(toIgnorePattern).join('\n')}\n`, 'latin1');
  return excluded;
}

/** A gitignore pattern for exactly `raw`. A pattern cannot hold a line break, so `?` stands for one. */
export function toIgnorePattern(raw: RawPath): string {
  return `/${raw.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/**
 * Has the secrets in the ignored inputs redacted wherever they are printed. A worker's output is published, so this
 * goes further than one machine does: it reads every small file, and counts a random value under any name.
 */
export async function recordIgnoredSecrets(snapshots: Snapshots, home: string, screen: ExportScreen): Promise<void> {
  const { root } = snapshots.store;
  const files = (await snapshots.ignored())
    .filter((path) => !isDependencyFolder(root, path) && !isCache(root, path))
    .flatMap((path) => smallContentsOf(root, path) ?? []);
  const values = await screen.filterUncommitted([
    ...new Set(files.flatMap((path) => readSecretValues(join(root, path)))),
  ]);
  recordSecrets(
    home,
    values.map((value) => ['IGNORED_INPUT_SECRET', value]),
  );
}

function readSecretValues(file: string): string[] {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_SECRET_FILE_BYTES) return [];
  const text = readFileSync(file, 'utf8');
  const assignedValues = Object.values(parseEnv(text.match(/^(?:export )?[A-Z][A-Z\d_]*=.*$/gm)?.join('\n') ?? ''));
  const opaqueValues = [text.trim(), ...assignedValues.map(String)].filter(
    (value) => OPAQUE_VALUE.test(value) && hasRandomPart(value),
  );
  return [...opaqueValues, ...findSecrets(text).flatMap(({ start, end }) => text.slice(start, end).split(/\r?\n/))];
}
