import { decideHorizon } from '../horizon/decide.ts';
import { decideSession } from '../session/decide.ts';
import type { GoalState } from '../state/state.ts';
import { barToAnswer, barToRunner } from './authority.ts';
import type { Command, Decision, Stamp } from './commands.ts';
import { approve, cancel, close, reject, resume, rewind, sign, skip } from './decide-answers.ts';
import { grant, revoke, settle } from './decide-gate.ts';
import { ask, beginOccurrence, finishPhase } from './decide-phases.ts';
import { beginNotice, beginRun, endRun, hold, pause, recordChecks, stop } from './decide-run.ts';
import { beginTurn, finishTurn } from './decide-turn.ts';
import { lend, repay } from './loans.ts';

/** Every rule about what may happen to a goal starts here. It reads no clock and touches nothing. */
export function decide(state: GoalState, command: Command, stamp: Stamp): Decision {
  const { actor } = stamp;
  switch (command.type) {
    case 'stop':
      return stop(state, command);
    case 'pause':
      return pause(state, stamp);
    case 'begin_run':
      return beginRun(state, command, stamp);
    case 'revoke':
      return revoke(state, command);
    case 'lend':
      return lend(state, command, stamp);
    case 'repay':
      return repay(state, command);
    case 'begin_notice':
      return beginNotice(state);
    case 'finish_notice':
      return [{ type: 'notice_finished', problem: command.problem }];
    case 'note_horizon':
    case 'survey_horizon':
      return decideHorizon(state, command, stamp);

    case 'sign':
      return barToAnswer(state, command.type, actor) ?? sign(state, command, stamp);
    case 'resume':
      return barToAnswer(state, command.type, actor) ?? resume(state, command, stamp);
    case 'skip':
      return barToAnswer(state, command.type, actor) ?? skip(state, stamp);
    case 'approve':
      return barToAnswer(state, command.type, actor) ?? approve(state, command, stamp);
    case 'reject':
      return barToAnswer(state, command.type, actor) ?? reject(state, command, stamp);
    case 'settle':
      return barToAnswer(state, command.type, actor) ?? settle(state, command);
    case 'grant':
      return barToAnswer(state, command.type, actor) ?? grant(state, command, stamp);
    case 'close':
      return barToAnswer(state, command.type, actor) ?? close(state);
    case 'cancel':
      return barToAnswer(state, command.type, actor) ?? cancel(command);
    case 'rewind':
      return barToAnswer(state, command.type, actor) ?? rewind(state, command);

    case 'record_checks':
      return barToRunner(state, actor) ?? recordChecks(state, command, stamp);
    case 'begin_turn':
      return barToRunner(state, actor) ?? beginTurn(state, command, stamp);
    case 'finish_turn':
      return barToRunner(state, actor) ?? finishTurn(state, command, stamp);
    case 'finish_phase':
      return barToRunner(state, actor) ?? finishPhase(state, command, stamp);
    case 'ask':
      return barToRunner(state, actor) ?? ask(state, command);
    case 'begin_occurrence':
      return barToRunner(state, actor) ?? beginOccurrence(state, command, stamp);
    case 'hold':
      return barToRunner(state, actor) ?? hold(state, command);
    case 'end_run':
      return barToRunner(state, actor) ?? endRun(state, command);

    default:
      return decideSession(state, command, stamp);
  }
}
