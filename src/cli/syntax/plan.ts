import { type Command, InvalidArgumentError } from '@commander-js/extra-typings';
import { command, goalCommand } from './define.ts';
import { repeated } from './values.ts';

const horizons = (): Promise<typeof import('../commands/horizon.ts')> => import('../commands/horizon.ts');

function numbers(value: string, earlier: number[] = []): number[] {
  if (/^\d{1,9}$/.test(value)) return [...earlier, Number(value)];
  throw new InvalidArgumentError('Give the number that `goalseal horizon status` shows beside the assumption.');
}

export function addPlanCommands(program: Command): void {
  program.commandsGroup('Plan:');
  goalCommand(program, 'plan', "the cheapest way through a goal's actions, with its risks and fallbacks")
    .option('--mermaid', 'as a Mermaid flowchart')
    .action(async (slug, flags) => (await import('../commands/plan.ts')).planCommand(slug, flags));
  command(program, 'solve', 'the cheapest plan for a file of facts and actions')
    .argument('<file>', 'YAML or JSON, or - to read it from stdin')
    .option('--time <duration>', 'when to settle for the best plan so far (default: 60s)')
    .option('--memory <size>', 'the most that the search may hold, such as 500MB (default: 1GB)')
    .action(async (file, flags) => (await import('../commands/solve.ts')).solveCommand(file, flags));
  addHorizonCommands(program);
}

function addHorizonCommands(program: Command): void {
  const horizon = program.command('horizon').description('a goal with milestones, across many conversations');
  const horizonCommand = (name: string, summary: string): Command<[string | undefined]> =>
    horizon
      .command(name, { isDefault: name === 'status' })
      .description(summary)
      .argument('[slug]', '(default: the only open horizon)');

  horizonCommand('status', 'milestones, drift and the last hand-off').action(async (slug) =>
    (await horizons()).horizonStatusCommand(slug),
  );
  horizonCommand('check-in', 'all that a new conversation needs, in under 2 KB').action(async (slug) =>
    (await horizons()).checkInCommand(slug),
  );
  horizonCommand('check-out', 'record a hand-off, and run the checks')
    .option('--done <text>', 'what was done')
    .option('--next <text>', 'what comes next')
    .option('--learned <text>', 'what was learned')
    .option('--blocked <text>', 'what stands in the way')
    .option('--assume <text>', 'something that the approach now rests on (repeatable)', repeated)
    .option('--refute <number>', 'an assumption that proved false; --learned says why (repeatable)', numbers)
    .option('--no-check', 'only record the hand-off')
    .action(async (slug, flags) => (await horizons()).checkOutCommand({ slug, ...flags }));
}
