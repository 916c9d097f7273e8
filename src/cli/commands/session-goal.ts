import { Refusal } from '../../goal/refusal.ts';
import type { SessionOutline } from '../../goal/session/requirements.ts';
import { createGoalNote } from '../../operations/session/goal-notes.ts';
import { clearGoal, setGoal } from '../../operations/session/set-goal.ts';
import { project } from '../caller.ts';
import { ask, canAsk } from '../terminal/consent.ts';
import { lines, result } from '../terminal/output.ts';

interface NoteFlags {
  name?: string;
  criterion?: string[];
  check?: string[];
  constraint?: string[];
  tokens?: number;
}

export async function createGoalCommand(objective: string | undefined, flags: NoteFlags): Promise<void> {
  const { name, criterion = [], check = [], constraint, tokens } = flags;
  const criteria = [...criterion.map((text) => ({ text })), ...check.map((run) => ({ text: `${run} passes`, run }))];
  const given = { criteria, constraints: constraint, tokens };
  const outline = objective === undefined ? await interview(given) : { objective, ...given };
  result(createGoalNote(project(), outline, name), ({ slug, file }) =>
    lines(`Wrote ${file}.`, `Next: \`/goalseal:set-goal ${slug}\` in a host, or \`goalseal set-goal ${slug}\`.`),
  );
}

async function interview({
  criteria = [],
  constraints = [],
  tokens,
}: Omit<SessionOutline, 'objective'>): Promise<SessionOutline> {
  if (!canAsk())
    throw new Refusal(
      'bad_input',
      'There is no terminal to ask on.',
      'Give the objective, and --criterion or --check.',
    );
  const objective = await ask('What should be true at the end? ');
  if (!objective)
    throw new Refusal('declined', 'Nothing was written.', 'Run the command again when you have an objective.');
  for (;;) {
    const text = await ask('Name one thing that shows it is done (Enter if that is all): ');
    if (!text) break;
    criteria.push({ text, run: await ask('  A command that checks it (Enter if none): ') });
  }
  for (;;) {
    const rule = await ask('Anything the agent must not do? (Enter if that is all): ');
    if (!rule) break;
    constraints.push(rule);
  }
  const budget = tokens ?? Number((await ask('At most how many tokens? (Enter for no limit): ')).replace(/[,_ ]/g, ''));
  return { objective, criteria, constraints, tokens: budget === 0 ? undefined : budget };
}

export async function setGoalCommand(
  slug: string | undefined,
  { clear, host }: { clear?: boolean; host?: string[] },
): Promise<void> {
  if (clear) return result(await clearGoal(project(), slug), (cleared) => `Cleared ${cleared.slug}.`);
  result(await setGoal(project(), slug, host), (set) =>
    lines(
      `${set.slug} is set. The next conversation that starts in this project takes it up.`,
      ...set.files.map((file) => `Wrote ${file}.`),
    ),
  );
}
