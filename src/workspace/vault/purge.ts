import { JsonFile } from '../json-file.ts';
import type { ObjectStore } from '../object-store.ts';
import { hasPrivateKey, hasSecretName, MAX_KEY_FILE_BYTES } from '../secret-files.ts';
import { describeObjects, listLocalObjects, parseTree, readObjects, removeObjects } from './local-objects.ts';

/** Most of a project is such files, and none is a key file, so they are not read. */
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|[ch](?:pp)?|swift|vue|s?css|html|md|svg|png|jpe?g)$/;

export interface PurgePolicy {
  /** Whether to encrypt a blob whatever its name and content are. */
  isPrivate(id: string): boolean;
  /** Blobs that need not be kept at all. Each has a reference in the vault. */
  referencedIds: ReadonlySet<string>;
}

const SECRET_FILES_ONLY: PurgePolicy = { isPrivate: () => false, referencedIds: new Set() };

/**
 * Moves the secret files among a store's own objects into its vault. It reads only objects that it has not seen, and
 * calls `getPolicy` only if there are any.
 */
export function purgeSecrets(store: ObjectStore, getPolicy = (): PurgePolicy => SECRET_FILES_ONLY): void {
  const { folder, vault } = store;
  const scannedFile = new JsonFile<string[]>(folder, 'purge-scanned.json', []);
  const scanned = new Set(scannedFile.read());
  const local = listLocalObjects(folder);
  const newIds = [
    ...local.looseIds.filter((id) => !scanned.has(id)),
    ...[...local.idsByPack].flatMap(([pack, ids]) => (scanned.has(pack) ? [] : ids)),
  ];
  if (newIds.length === 0) return;

  const { isPrivate, referencedIds } = getPolicy();
  const localIds = new Set([...local.looseIds, ...[...local.idsByPack.values()].flat()]);
  const candidates = [...findSecretBlobs(folder, newIds, isPrivate), ...vault.listRecords().keys()];
  const secretIds = new Set(candidates.filter((id) => localIds.has(id)));
  const encryptedIds = [...secretIds].filter((id) => !referencedIds.has(id));
  for (const [id, content] of readObjects(folder, encryptedIds)) vault.addEncrypted(id, content);
  const packs = removeObjects(folder, local, secretIds);
  scannedFile.write([...packs, ...local.looseIds.filter((id) => !secretIds.has(id))]);
}

function findSecretBlobs(gitDirectory: string, ids: string[], isPrivate: PurgePolicy['isPrivate']): string[] {
  const objects = describeObjects(gitDirectory, ids);
  const blobs = objects.filter(({ type }) => type === 'blob');
  const secretIds = new Set(blobs.map(({ id }) => id).filter(isPrivate));
  const [sourceIds, otherIds] = [new Set<string>(), new Set<string>()];
  const treeIds = objects.flatMap(({ id, type }) => (type === 'tree' ? id : []));
  for (const [, tree] of readObjects(gitDirectory, treeIds)) {
    for (const { name, id } of parseTree(tree))
      (hasSecretName(name) ? secretIds : SOURCE_FILE.test(name) ? sourceIds : otherIds).add(id);
  }
  const unknownIds = blobs.flatMap(({ id, size }) =>
    size <= MAX_KEY_FILE_BYTES && !secretIds.has(id) && (otherIds.has(id) || !sourceIds.has(id)) ? id : [],
  );
  for (const [id, content] of readObjects(gitDirectory, unknownIds)) if (hasPrivateKey(content)) secretIds.add(id);
  // An empty .env is the same blob as every other empty file.
  for (const { id, size } of blobs) if (size === 0) secretIds.delete(id);
  return [...secretIds];
}
