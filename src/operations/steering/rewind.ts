import type { Actor } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Author } from '../../goal/views/preview-words.ts';
import { Authorship } from '../../loop/attribution/history.ts';
import { planRewind } from '../../loop/attribution/plan-rewind.ts';
import type { Goal } from '../../loop/goal.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { getPosition, openTracker } from '../../loop/proof/excluded-files.ts';
import { discardCopiesIfFinal } from '../../loop/proof/site.ts';
import { claimFolder } from '../../loop/runner.ts';
import type { JournalEntry } from '../../workspace/excluded/journal.ts';
import {
  findLastStandaloneRewind,
  planExcludedRestoration,
  restoreExcluded,
} from '../../workspace/excluded/restore.ts';
import { readable } from '../../workspace/git.ts';
import { applyModeChanges, ModeTable } from '../../workspace/mode-table.ts';
import { type FileChange, summarise } from '../../workspace/object-store.ts';
import { restore } from '../../workspace/restore.ts';
import { turnOf } from '../inspecting/turn.ts';
import { type Consent, openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';

/** A number is the end of that iteration; `undo` is the moment before the last rewind; `ignored` is the start, for ignored and oversize files only. */
export type RewindTarget = 'start' | 'best' | 'undo' | 'ignored' | number;

type SnapshotTarget = Exclude<RewindTarget, 'ignored'>;

export interface Rewind {
  slug: string;
  target: string;
  /** A change whose `author` is unknown may be the user's. */
  files: (FileChange & { author: Author })[];
  /** Files and directories that only get their mode back, such as "600". */
  modes: { path: string; mode: string }[];
  /** Left as they are, because a person changed them too, or may have. */
  kept: string[];
  /** Ignored or oversize files that have no backup. */
  lost: string[];
  /** The other files in which the user's changes stay. */
  userFiles: string[];
  /** Outward actions since then. No rewind takes them back. */
  lasting: { action: string; iteration: number; remedy: string }[];
}

export interface RewindRequest {
  slug?: string;
  to: RewindTarget;
  consent: Consent<Rewind>;
}

/** Takes back the agent's work and keeps a person's. Usage and history stay, so a rewind can itself be undone. */
export async function rewind(project: Project, { slug, to, consent }: RewindRequest): Promise<Rewind> {
  const { goal, actor } = await openForPerson(project, project.pick(slug), 'rewind');
  try {
    const standaloneAt = to === 'undo' ? findLastStandaloneRewind(openTracker(goal)) : 0;
    if (standaloneAt > (goal.chain.latest('rewound')?.at ?? 0))
      return await rewindExcluded(
        goal,
        'before the last rewind',
        (entry) => entry.standaloneAt === standaloneAt,
        consent,
      );
    if (to === 'ignored')
      return await rewindExcluded(goal, 'the start (ignored and large files only)', () => true, consent);
    return await rewindGoal(goal, actor, to, consent);
  } finally {
    discardCopiesIfFinal(goal);
  }
}

async function rewindGoal(goal: Goal, actor: Actor, to: SnapshotTarget, consent: Consent<Rewind>): Promise<Rewind> {
  const { chain, snapshots } = goal;
  claimFolder(goal);
  const { snapshot, seq, target } = locate(goal, to);
  const authorship = new Authorship(goal, seq);
  const restoration = await planRewind(goal, snapshot, authorship);
  const tracker = openTracker(goal);
  const excluded = planExcludedRestoration(tracker, (entry) => entry.seq >= seq, getPosition(goal));
  // What an undo brings back was written before the last rewind.
  const authors = to === 'undo' ? new Authorship(goal, 0) : authorship;
  const rewritten = new Set(restoration.changes.map(({ raw }) => raw));
  const modeChanges = new ModeTable(snapshots.store).listModeChanges().filter(({ raw }) => !rewritten.has(raw));
  const preview = {
    slug: goal.slug,
    target,
    files: [
      ...restoration.changes.map((change) => ({ ...summarise(change), author: authors.getAuthor(change.path) })),
      ...excluded.files,
    ],
    modes: modeChanges.map(({ raw, mode }) => ({ path: readable(raw), mode: mode.toString(8) })),
    kept: [...restoration.kept, ...excluded.kept],
    lost: excluded.lost,
    userFiles: restoration.userPaths,
    lasting: outwardSince(goal, seq),
  };
  if (preview.files.length + preview.modes.length === 0) return preview;
  await consent(preview);

  claimFolder(goal);
  applyModeChanges(goal.root, modeChanges);
  if (preview.files.length === 0) return preview;
  // Recorded first: if the restore is interrupted, `recover` completes it, and what was there before can still be reached.
  await restore(snapshots, restoration, () => {
    chain.execute({ type: 'rewind', from: restoration.from, to: restoration.to, target }, actor);
  });
  await restoreExcluded(tracker, excluded, getPosition(goal));
  writeTrail(goal);
  return preview;
}

/** It changes no snapshot, so the goal keeps its status and its evidence. */
async function rewindExcluded(
  goal: Goal,
  target: string,
  isSince: (entry: JournalEntry) => boolean,
  consent: Consent<Rewind>,
): Promise<Rewind> {
  claimFolder(goal);
  const tracker = openTracker(goal);
  const excluded = planExcludedRestoration(tracker, isSince, getPosition(goal));
  const { files, kept, lost } = excluded;
  const preview = { slug: goal.slug, target, files, modes: [], kept, lost, userFiles: [], lasting: [] };
  if (files.length === 0) return preview;
  await consent(preview);
  claimFolder(goal);
  await restoreExcluded(tracker, excluded, { ...getPosition(goal), standaloneAt: Date.now() });
  return preview;
}

function locate(goal: Goal, to: SnapshotTarget): { snapshot: string; seq: number; target: string } {
  if (to === 'best') return locate(goal, goal.state.review.best?.iteration ?? 0);
  if (to === 'start' || to === 0) return { snapshot: goal.state.origin, seq: 0, target: 'the start' };
  if (to === 'undo') {
    const last = goal.chain.latest('rewound');
    if (last) return { snapshot: last.from, seq: last.seq, target: 'before the last rewind' };
    throw new Refusal('bad_input', `${goal.slug} has not been rewound.`, 'There is nothing to undo.');
  }
  const turn = turnOf(goal, to);
  return { snapshot: turn.to, seq: turn.seq, target: `the end of iteration ${to}` };
}

function outwardSince({ chain, state, contract }: Goal, seq: number): Rewind['lasting'] {
  return (state.acted.outward > 0 ? chain.since(seq, 'turn_intended') : []).flatMap(
    ({ intent: { step, iteration } }) => {
      if (!step || step.reach === 'local') return [];
      const { undo, rollback = '' } = contract.actions?.find(({ id }) => id === step.action) ?? {};
      return { action: step.action, iteration, remedy: undo ? `$ ${undo}` : rollback };
    },
  );
}
