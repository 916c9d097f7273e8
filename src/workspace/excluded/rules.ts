import { type RawPath, readable } from '../git.ts';
import { JsonFile } from '../json-file.ts';
import type { ObjectStore } from '../object-store.ts';

/** What keeps a file out of a goal's snapshots once the agent has changed the ignore rules. */
export interface ExclusionRules {
  /** Files, and directories with a trailing slash, that were excluded at some time since signing. */
  pinned: RawPath[];
  /** The last snapshot whose .gitignore files no agent had changed. */
  trustedTree: string | null;
  isChangedByAgent: boolean;
}

export const NO_EXCLUSION_RULES: ExclusionRules = { pinned: [], trustedTree: null, isChangedByAgent: false };

export function openExclusionRules({ folder }: ObjectStore): JsonFile<ExclusionRules> {
  return new JsonFile(folder, 'exclusion-rules.json', NO_EXCLUSION_RULES);
}

export function isIgnoreFile(path: string): boolean {
  return path === '.gitignore' || path.endsWith('/.gitignore');
}

/** Those of `paths` that the .gitignore files of `tree` ignore. */
export async function filterIgnoredIn(store: ObjectStore, tree: string, paths: RawPath[]): Promise<RawPath[]> {
  if (paths.length === 0) return [];
  const { createSignedRuleFilter } = await import('../commits/ignore-rules.ts');
  const filter = createSignedRuleFilter(store.root, (file) => store.textAt(tree, file));
  const ignored = new Set(await filter(paths.map(readable)));
  return paths.filter((raw) => ignored.has(readable(raw)));
}
