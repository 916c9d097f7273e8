import { join } from 'node:path';
import { blankOut } from '../../guard/secrets.ts';
import { parseRawDiff } from '../object-store.ts';
import type { OwnGit } from '../own-git.ts';
import { inScratchFolder } from '../scratch-folder.ts';
import { type Candidate, type CommitPolicy, type Rejection, screenCandidates } from './screening.ts';

/**
 * Screens each commit of `tip` that neither a trusted commit nor a remote has, and returns a tip whose history holds
 * nothing that `policy` rejects. Authors, dates and all other changes stay. A clean history keeps its ids.
 */
export async function rewriteHistory(
  git: OwnGit,
  policy: CommitPolicy,
  tip: string,
): Promise<{ tip: string; rejections: Rejection[] }> {
  if (policy.trustedCommits.includes(tip)) return { tip, rejections: [] };
  const range = [tip, '--not', ...policy.trustedCommits, '--remotes', '--'];
  const listing = await git.line(['rev-list', '--reverse', '--topo-order', '--parents', ...range]);
  const replacements = new Map<string, string>();
  const allRejections: Rejection[] = [];
  for (const [commit = '', ...oldParents] of listing.split('\n').flatMap((line) => (line ? [line.split(' ')] : []))) {
    const parents = oldParents.map((parent) => replacements.get(parent) ?? parent);
    const rejections = await screenCandidates(git, policy, await listCandidates(git, policy, commit, parents));
    allRejections.push(...rejections);
    const original = (await git.run(['cat-file', 'commit', commit])).stdout.toString();
    const headerLength = original.indexOf('\n\n');
    const oldMessage = original.slice(headerLength);
    const message = blankOut(oldMessage, policy.findSecrets(oldMessage));
    if (rejections.length === 0 && String(parents) === String(oldParents) && message === oldMessage) continue;
    const header = [
      `tree ${await writeTreeWithout(git, commit, rejections)}`,
      ...parents.map((parent) => `parent ${parent}`),
      // A signature would no longer match.
      ...original
        .slice(0, headerLength)
        .split('\n')
        .filter((line) => /^(?:author|committer) /.test(line)),
    ];
    const input = header.join('\n') + message;
    replacements.set(commit, await git.line(['hash-object', '-t', 'commit', '-w', '--stdin'], { input }));
  }
  return { tip: replacements.get(tip) ?? tip, rejections: allRejections };
}

/** What `commit` has and none of `parents` does. */
async function listCandidates(
  git: OwnGit,
  policy: CommitPolicy,
  commit: string,
  parents: string[],
): Promise<Candidate[]> {
  const diffs = await Promise.all(
    (parents.length > 0 ? parents : [policy.trustedCommits[0]]).map(async (parent) => {
      const { stdout } = await git.run([
        'diff-tree',
        '-r',
        '-z',
        '--no-renames',
        '--ignore-submodules=none',
        parent,
        commit,
      ]);
      return parseRawDiff(stdout);
    }),
  );
  const [first = [], ...others] = diffs;
  const otherPaths = others.map((diff) => new Set(diff.map(({ raw }) => raw)));
  return first.flatMap(({ raw, before, after }) =>
    after && otherPaths.every((paths) => paths.has(raw)) ? { raw, before, after } : [],
  );
}

function writeTreeWithout(git: OwnGit, commit: string, rejections: Rejection[]): Promise<string> {
  return inScratchFolder(async (directory) => {
    const env = { GIT_INDEX_FILE: join(directory, 'index') };
    await git.run(['read-tree', commit], { env });
    await git.revertEntries(rejections, env.GIT_INDEX_FILE);
    return git.line(['write-tree'], { env });
  });
}
