import { posix } from 'node:path';
import { groupBy } from '../../../goal/group-by.ts';
import { UNDECLARED, unexplained } from '../declarations.ts';
import type { Difference } from '../differences.ts';
import type { Inquiry, Judge } from '../inquiry.ts';
import { destinationOf, identityOf, type NodePackage, packageFolderOf, readPackage } from './packages.ts';
import type { NodeProject } from './project.ts';

const BOOKKEEPING =
  /(^|\/)node_modules\/(\.package-lock\.json|\.modules\.yaml|\.pnpm\/lock\.yaml|\.pnpm-workspace-state[^/]*\.json|\.yarn-integrity|\.yarn-state\.yml|\.package-map\.json)$|\/\.DS_Store$/;
/** These are judged by where they lead, and only if a check runs them. */
const LAUNCHER = /(^|\/)node_modules\/\.bin\/[^/]+$/;
/** Which version pnpm hoists here can vary from one install to the next. */
const HOISTED = '/.pnpm/node_modules/';

export function nodeJudge(project: NodeProject, { root, loans, signed, signedFiles }: Inquiry): Judge {
  const { declarations } = project;
  const signedAt = new Map(signed.packages.map((found) => [found.folder, found]));
  const withFiles = signed.packages.filter(({ folder }) => !signedFiles.has(folder));
  const signedCopies = groupBy(withFiles, identityOf);
  const known = new Map<string, NodePackage>();
  const packageAt = (folder: string): NodePackage => {
    const found = known.get(folder) ?? readPackage(root, folder);
    known.set(folder, found);
    return found;
  };

  /** Whether something else has taken the place of a package that is still asked for. */
  const isSwapped = (now: NodePackage): boolean => {
    const before = signedAt.get(now.folder);
    if (!before || identityOf(before) === identityOf(now) || declarations.standing(before) === 'undeclared')
      return false;
    return before.name === now.name
      ? project.isUntouched && !now.folder.includes(HOISTED)
      : !project.isRedeclared(now.key);
  };

  const judgeLink = (now: NodePackage, destination: string): string | null => {
    if (packageFolderOf(destination) === destination) {
      return isSwapped(now) ? 'now leads to another package, but its lockfile entry did not change' : null;
    }
    const before = signedAt.get(now.folder);
    const displaces = before && !signedFiles.has(now.folder) && declarations.standing(before) !== 'undeclared';
    const isDeclared = project.links(now.key, destination) && (!displaces || project.isRedeclared(now.key));
    return isDeclared ? null : "leads into the project's own files, but no manifest links it there";
  };

  const judgeFile = ({ path, digest, change }: Difference, now: NodePackage): string | null => {
    const standing = declarations.standing(now);
    if (standing === 'redeclared') return null;
    if (standing === 'undeclared') {
      // A package may bring a node_modules of its own, which most lockfiles leave out.
      const outer = packageFolderOf(posix.dirname(now.folder));
      const isBundled = outer && judgeFile({ path, digest, change, isLink: false }, packageAt(outer)) === null;
      return isBundled ? null : UNDECLARED;
    }
    const copies = signedCopies.get(identityOf(now));
    const inside = path.slice(now.folder.length);
    const isHonest = copies
      ? copies.some(({ folder }) => signedFiles.get(folder + inside)?.digest === digest)
      : standing === 'movable' || !signedAt.has(now.folder);
    return isHonest && !isSwapped(now) ? null : unexplained(change);
  };

  return async (difference) => {
    const { path, isLink } = difference;
    if (BOOKKEEPING.test(path) || LAUNCHER.test(path)) return null;
    const folder = packageFolderOf(path);
    if (!folder) return UNDECLARED;
    const now = packageAt(folder);
    const destination = isLink && path === folder ? destinationOf(root, loans, path) : null;
    const isMisnamed = now.key !== now.name && !project.mentions(now.key);
    if (isMisnamed && path.startsWith(`${folder}/`) && !packageFolderOf(posix.dirname(folder))) return UNDECLARED;
    if (destination === null) return judgeFile(difference, now);
    return isMisnamed && packageFolderOf(destination) ? UNDECLARED : judgeLink(now, destination);
  };
}
