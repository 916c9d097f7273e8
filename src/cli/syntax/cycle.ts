import type { Command } from '@commander-js/extra-typings';
import { command, goalCommand } from './define.ts';
import { AGENT_OPTIONS } from './options.ts';

const cycle = (): Promise<typeof import('../commands/cycle.ts')> => import('../commands/cycle.ts');

const PHASES = {
  observe: 'read the sources, and keep what is new',
  orient: 'say what the observations mean',
  decide: 'choose the next step',
  act: 'carry that step out',
  review: 'run the checks, and conclude',
} as const;

export function addCycleCommands(program: Command): void {
  program.commandsGroup('The cycle:');
  for (const phase of Object.keys(PHASES) as (keyof typeof PHASES)[]) {
    goalCommand(program, phase, PHASES[phase], AGENT_OPTIONS).action(async (slug, flags) =>
      (await cycle()).phaseCommand(phase, slug, flags),
    );
  }
  goalCommand(program, 'close', 'review once more: done if all is met, else cancelled', AGENT_OPTIONS)
    .option('--reason <text>', 'why, if it is cancelled')
    .action(async (slug, flags) => (await cycle()).closeCommand(slug, flags));
  goalCommand(program, 'skip', 'give up this occurrence of a series, and wait for the next').action(async (slug) =>
    (await cycle()).skipCommand(slug),
  );
  command(program, 'tick', 'run the goals that are due; for cron or CI', AGENT_OPTIONS)
    .option('--cron', 'only print the line to put in your crontab')
    .action(async (flags) => (await cycle()).tickCommand(flags));
}
