import type { Command } from '@commander-js/extra-typings';
import { command } from './define.ts';
import { addFleetCommands } from './fleet.ts';

export function addManyGoalsCommands(program: Command): void {
  program.commandsGroup('Many goals:');
  command(program, 'integrate', "merge the branches of done goals, and run every goal's checks on the result").action(
    async () => (await import('../commands/run-all.ts')).integrateCommand(),
  );
  addFleetCommands(program);
}
