import type { Action } from '../../goal/contract/actions.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { describeSource } from '../../goal/contract/sources.ts';
import { field, lines } from '../terminal/output.ts';

/** What a goal does besides checking. Every command is shown whole, since signing lets it run. */
export function workingsView(contract: Contract): string | null {
  const {
    sources = [],
    actions = [],
    phases = {},
    gate,
    spec,
    critic,
    notify,
    every,
    timezone,
    expires,
    each,
  } = contract;
  const providers = Object.entries(phases).map(([phase, { agent, command, model }]) => {
    const who = command === undefined ? (agent ?? "the run's agent") : `$ ${command}`;
    return `${phase}  ${who}${model ? ` (${model})` : ''}`;
  });
  const caps = Object.entries(each ?? {}).map(([meter, cap]) => `${meter} ${cap}`);
  const text = lines(
    every &&
      field(
        'Every',
        `${every}${timezone ? ` (${timezone})` : ''}; expires: ${expires}${caps[0] ? `; each time: ${caps.join(', ')}` : ''}`,
      ),
    sources[0] && field('Sources', sources.map((source) => `${source.id}  ${describeSource(source)}`).join('\n')),
    providers[0] && field('Phases', providers.join('\n')),
    spec && field('Spec', 'written first, for you to approve'),
    critic && field('Critic', 'a model reviews the whole diff before the goal is done'),
    actions[0] && field('Actions', actions.map(describeAction).join('\n')),
    gate === 'always' && field('Gate', 'every step waits for approval or a grant'),
    notify && field('Notify', `${notify.run ? `$ ${notify.run}` : notify.url}   (unasked, and outside the sandbox)`),
  );
  return text || null;
}

function describeAction({ id, run, task, needs, gives, outward, undo, rollback }: Action): string {
  const notes = [needs?.[0] && `needs ${needs.join(', ')}`, gives?.[0] && `gives ${gives.join(', ')}`].filter(Boolean);
  return lines(
    `${id}  ${run === undefined ? `for the agent: ${task}` : `$ ${run}`}${notes[0] ? `   (${notes.join('; ')})` : ''}`,
    outward &&
      (undo
        ? `  outward, so it needs approval or a grant. To undo: $ ${undo}`
        : '  irreversible, so it needs approval every time'),
    rollback && `  rollback: ${rollback}`,
  );
}
