import type { OwnGit } from '../../workspace/own-git.ts';
import { branchOf, ledgerRefOf, readOrder } from './order.ts';
import type { Sighting } from './protocol.ts';

/**
 * How the refs of a goal that no worker is at differ from the commits that its last shift reported, or null.
 * Equal commit ids prove the whole content, so nothing is fetched.
 */
export async function findRefMismatch(
  git: OwnGit,
  { order: signed, report, phase, problem }: Sighting,
): Promise<string | null> {
  const isFinal = report?.status === 'done' || report?.status === 'cancelled';
  if (!report || problem || !(phase === 'idle' || (phase === 'closed' && isFinal))) return null;
  const order = readOrder(signed);
  const refs = [
    { remote: order.ledgers, ref: ledgerRefOf(order), expected: report.checkpoint, mayBeDeleted: isFinal },
    {
      remote: order.repository,
      ref: `refs/heads/${branchOf(order)}`,
      expected: report.branchCommit,
      mayBeDeleted: true,
    },
  ];
  const mismatches = await Promise.all(
    refs.map(async ({ remote, ref, expected, mayBeDeleted }) => {
      if (!expected) return [];
      const { code, stdout } = await git.run(['ls-remote', '--', remote, ref], { accept: () => true });
      // Reading a status needs no access to the remote.
      if (code !== 0) return [];
      const records = stdout
        .toString()
        .split('\n')
        .map((line) => line.split('\t'));
      const actual = records.find(([, name]) => name === ref)?.[0];
      if (actual === expected || (!actual && mayBeDeleted)) return [];
      return `${ref} ${actual ? `is at ${actual.slice(0, 12)}` : 'is deleted'}, but its worker left it at ${expected}.`;
    }),
  );
  return mismatches.flat().join(' ') || null;
}
