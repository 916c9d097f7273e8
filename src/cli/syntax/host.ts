import { type Command, Option } from '@commander-js/extra-typings';
import { HOOK_HOSTS } from '../../hosts/hooks/events.ts';
import { mode } from '../mode.ts';
import { number, repeated } from './values.ts';

const hooking = (): Promise<typeof import('../commands/hook.ts')> => import('../commands/hook.ts');
const sessionGoals = (): Promise<typeof import('../commands/session-goal.ts')> => import('../commands/session-goal.ts');

export function addHostCommands(program: Command): void {
  program.commandsGroup('In a host:');
  program
    .command('create-goal')
    .description('write session-goals/<slug>.md; with no objective, it asks')
    .argument('[objective]', 'what should be true at the end')
    .option('--name <slug>', 'the name of the file')
    .option('--criterion <text>', 'something that must hold (repeatable)', repeated)
    .option('--check <command>', 'a command that must pass (repeatable)', repeated)
    .option('--constraint <text>', 'a rule for the agent (repeatable)', repeated)
    .option('--tokens <count>', 'a budget of uncached input and output tokens', number)
    .action(async (objective, flags) => (await sessionGoals()).createGoalCommand(objective, flags));
  program
    .command('set-goal')
    .description('give a goal to the next conversation that starts in this project')
    .argument('[slug]', 'a file in session-goals/, or an open goal')
    .option('--clear', 'drop the session goal')
    .addOption(
      new Option('--host <names...>', 'write the file that these hosts read (default: those in use)').choices(
        HOOK_HOSTS,
      ),
    )
    .action(async (slug, flags) => (await sessionGoals()).setGoalCommand(slug, flags));
  program
    .command('mcp')
    .description("serve goalseal's tools over MCP on stdio")
    .action(async () => (await import('../../mcp/server.ts')).serve((await hooking()).hostSetting()));
  program
    .command('hook')
    .description("answer a host's hook payload on stdin")
    .argument('<host>', HOOK_HOSTS.join(', '))
    .argument('[event]', 'for a host whose payload does not name it')
    .action(async (host, event) => (await hooking()).hookCommand(host, event));
  program
    .command('status-line')
    .description('one line about the goal of the conversation named on stdin')
    .action(async () => (await hooking()).statusLineCommand(mode.json));
}
