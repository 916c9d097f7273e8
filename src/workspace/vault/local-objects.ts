import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitSync } from '../git.ts';
import { throwUnlessHeld } from '../scratch-folder.ts';

const ID_BYTES = 20;
/** A version 2 pack index has an 8-byte header and 256 cumulative counts before its object ids. */
const INDEX_IDS_OFFSET = 8 + 256 * 4;
const BATCH_SIZE = 2000;

/** The objects in a git directory itself, without those that it borrows. */
export interface LocalObjects {
  looseIds: string[];
  idsByPack: Map<string, string[]>;
}

export function getLoosePath(objectsDirectory: string, id: string): string {
  return join(objectsDirectory, id.slice(0, 2), id.slice(2));
}

export function listLocalObjects(gitDirectory: string): LocalObjects {
  const list = (directory: string, pattern: RegExp): string[] => {
    const path = join(gitDirectory, 'objects', directory);
    return existsSync(path) ? readdirSync(path).filter((name) => pattern.test(name)) : [];
  };
  const looseIds = list('.', /^[\da-f]{2}$/).flatMap((prefix) =>
    list(prefix, /^[\da-f]{38}$/).map((rest) => prefix + rest),
  );
  const packs = list('pack', /^pack-.*\.idx$/).map((name): [string, string[]] => {
    const index = readFileSync(join(gitDirectory, 'objects', 'pack', name));
    const ids = Array.from({ length: index.readUInt32BE(INDEX_IDS_OFFSET - 4) }, (_, position) => {
      const start = INDEX_IDS_OFFSET + position * ID_BYTES;
      return index.toString('hex', start, start + ID_BYTES);
    });
    return [name.slice(0, -'.idx'.length), ids];
  });
  return { looseIds, idsByPack: new Map(packs) };
}

export function describeObjects(gitDirectory: string, ids: string[]): { id: string; type: string; size: number }[] {
  if (ids.length === 0) return [];
  const output = gitSync(['--git-dir=.', 'cat-file', '--batch-check', '--buffer'], gitDirectory, {
    input: ids.join('\n'),
  });
  const records = output.toString().trimEnd().split('\n');
  return records
    .map((record) => record.split(' '))
    .map(([id = '', type = '', size]) => ({ id, type, size: Number(size) }));
}

/** It skips an object that another process has removed meanwhile. */
export function* readObjects(gitDirectory: string, ids: string[]): Generator<[id: string, content: Buffer]> {
  for (let first = 0; first < ids.length; first += BATCH_SIZE) {
    const input = ids.slice(first, first + BATCH_SIZE).join('\n');
    const output = gitSync(['--git-dir=.', 'cat-file', '--batch', '--buffer'], gitDirectory, { input });
    for (let offset = 0; offset < output.length; ) {
      const start = output.indexOf('\n', offset) + 1;
      const [id = '', , size] = output.toString('latin1', offset, start - 1).split(' ');
      offset = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) yield [id, output.subarray(start, offset - 1)];
    }
  }
}

/** The regular files that a tree object names. */
export function* parseTree(tree: Buffer): Generator<{ name: string; id: string }> {
  for (let offset = 0; offset < tree.length; ) {
    const end = tree.indexOf(0, offset);
    const header = tree.toString('latin1', offset, end);
    offset = end + 1 + ID_BYTES;
    if (header.startsWith('100'))
      yield { name: header.slice('100644 '.length), id: tree.toString('hex', end + 1, offset) };
  }
}

/** A pack that holds one of `ids` is written again without it. Returns the names of the packs that are left. */
export function removeObjects(gitDirectory: string, local: LocalObjects, ids: ReadonlySet<string>): string[] {
  const objectsDirectory = join(gitDirectory, 'objects');
  for (const id of local.looseIds) if (ids.has(id)) rmSync(getLoosePath(objectsDirectory, id), { force: true });
  return [...local.idsByPack].flatMap(([pack, packedIds]) => {
    const remaining = packedIds.filter((id) => !ids.has(id));
    if (remaining.length === packedIds.length) return pack;
    const args = ['--git-dir=.', 'pack-objects', '-q', '--window=0', 'objects/pack/pack'];
    const checksum =
      remaining.length > 0 &&
      gitSync(args, gitDirectory, { input: `${remaining.join('\n')}\n` })
        .toString()
        .trim();
    try {
      for (const extension of ['pack', 'idx', 'rev', 'bitmap', 'mtimes'])
        rmSync(join(objectsDirectory, 'pack', `${pack}.${extension}`), { force: true });
    } catch (error) {
      throwUnlessHeld(error);
    }
    return checksum ? `pack-${checksum}` : [];
  });
}
