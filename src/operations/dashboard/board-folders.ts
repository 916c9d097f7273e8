import { digestOf } from '../../ledger/digest.ts';
import type { Place } from '../../ledger/registry.ts';
import { readGoalFile } from '../../workspace/goal-folder.ts';
import { folderIdentity, namesInGoals } from '../../workspace/project.ts';

/** What a project's folder says that the ledger cannot. */
export interface Folder extends Place {
  id: string;
  isThere: boolean;
  /** The digest of each goal file that has no history yet. */
  drafts: Map<string, string>;
}

/** `known` holds `<folder>/<slug>` for each goal that has a history. */
export function lookAt({ root, folder }: Place, known: ReadonlySet<string>): Folder {
  const place = { root, folder, id: idOf(folder), isThere: false, drafts: new Map<string, string>() };
  try {
    place.isThere = folderIdentity(root) === folder;
    for (const slug of place.isThere ? namesInGoals(root) : []) {
      const file = known.has(`${folder}/${slug}`) ? null : readGoalFile(root, slug);
      if (file) place.drafts.set(slug, digestOf(file));
    }
  } catch {
    // One project that cannot be read must not hide the others.
  }
  return place;
}

export function idOf(folder: string): string {
  return digestOf(folder).slice(0, 12);
}
