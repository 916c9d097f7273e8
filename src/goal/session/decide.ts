import type { Terms } from '../contract/terms.ts';
import { barToAnswer, wrongStatus } from '../machine/authority.ts';
import type { Decision, KillSwitch, Stamp } from '../machine/commands.ts';
import { conclude, killed, overBudget } from '../machine/conclude.ts';
import { become, editsUpTo } from '../machine/event-builders.ts';
import type { GoalEvent } from '../machine/events.ts';
import { foresee } from '../machine/evolve.ts';
import { Refusal } from '../refusal.ts';
import { isDue, isFinal, type Standing, waiting } from '../state/standing.ts';
import { type GoalState, openCriteria, verdictOf } from '../state/state.ts';
import { listOf } from '../text.ts';
import { currentEvidence } from './evolve.ts';
import { authoritiesFor } from './held.ts';
import { holderOf, type SessionCommand } from './session.ts';

type Command = SessionCommand & { killSwitch: KillSwitch };

/** Whether the goal's conversation should be working on it. */
export function isPursued(state: GoalState, now: number): boolean {
  const { standing, leased } = state;
  return holderOf(state) !== null && !leased && (standing.status === 'running' || isDue(standing, now));
}

/** Whether the agent has done its part, and the rest is for a rubric's judge, a reviewer or an outward action. */
export function isLeftToRunner(state: GoalState): boolean {
  const isTheAgents = ({ id, by, isOutward }: Terms['criteria'][number]): boolean =>
    by === 'model' ? verdictOf(state, id) === 'not_met' : !isOutward && by !== 'person';
  const open = openCriteria(state);
  return (
    state.signature !== null &&
    !state.stale &&
    !open.some(isTheAgents) &&
    (open.length === 0 || open.some(({ by }) => by !== 'person'))
  );
}

export function decideSession(state: GoalState, command: Command, stamp: Stamp): Decision {
  switch (command.type) {
    case 'open_session': {
      const { requirements, terms, snapshot } = command;
      if (state.standing.status !== 'draft') return wrongStatus(state, 'it cannot be begun again');
      return [{ type: 'session_opened', requirements, terms, snapshot }];
    }
    case 'bind_session':
      return barToBinding(state, stamp) ?? [{ type: 'session_bound', conversation: command.conversation }];
    case 'release_session':
      return holderOf(state) ? [{ type: 'session_released' }] : [];
    case 'book_session_work':
      if (!holderOf(state) || state.leased || isFinal(state.standing)) return [];
      return [{ type: 'session_worked', iteration: state.usage.iterations, ...command.work }];
    case 'judge_session':
      return isOpenToJudgement(state, stamp) ? become(killed(command.killSwitch) ?? concluded(state)) : [];
    case 'gate_session_command':
      return gate(state, command, stamp);
    case 'set_session_budget':
      return barToBudget(state) ?? [{ type: 'session_budget_set', tokens: command.tokens }];
    default:
      return isPursued(state, stamp.at) ? whilePursued(state, command, stamp) : idle(state, command);
  }
}

type TurnCommand = Extract<Command, { type: 'begin_session_turn' | 'suspend_session' | 'attest_session' }>;

function whilePursued(state: GoalState, command: TurnCommand, stamp: Stamp): Decision {
  if (command.type === 'attest_session') return attest(state, command, stamp);
  if (command.type === 'suspend_session')
    return isFinal(command.standing) ? wrongStatus(state, 'it stays open') : become(command.standing);
  const bar = killed(command.killSwitch) ?? overBudget(state);
  if (bar) return become(bar);
  const { snapshot } = command;
  return [
    ...editsUpTo(state, snapshot),
    { type: 'session_turn_begun', iteration: state.usage.iterations + 1, snapshot },
  ];
}

function idle(state: GoalState, { type }: TurnCommand): Decision {
  return type === 'attest_session' ? wrongStatus(state, 'it takes no evidence now') : [];
}

/** An agent may take up only what `goalseal run` would start for it, and nothing that another conversation holds. */
function barToBinding(state: GoalState, { actor, at }: Stamp): Refusal | null {
  if (state.standing.status === 'draft') return wrongStatus(state, 'no conversation can take it up');
  if (state.terms.schedule) return wrongStatus(state, 'as it recurs, only `goalseal run` and `tick` can carry it out');
  const isFree = isDue(state.standing, at) && !holderOf(state) && !state.leased;
  return isFree ? null : barToAnswer(state, 'resume', actor);
}

function gate(
  state: GoalState,
  { step, held }: Extract<Command, { type: 'gate_session_command' }>,
  { at }: Stamp,
): Decision {
  const authorities = authoritiesFor(state.gate, step, at);
  if (authorities) return [{ type: 'session_command_allowed', step, held, authorities }];
  // A person may be reading the request that waits, so no other takes its place.
  if (!isPursued(state, at)) return [];
  const wait = waiting('approval', `The agent's command (${step.action}) waits for approval.`);
  return [{ type: 'session_command_held', step, held }, ...become(wait)];
}

function barToBudget({ slug, signature, terms }: GoalState): Refusal | null {
  if (!signature && terms.budget.tokens === null) return null;
  const next = `A person can change it in goals/${slug}/goal.yaml, and run \`goalseal sign ${slug}\`.`;
  return new Refusal('person_only', `${slug} has a budget already, which an agent cannot change.`, next);
}

function isOpenToJudgement(state: GoalState, { at }: Stamp): boolean {
  // Signed checks that are out of date are the runner's to judge.
  return state.signature ? isPursued(state, at) && !state.stale : isPursued(state, at) || isDue(state.standing, at);
}

function concluded(state: GoalState): Standing | null {
  return conclude(state.signature ? state : { ...state, evidence: currentEvidence(state) }, null);
}

function attest(state: GoalState, command: Extract<TurnCommand, { type: 'attest_session' }>, stamp: Stamp): Decision {
  if (state.signature) return wrongStatus(state, 'its signed checks decide, and no claim does');
  const events: GoalEvent[] = [{ type: 'session_attested', findings: command.findings }];
  if (!command.completes) return events;
  const next = foresee(state, events, stamp);
  const open = openCriteria(next).map(({ id }) => id);
  if (open.length === 0) return [...events, ...become(killed(command.killSwitch) ?? concluded(next))];
  if (!open.every((id) => next.evidence.some(({ criterion, verdict }) => criterion === id && verdict === 'unverified')))
    return events;
  const detail = `The host does not show whether the evidence for ${listOf(open)} succeeded, so a person must confirm it.`;
  return [...events, ...become(waiting('confirmation', detail))];
}
