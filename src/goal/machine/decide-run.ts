import { problemOf } from '../state/course.ts';
import type { Finding } from '../state/evidence.ts';
import { alarmOver } from '../state/review.ts';
import { halted, isDue, isFinal, type Standing, standing, waiting } from '../state/standing.ts';
import { evidenceFor, type GoalState, isRunning } from '../state/state.ts';
import { wrongStatus } from './authority.ts';
import type { CommandOf, Decision, Stamp } from './commands.ts';
import { conclude, endWith, killed } from './conclude.ts';
import { become, editsUpTo } from './event-builders.ts';
import type { GoalEvent } from './events.ts';
import { foresee } from './evolve.ts';

function isOpen({ standing }: GoalState): boolean {
  return standing.status !== 'draft' && standing.status !== 'halted' && !isFinal(standing);
}

export function stop(state: GoalState, { cause }: CommandOf<'stop'>): Decision {
  return become(isOpen(state) ? halted('stopped', cause) : null);
}

export function pause(state: GoalState, { actor }: Stamp): Decision {
  const paused = standing('paused', `Paused by ${actor.name}.`);
  if (isRunning(state) && state.leased) return [{ type: 'ending_deferred', standing: paused }];
  return become(isOpen(state) && state.standing.status !== 'paused' ? paused : null);
}

export function beginRun(state: GoalState, command: CommandOf<'begin_run'>, { at }: Stamp): Decision {
  if (state.leased || !state.signature || !isDue(state.standing, at)) return wrongStatus(state, 'it cannot start');
  const { agent, isolation, fresh, killSwitch } = command;
  if (killSwitch !== 'clear') return become(killed(killSwitch));
  return [{ type: 'run_started', generation: state.generation + 1, agent, isolation, fresh }];
}

export function recordChecks(state: GoalState, command: CommandOf<'record_checks'>, stamp: Stamp): Decision {
  const { round, ms, killSwitch, trespass } = command;
  const events: GoalEvent[] = [...editsUpTo(state, round.snapshot), { type: 'checked', round, ms }];
  const { trial } = state.course;
  if (trial) {
    const problem = problemOf(trial, round.findings);
    events.push({ type: 'step_judged', iteration: state.usage.iterations, step: trial.step, problem, took: trial.ms });
  }
  if (!isRunning(state)) return events;
  if (trespass) return [...events, ...become(halted('scope', trespass))];
  const next = foresee(state, events, stamp);
  const alarm = state.unjudged
    ? (alarmOver(state.review, next.review, round.findings, state.terms.maxRegressions) ??
      getSubmoduleBlock(state, round.findings))
    : null;
  return [...events, ...endWith(next, killed(killSwitch) ?? conclude(next, alarm))];
}

/** The agent gets one turn to move its fix out of a submodule. After that only a user can help. */
function getSubmoduleBlock(state: GoalState, findings: readonly Finding[]): Standing | null {
  const repeated = findings.find(
    ({ criterion, needsSubmoduleChange }) =>
      needsSubmoduleChange && evidenceFor(state, criterion)?.needsSubmoduleChange,
  );
  if (!repeated) return null;
  const advice = "Commit and push the fix in that repository, and pin it on the goal's branch";
  return waiting(
    'blocked',
    `${repeated.criterion} passes only with a change in a submodule or nested repository. ${advice}.`,
  );
}

export function hold(state: GoalState, { ending }: CommandOf<'hold'>): Decision {
  // A pause that was asked for outranks merely having come far enough.
  return become(isRunning(state) ? (state.deferred ?? ending) : null);
}

/** One notice for each change of status, at most. */
export function beginNotice(state: GoalState): Decision {
  return state.notified ? wrongStatus(state, 'its notice has been sent') : [{ type: 'notice_intended' }];
}

export function endRun(state: GoalState, { ending, ms }: CommandOf<'end_run'>): Decision {
  if (state.effects.length > 0) return wrongStatus(state, 'its open turn needs a result first');
  return [...become(isRunning(state) ? ending : null), { type: 'run_ended', ms }];
}
