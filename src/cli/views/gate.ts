import { AGENT_STEP } from '../../goal/state/course.ts';
import { count, listOf, visible } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import { REACHES } from '../../goal/views/preview-words.ts';
import type { GatePreview, GrantPreview } from '../../operations/steering/gate.ts';
import { field, indent, lines } from '../terminal/output.ts';

export function gateView(preview: GatePreview): string {
  if ('spec' in preview) {
    const { strategy, specification, slices } = preview.spec;
    const numbered = slices.map((slice, at) => `${at + 1}. ${slice}`).join('\n');
    return lines(field('Strategy', strategy), field('Spec', specification), field('Slices', numbered));
  }
  const { step, work, undo, rollback, changes, scripts, risks } = preview;
  return lines(
    field('Action', step.action === AGENT_STEP ? 'a turn of the agent' : `${step.action}: ${REACHES[step.reach]}`),
    work ? field('Will run', `${step.by === 'command' ? '$ ' : ''}${work}`) : null,
    scripts.length > 0 && field('As signed', `${listOf(scripts)}: changed since, and the signed version runs`),
    undo && field('To undo', `$ ${undo}`),
    rollback && field('Rollback', rollback),
    risks.length > 0 && field('Risks', risks.map(({ risk, severity }) => `${severity}: ${risk}`).join('\n')),
    field('Changed', changes.trimEnd().replace(/^ /gm, '') || 'no file'),
    field('Digest', `${step.digest.slice(0, 16)}: one run, on these files only`),
  );
}

export function grantView({ actions, count: times, expires }: GrantPreview): string {
  return lines(
    `These may run without asking you, ${count(times, 'time')} in all, until ${formatTime(expires)}:`,
    indent(visible(actions.map(({ id, work }) => `${id}  ${work}`).join('\n')) || 'none'),
  );
}
