import { AGENT_STEP } from '../../goal/state/course.ts';
import { nextMove } from '../../goal/state/standing.ts';
import type { TurnResult } from '../../goal/state/turn.ts';
import { listOf, plain } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import { describeExcludedChanges } from '../../goal/views/excluded-changes.ts';
import { criterionView } from '../../goal/views/view.ts';
import type { Happening } from '../../loop/happenings.ts';
import { indent, lines, paint } from '../terminal/output.ts';
import { phaseView } from './phase.ts';
import { criterionLine } from './status.ts';

/** What stays on the screen, or in a log, about a happening. */
export function happeningView(happening: Happening): string {
  switch (happening.type) {
    case 'run_started': {
      const { agent, isolation } = happening.state;
      return `Agent: ${plain(agent?.command ?? agent?.name ?? 'none')}. ${isolation?.summary}`;
    }
    case 'check_finished': {
      const { finding } = happening;
      return indent(criterionLine(criterionView({ id: finding.criterion, by: 'command' }, finding)));
    }
    case 'turn_started': {
      const { effects, terms } = happening.state;
      const { iteration, phase, step } = effects.at(-1) ?? {};
      const action = step && step.action !== AGENT_STEP ? `: ${step.action}` : '';
      return phase ? '' : paint('bold', `Iteration ${iteration} of at most ${terms.budget.iterations}${action}`);
    }
    case 'turn_finished':
      return happening.intent.phase ? '' : indent(turnView(happening.result, happening.intent.step?.by === 'command'));
    case 'phase_finished':
      return phaseView(happening);
    case 'answer_refused':
      return `The answer for ${happening.phase} was not sound: ${happening.problems.join('; ')}`;
    case 'protected_files_restored':
      return indent(`Protected files ${plain(happening.summary)}.`);
    case 'notice_failed':
      return `The notice did not get through: ${happening.problem}.`;
    case 'sleeping': {
      const { slug, standing, rateLimitsInARow } = happening.state;
      const until =
        standing.until === null
          ? nextMove(slug, standing)
          : `Waiting until ${formatTime(standing.until)}; this spends no budget.`;
      return `${rateLimitsInARow > 0 ? 'Rate limited.' : plain(standing.detail)} ${until}`;
    }
    default:
      return '';
  }
}

function turnView({ said, changed, excluded, ending }: TurnResult, isCommand: boolean): string {
  return lines(
    said ? paint('dim', `${isCommand ? 'It printed' : 'The agent said'}: ${said}`) : null,
    ending.kind === 'cut' && 'The turn was cut short.',
    'message' in ending && `${isCommand ? 'It failed: ' : ''}${plain(ending.message)}`,
    `Changed: ${listOf(changed.paths, 5, changed.total) || 'nothing'}`,
    excluded && paint('yellow', describeExcludedChanges(excluded)),
  );
}
