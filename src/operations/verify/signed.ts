import { findProtection } from '../../checks/protection/find.ts';
import { rolesOf } from '../../checks/protection/protection.ts';
import { projectFiles } from '../../checks/seal/draft.ts';
import type { Site } from '../../checks/site.ts';
import { commandCriteria } from '../../goal/contract/terms.ts';
import type { Receipt } from '../../goal/receipt/receipt.ts';
import { asCheckedOut, hasId, snapshotOfCommit, workingContent } from '../../workspace/checkout.ts';
import type { Change } from '../../workspace/object-store.ts';
import { Repository } from '../../workspace/repository.ts';

/** The signed snapshot, as far as it can be put together without the ledger that holds it. */
export interface Signed {
  /** The reference commit. */
  origin: string;
  /** That commit, with the protected files that the receipt says were signed differently. */
  snapshot: string;
  /** Files that were signed uncommitted, and for which the agent's later version stands in. */
  standIns: string[];
  /** Protected files and submodules that could not be had as signed. */
  lost: string[];
  /** Files that the branch commits among the installed dependencies. */
  planted: string[];
}

/** `isBase`: the reviewer named it. Otherwise it is the commit that brought the receipt, if there is one. */
export interface Reference {
  commit: string | undefined;
  isBase: boolean;
}

export async function findSigned(
  site: Site,
  left: string,
  { commit, isBase }: Reference,
  receipt: Receipt | null,
): Promise<Signed> {
  const { root, snapshots } = site;
  const { store } = snapshots;
  const repository = new Repository(root);
  const {
    tree: origin,
    moved,
    planted,
  } = commit ? await snapshotOfCommit(store, repository, commit, left) : { tree: left, moved: [], planted: [] };
  const inOrigin = store.filesIn(origin);
  const { asSigned = {}, asLeft = {} } = receipt?.protected ?? {};
  const differences = await store.changes(origin, left);
  const differenceAt = new Map(differences.map((change) => [change.path, change]));
  const [edits, standIns, lost]: [Pick<Change, 'raw' | 'after'>[], string[], string[]] = [[], [], []];

  const inHistory = async (path: string, id: string, range: string): Promise<Buffer | null> => {
    for (const other of commit ? await repository.commitsOf(path, range) : []) {
      const content = await repository.fileAt(other, path);
      if (content && hasId(content, id)) return content;
    }
    return null;
  };

  for (const [path, id] of Object.entries(asSigned)) {
    if (inOrigin.get(path) === id) continue;
    const raw = Buffer.from(path).toString('latin1');
    const difference = differenceAt.get(path);
    // A receipt is outside text, so only a path that the snapshots hold is read from the disk.
    const isPresent = difference ? difference.after !== null : inOrigin.has(path);
    const working = isPresent ? workingContent(root, raw) : null;
    const onBranch = async (wanted: string): Promise<Buffer | null> =>
      working && hasId(working, wanted) ? working : inHistory(path, wanted, isBase ? `${commit}..HEAD` : 'HEAD');

    let content = await onBranch(id);
    // Either the base has it in other line endings, or it has moved on since the signature. It governs.
    if (!content && isBase && (await inHistory(path, id, commit as string))) continue;
    if (!content && asLeft[path] && !(isBase && asLeft[path] === inOrigin.get(path))) {
      content = await onBranch(asLeft[path]);
      if (content) standIns.push(path);
    }
    if (!content) lost.push(path);
    else if (difference || content !== working) {
      const mode = (difference?.after ?? difference?.before)?.mode ?? (await modeAt(site, origin, path));
      edits.push({ raw, after: { mode, object: await store.write(asCheckedOut(content, working)) } });
    }
  }

  const edited = await store.edit(origin, edits);
  const isProtected = await protectionIn(site, edited);
  const deleted = differences.filter(({ path, after }) => receipt && !after && !asSigned[path] && isProtected(path));
  const holdsProtected = (folder: string): boolean =>
    [...inOrigin.keys()].some((path) => path.startsWith(`${folder}/`) && isProtected(path));
  return {
    origin,
    snapshot: await store.edit(edited, deleted),
    standIns,
    planted,
    lost: [...lost, ...moved.filter(holdsProtected)],
  };
}

async function modeAt({ snapshots: { store } }: Site, tree: string, path: string): Promise<string> {
  return (await store.line(['--literal-pathspecs', 'ls-tree', tree, '--', path])).slice(0, 6) || '100644';
}

async function protectionIn(site: Site, snapshot: string): Promise<(path: string) => boolean> {
  const files = await projectFiles(site, snapshot);
  const commands = commandCriteria(site.contract.criteria).filter(({ replaces }) => !replaces);
  const protections = await Promise.all(commands.map(({ run }) => findProtection(run, files)));
  const roles = protections.map((protection) => rolesOf(protection, site.contract));
  return (path) => roles.some((roleOf) => roleOf(path));
}
