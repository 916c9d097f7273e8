import { existsSync } from 'node:fs';
import type { Actor } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import { holderOf } from '../../goal/session/session.ts';
import { isDue, isFinal } from '../../goal/state/standing.ts';
import { oneLine } from '../../goal/text.ts';
import { ConversationFiles } from '../../ledger/conversations.ts';
import { allOffers, dropOffer } from '../../ledger/offers.ts';
import type { Goal } from '../../loop/goal.ts';
import { bindingOf } from '../../loop/session/binding.ts';
import { HostedGoal } from '../../loop/session/hosted.ts';
import { isInside, realPathOf } from '../../workspace/paths.ts';
import { openGoal } from '../open-goal.ts';
import { Project } from '../project.ts';
import type { Seat } from './visit.ts';

export function agentAt({ visit }: Seat): Actor {
  return { kind: 'agent', name: `the agent in ${visit.host}`, channel: 'host' };
}

/** A host that `goalseal run` started has no person in it, whatever it says. */
export function personAt(seat: Seat): Actor {
  const { env, visit } = seat;
  if (env.GOALSEAL_GOAL) return agentAt(seat);
  return {
    kind: 'person',
    name: `${oneLine(env.USER || env.USERNAME || 'the user', 60)} in ${visit.host}`,
    channel: 'host',
  };
}

export function projectAt(seat: Seat, actor = agentAt(seat), cwd = seat.visit.cwd): Project {
  return new Project({ cwd, env: seat.env, channel: 'host', actor });
}

/** The goal that this conversation holds. The ledger has the last word on that. */
export async function hostedAt(seat: Seat): Promise<HostedGoal | null> {
  const files = ConversationFiles.of(seat.home, seat.visit.id);
  const binding = files?.read('binding');
  if (!files || !binding) return null;
  // The project may have moved, and the agent may have left it.
  const project = projectAt(seat, undefined, existsSync(binding.root) ? binding.root : undefined);
  const chain = project.chainOf(binding.slug);
  if (chain?.entry.id === binding.goal && holderOf(chain.state)?.id === seat.visit.id)
    return new HostedGoal(await openGoal(project, binding.slug), files, seat.visit);
  files.removeAll();
  return null;
}

export async function requireHosted(seat: Seat, next: string): Promise<HostedGoal> {
  const hosted = await hostedAt(seat);
  if (hosted) return hosted;
  throw new Refusal('not_found', 'This conversation has no goal.', next);
}

/** Refuses unless the conversation is free to take a goal. It holds one at a time. */
export async function freeFiles(seat: Seat): Promise<ConversationFiles> {
  const files = ConversationFiles.of(seat.home, seat.visit.id);
  if (!files || seat.env.GOALSEAL_GOAL)
    throw new Refusal('unavailable', 'This conversation cannot hold a goal of its own.', 'Carry on without one.');
  const held = await hostedAt(seat);
  if (!held || isFinal(held.state.standing)) return files;
  throw new Refusal(
    'busy',
    `This conversation has the goal ${held.goal.slug} already.`,
    'Finish it first. Only the user can drop it, with `/goalseal:goal clear`.',
  );
}

/** Lets a goal go on that was paused, halted or blocked. One that is due needs nothing. */
export function resumeUnlessDue(goal: Goal, actor: Actor): void {
  if (!isDue(goal.state.standing, Date.now()))
    goal.chain.execute({ type: 'resume', note: null, killSwitch: goal.killSwitch }, actor);
}

/** Gives a goal to this conversation, and takes it from any other. */
export function bind(seat: Seat, files: ConversationFiles, goal: Goal, actor: Actor): HostedGoal {
  const { host, id } = seat.visit;
  const former = ConversationFiles.of(seat.home, holderOf(goal.state)?.id ?? '');
  const command = { type: 'bind_session', conversation: { host, id }, killSwitch: goal.killSwitch } as const;
  goal.chain.execute(command, actor);
  if (former?.read('binding')?.goal === goal.chain.entry.id) former.removeAll();
  files.removeAll();
  files.write('binding', bindingOf(goal));
  dropOffer(seat.home, goal.chain.entry.id);
  return new HostedGoal(goal, files, seat.visit);
}

/** The conversation's open goal, or else one that `set-goal` left for the next conversation in this project. */
export async function hostedOrOffered(seat: Seat): Promise<HostedGoal | null> {
  const held = await hostedAt(seat);
  const offer = allOffers(seat.home).find(({ root }) => isInside(root, realPathOf(seat.visit.cwd)));
  if (!offer || seat.env.GOALSEAL_GOAL || (held && !isFinal(held.state.standing))) return held;
  const project = projectAt(seat, undefined, offer.root);
  // Dropped first: an offer that cannot be taken up must not trouble the next conversation too.
  dropOffer(seat.home, offer.goal);
  if (project.chainOf(offer.slug)?.entry.id !== offer.goal) return held;
  return bind(seat, await freeFiles(seat), await openGoal(project, offer.slug), agentAt(seat));
}
