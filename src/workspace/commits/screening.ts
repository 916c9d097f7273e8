import { type RawPath, readable } from '../git.ts';
import { pauseIfDue } from '../lent/walk.ts';
import type { Entry } from '../object-store.ts';
import type { OwnGit } from '../own-git.ts';
import { type FileSecret, filterNewSecrets, findFileSecrets, type SecretFinder } from './file-secrets.ts';
import type { IgnoreFilter } from './ignore-rules.ts';

export const GITLINK_MODE = '160000';
const BLOB_BATCH_SIZE = 64;
const MAX_REPORTED_OMISSIONS = 20;

/** What may be committed. */
export interface CommitPolicy {
  /** Commits that the user vouches for. Their history is not screened, and a secret that one of them holds is not new. */
  trustedCommits: [base: string, ...others: string[]];
  /** Applies to new files only: git ignores no tracked file. */
  filterIgnored: IgnoreFilter;
  /** Whether the submodule at `path` may be pinned to `commit`. */
  isPinAllowed(path: string, commit: string): Promise<boolean>;
  findSecrets: SecretFinder;
}

/** A path, relative to the repository's top, whose change a commit leaves out. */
export interface Omission {
  path: string;
  cause: 'ignored' | 'secret' | 'repository';
  /** For the user. It never holds the secret. */
  reason: string;
}

/** A path that a commit would add or change. */
export interface Candidate {
  raw: RawPath;
  before: Entry | null;
  /** An object that git has stored, a gitlink, or a function that reads the working file. */
  after: Entry | (() => Buffer);
}

export type Rejection = Omission & Pick<Candidate, 'raw' | 'before'>;

/** The candidates that `policy` keeps out of a commit. `git` runs at the repository's top. */
export async function screenCandidates(
  git: OwnGit,
  policy: CommitPolicy,
  candidates: Candidate[],
): Promise<Rejection[]> {
  const rejections = new Map<Candidate, Rejection>();
  const reject = (candidate: Candidate, cause: Omission['cause'], reason: string): void => {
    const { raw, before } = candidate;
    if (!rejections.has(candidate)) rejections.set(candidate, { raw, before, path: readable(raw), cause, reason });
  };
  const ignored = new Set(
    await policy.filterIgnored(candidates.flatMap(({ raw, before }) => (before ? [] : readable(raw)))),
  );
  const files: Candidate[] = [];
  for (const candidate of candidates) {
    const { raw, after } = candidate;
    if (ignored.has(readable(raw))) reject(candidate, 'ignored', 'ignored at signing');
    else if (typeof after === 'function' || after.mode !== GITLINK_MODE) files.push(candidate);
    else if (!(await policy.isPinAllowed(readable(raw), after.object)))
      reject(candidate, 'repository', 'a nested repository, or a submodule commit that is not pushed');
  }
  const secrets = await findCandidateSecrets(git, files, policy.findSecrets);
  for (const { candidate, kind } of await filterNewSecrets(git, policy.trustedCommits, secrets))
    reject(candidate, 'secret', `holds a secret: ${kind}`);
  return [...rejections.values()];
}

/** A bounded list for the user, with ignored files last. Undefined if nothing was left out. */
export function summarizeOmissions(omissions: readonly Omission[]): string[] | undefined {
  if (omissions.length === 0) return undefined;
  const sorted = omissions.toSorted((a, b) => Number(a.cause === 'ignored') - Number(b.cause === 'ignored'));
  const lines = sorted.slice(0, MAX_REPORTED_OMISSIONS).map(({ path, reason }) => `${path} (${reason})`);
  return sorted.length > lines.length ? [...lines, `${sorted.length - lines.length} more files`] : lines;
}

async function findCandidateSecrets(
  git: OwnGit,
  files: Candidate[],
  findSecrets: SecretFinder,
): Promise<(FileSecret & { candidate: Candidate })[]> {
  const secrets: (FileSecret & { candidate: Candidate })[] = [];
  for (let start = 0; start < files.length; start += BLOB_BATCH_SIZE) {
    const batch = files.slice(start, start + BLOB_BATCH_SIZE);
    const blobs = await git.readBlobs(batch.flatMap(({ after }) => (typeof after === 'function' ? [] : after.object)));
    for (const candidate of batch) {
      const content = typeof candidate.after === 'function' ? candidate.after() : (blobs.shift() as Buffer);
      for (const secret of findFileSecrets(readable(candidate.raw), content, findSecrets))
        secrets.push({ ...secret, candidate });
      await pauseIfDue();
    }
  }
  return secrets;
}
