import { type Command, Option } from '@commander-js/extra-typings';
import { goalCommand } from './define.ts';
import { AGENT_OPTIONS } from './options.ts';
import { rewindTarget } from './values.ts';

const steering = (): Promise<typeof import('../commands/steer.ts')> => import('../commands/steer.ts');

export function addSteerCommands(program: Command): void {
  program.commandsGroup('Steer:');
  goalCommand(program, 'pause', 'let this iteration finish, and begin no other').action(async (slug) =>
    (await steering()).pauseCommand(slug),
  );
  goalCommand(program, 'stop', 'end the agent now').action(async (slug) => (await steering()).stopCommand(slug));
  goalCommand(program, 'resume', 'carry on after a pause, halt or wait', AGENT_OPTIONS)
    .option('--note <text>', 'your answer or hint, passed to the agent once')
    .action(async (slug, flags) => (await import('../commands/run.ts')).resumeCommand(slug, flags));
  goalCommand(program, 'cancel', 'give a goal up for good')
    .option('--reason <text>', 'why, for the record')
    .action(async (slug, flags) => (await steering()).cancelCommand({ slug, ...flags }));
  goalCommand(program, 'rewind', "take back the agent's work, and keep yours")
    .option('--to <target>', 'start (the default), best, or the number of an iteration', rewindTarget)
    .addOption(new Option('--undo', 'take back the last rewind').conflicts('to'))
    .addOption(new Option('--ignored', 'restore only ignored files and those over 100 MiB').conflicts(['to', 'undo']))
    .action(async (slug, { to = 'start', undo, ignored }) =>
      (await steering()).rewindCommand(slug, undo ? 'undo' : ignored ? 'ignored' : to),
    );
}
