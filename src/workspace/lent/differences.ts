import { digestOf, settledStampOf, stampOf } from './content.ts';
import type { SignedFiles } from './fingerprints.ts';
import { type Entry, walk } from './walk.ts';

/** A lent file or link that is not as signed. */
export interface Difference {
  path: string;
  digest: string;
  change: 'added' | 'changed';
  isLink: boolean;
}

/** A reinstall moves every stamp for good. Remembering the last comparison makes that cost one hashing. */
let lastHashed: SignedFiles = new Map();

export async function findDifferences(
  root: string,
  lent: readonly string[],
  signed: SignedFiles,
): Promise<{ paths: string[]; differences: Difference[] }> {
  const paths: string[] = [];
  const differences: Difference[] = [];
  const hashed: SignedFiles = new Map();
  const compare = async (entry: Entry): Promise<void> => {
    const { path, place, stats } = entry;
    const last = lastHashed.get(place);
    const now = last?.stamp === stampOf(stats) ? last : { stamp: settledStampOf(stats), digest: await digestOf(entry) };
    hashed.set(place, now);
    if (now.digest === signed.get(path)?.digest) return;
    const change = signed.has(path) ? 'changed' : 'added';
    differences.push({ path, digest: now.digest, change, isLink: stats.isSymbolicLink() });
  };
  await walk(root, lent, (entry) => {
    if (entry.stats.isDirectory()) return undefined;
    paths.push(entry.path);
    return signed.get(entry.path)?.stamp === stampOf(entry.stats) ? undefined : compare(entry);
  });
  lastHashed = hashed;
  return { paths, differences };
}
