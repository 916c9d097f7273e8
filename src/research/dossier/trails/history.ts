import { messageOf } from '../../../goal/refusal.ts';
import { formatCount } from '../../../goal/units.ts';
import { type Commit, readLog } from '../../../sources/git-log.ts';
import type { Desk } from '../../desk.ts';
import type { DossierNode } from '../dossier.ts';
import { fileEntity, patternOf } from '../entities.ts';
import { type Ground, inTurn, type Lead, type Trail } from '../lead.ts';

const MOST_COMMITS = 3000;
const MOST_FOR_A_NODE = 50;
/** A commit that touches more, such as an import or a reformatting, says nothing of how its files relate. */
const SWEEPING = 50;

/** The newest commits. A project with no repository, or no commit, has none. */
export async function historyOf({ context, library, run }: Desk): Promise<Commit[]> {
  try {
    const { commits } = await readLog(
      { ...context, signal: run.signal },
      ['--relative', `--max-count=${MOST_COMMITS}`],
      'HEAD',
    );
    if (commits.length === MOST_COMMITS)
      library.note(`Only the newest ${formatCount(MOST_COMMITS)} commits were read.`);
    return commits.map((commit) => ({ ...commit, hash: commit.hash.slice(0, 12) }));
  } catch (error) {
    if (!/not a git repository|bad revision/.test(messageOf(error))) library.note(messageOf(error));
    return [];
  }
}

export function historyTrail(ground: Ground, commits: readonly Commit[]): Trail {
  const leadsOf = (node: DossierNode): Lead[] => {
    const { type, name } = node;
    if (type === 'commit')
      return commits.filter(({ hash }) => hash === name).flatMap((commit) => partsOf(ground, commit));
    const pattern = patternOf(node);
    const leads = commits.flatMap(({ hash, title, body, author, files }): Lead[] => {
      const commit = { entity: { type: 'commit', name: hash, about: title }, at: hash } as const;
      if (type === 'user' && author.toLowerCase() === name.toLowerCase()) return [{ ...commit, relation: 'wrote' }];
      if ((type === 'file' || type === 'decision') && files.includes(name)) {
        const user: Lead = { entity: { type: 'user', name: author }, relation: 'worked on', isInward: true, at: hash };
        return [{ ...commit, relation: 'changed', isInward: true }, user];
      }
      return pattern?.test(`${title}\n${body}`) ? [{ ...commit, relation: 'mentions', isInward: true }] : [];
    });
    return leads.slice(0, MOST_FOR_A_NODE);
  };
  return (nodes) => inTurn(ground, nodes, leadsOf);
}

function partsOf(ground: Ground, { hash: at, author, files }: Commit): Lead[] {
  const changed = files.length > SWEEPING ? [] : files.filter((path) => ground.index.get(path));
  return [
    { entity: { type: 'user', name: author }, relation: 'wrote', isInward: true, at },
    ...changed.map((path) => ({ entity: fileEntity(ground, path), relation: 'changed', at })),
  ];
}
