import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isFinal } from '../../goal/state/standing.ts';
import { Chain } from '../../ledger/chain.ts';
import { allEntries } from '../../ledger/registry.ts';
import { Goal } from '../../loop/goal.ts';
import { purgeGoalStore } from '../../loop/proof/stored-secrets.ts';
import { draftsFolder } from '../../research/records/drafts.ts';
import { expire, type Freed } from '../../tools/expiry.ts';
import { cacheFolder } from '../../tools/memory/search-cache.ts';
import { resultsFolder } from '../../tools/results/store.ts';
import { expireEdits } from '../../tools/undo/expire.ts';
import { ObjectStore } from '../../workspace/object-store.ts';
import { discard } from '../../workspace/scratch-folder.ts';
import { copiesFolder, expireSpares } from '../../workspace/spare-copy.ts';
import { purgeSecrets } from '../../workspace/vault/purge.ts';
import type { Project } from '../project.ts';

/** A draft's store that has changed since may be in the middle of its signing. */
const DRAFT_IDLE_MS = 3600_000;

/** Deletes what has expired, on which no signature or receipt rests, and purges secret files from the stores. */
export async function gc(project: Project): Promise<{ results: Freed; caches: Freed; drafts: Freed; edits: number }> {
  const { home } = project;
  expireSpares(copiesFolder(home));
  const [caches, drafts] = [expire(cacheFolder(home)), expire(draftsFolder(home))];
  const edits = await expireEdits(home);
  purgeStores(project);
  return { results: expire(resultsFolder(home)), caches, drafts, edits };
}

/** A goal does this for itself as it ends, unless it ended under format 1 or its process was killed. */
function purgeStores(project: Project): void {
  const { home, caller } = project;
  const stores = join(home, 'snapshots');
  if (!existsSync(stores)) return;
  const entries = new Map(allEntries(project.database).map((entry) => [entry.id, entry]));
  for (const name of readdirSync(stores).filter((each) => existsSync(join(stores, each, 'HEAD')))) {
    const entry = entries.get(name);
    if (!entry) {
      purgeSecrets(new ObjectStore(join(stores, name), home));
      continue;
    }
    const chain = new Chain(project.database, entry);
    const { standing } = chain.state;
    const isIdle = Date.now() - statSync(join(stores, name)).mtimeMs > DRAFT_IDLE_MS;
    if (!isFinal(standing) && !(standing.status === 'draft' && isIdle)) continue;
    purgeGoalStore(new Goal(chain, caller.env));
    discard(join(copiesFolder(home), name));
  }
}
