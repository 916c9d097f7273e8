import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { type Change, Merge } from '../../settings/merge.ts';
import type { Piece } from '../../settings/piece.ts';
import { InstallRecord } from '../../settings/record.ts';
import { isInside } from '../../workspace/paths.ts';
import { requirePerson } from '../actor.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';

/** A host, and what goalseal puts into its settings. */
export interface Target {
  host: string;
  title: string;
  gives: string;
  next: string;
  folder: string;
  inProject: boolean;
  pieces: Piece[];
}

export interface HostChanges extends Omit<Target, 'pieces'> {
  changes: Change[];
}

/** Puts goalseal into hosts' settings or takes it out, once a person has seen what would change. */
export async function setUp(
  project: Project,
  { targets, remove }: { targets: Target[]; remove: boolean },
  consent: Consent<HostChanges[]>,
): Promise<HostChanges[]> {
  requirePerson(project, "change a host's hooks");
  const preview = targets.map((target) => outcomeOf(target, mergeFor(project, target, remove)));
  if (preview.some(hasWork)) await consent(preview);
  // The files are read again, since a host may have written to them while the question stood.
  return targets.map((target) => {
    const merge = mergeFor(project, target, remove);
    const record = new InstallRecord(project.home, target.folder);
    if (!remove) record.write(merge.installed);
    merge.save();
    if (remove) record.delete();
    return outcomeOf(target, merge);
  });
}

export function hasWork({ changes }: Pick<HostChanges, 'changes'>): boolean {
  return changes.some(({ does }) => does !== 'keep');
}

export interface SetupState {
  state: 'absent' | 'unreadable' | 'current' | 'outdated';
  /** When it was recorded, if it was. */
  since: number | null;
  problem?: string;
}

export function stateOf(project: Project, target: Target): SetupState {
  const since = new InstallRecord(project.home, target.folder).writtenAt;
  try {
    if (since === null && !hasWork(mergeFor(project, target, true))) return { state: 'absent', since };
    return { state: hasWork(mergeFor(project, target, false)) ? 'outdated' : 'current', since };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { state: 'unreadable', since, problem: error.message };
  }
}

/** A file that can't be read does not hide a set-up of which there is a record. */
export function isSetUp(setup: SetupState): boolean {
  return setup.state === 'unreadable' ? setup.since !== null : setup.state !== 'absent';
}

function outcomeOf({ pieces: _, ...host }: Target, { changes }: Merge): HostChanges {
  return { ...host, changes };
}

function mergeFor({ home, root }: Project, { folder, inProject, pieces }: Target, remove: boolean): Merge {
  const before = new InstallRecord(home, folder).read() ?? { pieces, made: [] };
  if (inProject) for (const { path } of [...before.pieces, ...pieces]) refuseWayOut(root, path);
  return new Merge(before, remove ? [] : pieces);
}

/** A project may have come from anyone, so a link in it must not lead a write elsewhere. */
function refuseWayOut(root: string, path: string): void {
  let nearest = path;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (isInside(realpathSync.native(root), realpathSync.native(nearest))) return;
  throw new Refusal('bad_input', `${nearest} is a link that leads out of the project.`, 'Move it away.');
}
