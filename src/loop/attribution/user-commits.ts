import { asCheckedOut, workingContent } from '../../workspace/checkout.ts';
import { statPath } from '../../workspace/file-modes.ts';
import type { RawPath } from '../../workspace/git.ts';
import type { Change, Entry, ObjectStore } from '../../workspace/object-store.ts';
import { listCommittedChanges, type ReflogEntry } from '../../workspace/reflog.ts';
import { Repository } from '../../workspace/repository.ts';
import { mergeFile } from '../../workspace/restore.ts';

export interface CommittedFile {
  /** The file as it was before the turn, with the user's commits applied. */
  version: Entry | null;
  /** The last of those commits. */
  entry: ReflogEntry;
}

/** What the user's `entries` did to the files that a turn changed. */
export async function findCommittedFiles(
  store: ObjectStore,
  entries: readonly ReflogEntry[],
  turnChanges: readonly Change[],
): Promise<Map<RawPath, CommittedFile>> {
  const changesByPath = new Map(turnChanges.map((change) => [change.raw, change]));
  const files = new Map<RawPath, CommittedFile>();
  for (const entry of entries) {
    for (const committed of await listCommittedChanges(store.root, entry)) {
      const { raw } = committed;
      const change = changesByPath.get(raw);
      if (!change) continue;
      // Line endings and filters make a commit's content differ from the file that it was made from.
      const isUntouchedSince = entry.isCommit && (statPath(store.root, raw)?.ctimeMs ?? Infinity) < entry.earliestAt;
      if (committed.after?.object === change.after?.object || isUntouchedSince) {
        files.set(raw, { version: change.after, entry });
      } else if (entry.isCommit) {
        const earlier = files.get(raw);
        files.set(raw, {
          version: await applyCommit(store, committed, earlier ? earlier.version : change.before),
          entry,
        });
      }
    }
  }
  return files;
}

/** Applies one file's change in the repository to `version`, which may hold edits that the user has not committed. */
async function applyCommit(
  store: ObjectStore,
  { raw, before, after }: Change,
  version: Entry | null,
): Promise<Entry | null> {
  const working = workingContent(store.root, raw);
  const importEntry = async (entry: Entry | null): Promise<Entry | null> => {
    if (!entry) return null;
    const [content = Buffer.alloc(0)] = await new Repository(store.root).contentsOf([entry.object]);
    return { mode: entry.mode, object: await store.write(asCheckedOut(content, working)) };
  };
  const [base, theirs] = await Promise.all([importEntry(before), importEntry(after)]);
  return (await mergeFile(store, version, base, theirs)) ?? theirs;
}
