import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isFinal } from '../../goal/state/standing.ts';
import type { ExcludedChange } from '../../goal/state/turn.ts';
import { redactPatch } from '../../ledger/redaction.ts';
import { Authorship } from '../../loop/attribution/history.ts';
import type { Goal } from '../../loop/goal.ts';
import { listExcludedChanges } from '../../loop/proof/excluded-changes.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { type FileChange, summarise } from '../../workspace/object-store.ts';
import type { Project } from '../project.ts';
import { openWorked } from '../session/unsigned.ts';
import { turnOf } from './turn.ts';

export interface DiffRequest {
  slug?: string;
  /** Only what this iteration's turn changed. */
  iteration?: number;
  /** The work up to this snapshot, and not up to now. */
  upTo?: string;
  stat?: boolean;
  /** Leave secrets in the patch, so that it applies. Never for a patch that is shown. */
  exact?: boolean;
}

export interface Diff {
  slug: string;
  files: FileChange[];
  /** Those of `files` whose author is unknown, so that they may hold the user's changes. */
  unknownAuthorFiles: string[];
  /** Left out of `files` and `patch`, because only the user changed them. */
  userFiles: string[];
  /** Ignored and oversize files. They are only named, and are not in `patch`. */
  excluded: ExcludedChange[];
  patch: string;
  /** A secret in `patch` was replaced. */
  isRedacted: boolean;
}

/** The work since the goal was first signed, created files included. */
export async function diff(project: Project, { slug, iteration, upTo, stat, exact }: DiffRequest): Promise<Diff> {
  const goal = openWorked(project, slug);
  const { from: start, to, authorship } = await findRange(goal, iteration, upTo);
  const { store } = goal.snapshots;
  const userPaths = await authorship.listUserPaths();
  // An approval is of all the files. Where no agent has changed any, the work is the user's own.
  const omitsUserFiles = userPaths.size > 0 && !upTo && (iteration !== undefined || authorship.hasAgentChanges);
  const omitted = omitsUserFiles ? (await store.changes(start, to)).filter(({ path }) => userPaths.has(path)) : [];
  const from = await store.edit(start, omitted);
  const format = stat ? 'stat' : 'patch';
  const [changes, ownPatch] = await Promise.all([store.changes(from, to), store.patch(from, to, format)]);
  const outside = iteration === undefined && !upTo && !exact ? await diffOutside(goal, format) : null;
  const patch = ownPatch + (outside?.patch ?? '');
  const files = [...changes.map(summarise), ...(outside?.files ?? [])];
  const unknown = files.filter(({ path }) => !userPaths.has(path) && authorship.getAuthor(path) === 'unknown');
  goal.recordSecrets();
  const shownPatch = exact ? patch : redactPatch(patch, goal.env);
  return {
    slug: goal.slug,
    files,
    unknownAuthorFiles: unknown.map(({ path }) => path),
    userFiles: omitted.map(({ path }) => path),
    excluded: listExcludedChanges(goal.chain, iteration),
    patch: shownPatch,
    isRedacted: shownPatch !== patch,
  };
}

/** What has changed in the rest of the repository, for a project that is a subdirectory. */
async function diffOutside(
  goal: Goal,
  format: 'patch' | 'stat',
): Promise<{ files: FileChange[]; patch: string } | null> {
  const outside = goal.state.signature && sealOf(goal).outside;
  if (!outside || !existsSync(goal.root)) return null;
  const { listOutsideChanges, openRepository } = await import('../../checks/seal/outside-files.ts');
  const changes = await listOutsideChanges(goal, outside);
  const { paths, patch } = await openRepository(goal, outside).describeChanges(outside.origin.commit, changes, format);
  const toFileChange = (path: string): FileChange => ({
    path,
    change: existsSync(join(goal.root, path)) ? 'changed' : 'removed',
  });
  return { files: paths.map(toFileChange), patch };
}

async function findRange(
  goal: Goal,
  iteration?: number,
  upTo?: string,
): Promise<{ from: string; to: string; authorship: Authorship }> {
  if (iteration !== undefined && !upTo) {
    const { from, to, startSeq, seq } = turnOf(goal, iteration);
    return { from, to, authorship: new Authorship(goal, startSeq, seq) };
  }
  const { origin, snapshot, standing } = goal.state;
  const to = upTo ?? (isFinal(standing) ? snapshot : await goal.snapshots.take());
  const authorship = new Authorship(goal, 0);
  await authorship.addUnrecorded(to);
  return { from: origin, to, authorship };
}
