import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hostFolders } from '../../agents/host-files.ts';
import { barToAnswer, wrongStatus } from '../../goal/machine/authority.ts';
import { Refusal } from '../../goal/refusal.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { allOffers, dropOffer, putOffer } from '../../ledger/offers.ts';
import type { Goal } from '../../loop/goal.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { release } from '../../loop/session/binding.ts';
import { removeSignposts } from '../../workspace/session-notes.ts';
import { actorOf } from '../actor.ts';
import { openForPerson, openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { cancel } from '../steering/cancel.ts';
import { openSession } from './create.ts';
import { goalNoteSlugs, goalNotes, readGoalNote, signpost } from './goal-notes.ts';
import { resumeUnlessDue } from './seat.ts';

/** Leaves a goal for the next conversation that starts in the project. `hosts` default to those that are set up. */
export async function setGoal(
  project: Project,
  named?: string,
  hosts?: string[],
): Promise<{ slug: string; files: string[] }> {
  const [only, ...others] = goalNoteSlugs(project);
  const slug = named ?? (others.length === 0 ? only : undefined);
  if (slug === undefined) throw new Refusal('bad_input', 'It is not clear which goal you mean.', goalNotes(project));
  const outline = readGoalNote(project, slug);
  const goal = outline ? await openSession(project, outline, actorOf(project), slug) : await freed(project, slug);
  const { root, home, caller } = project;
  for (const offer of allOffers(home)) if (offer.root === root) dropOffer(home, offer.goal);
  putOffer(home, { goal: goal.chain.entry.id, slug: goal.slug, root });
  const isSetUp = (host: 'codex' | 'cursor'): boolean =>
    existsSync(join(root, `.${host}`)) || existsSync(hostFolders(caller.env)[host]);
  return { slug: goal.slug, files: signpost(goal, hosts ?? (['codex', 'cursor'] as const).filter(isSetUp)) };
}

async function freed(project: Project, slug: string): Promise<Goal> {
  const { goal, actor } = await openForPerson(project, slug, 'resume');
  resumeUnlessDue(goal, actor);
  release(goal);
  writeTrail(goal);
  return goal;
}

/** Drops a session goal: one that is unsigned is cancelled, and one that is signed is only taken from its conversation. */
export async function clearGoal(project: Project, named?: string): Promise<{ slug: string }> {
  const offered = allOffers(project.home).find(({ root }) => root === project.root)?.slug;
  const slug = project.pick(named ?? offered, ({ session }) => session?.bound === true);
  const state = project.stateOf(slug);
  const actor = actorOf(project);
  if (actor.kind !== 'person') throw barToAnswer(state, 'cancel', actor);
  if (!state.session && slug !== offered) throw wrongStatus(state, 'no conversation holds it');
  const goal = await openGoal(project, slug);
  if (state.signature || isFinal(state.standing)) goal.chain.execute({ type: 'pause' }, actor);
  else await cancel(project, { slug, reason: 'cleared' });
  release(goal);
  dropOffer(project.home, goal.chain.entry.id);
  removeSignposts(goal.root, goal.chain.entry.id);
  writeTrail(goal);
  return { slug };
}
