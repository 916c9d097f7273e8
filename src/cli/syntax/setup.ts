import { Argument, type Command, Option } from '@commander-js/extra-typings';
import { print } from '../terminal/output.ts';
import { command } from './define.ts';

const commands = (): Promise<typeof import('../commands/setup.ts')> => import('../commands/setup.ts');

export function addSetupCommands(program: Command): void {
  program.commandsGroup('Set up:');
  program
    .command('setup')
    .description("put goalseal into your agents' own windows")
    .argument('[hosts...]', 'claude, codex, pi, gemini, copilot, cursor, opencode, agents-md (default: those found)')
    .option('--remove', 'take out what setup wrote')
    .action(async (hosts, { remove = false }) => (await commands()).setupCommand(hosts, remove));
  program
    .command('doctor')
    .description('what works on this machine, and whether each hook really fires')
    .action(async () => (await commands()).doctorCommand());
  command(program, 'completion', 'print the script that completes commands and goals in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish'] as const))
    .argument('[words...]', 'for the script itself')
    .addOption(new Option('--after').hideHelp())
    .action(async (shell, words, { after }) => {
      const { completionsAfter, SCRIPTS } = await import('../completion.ts');
      print(after ? completionsAfter(program, words, process.cwd()).join('\n') : SCRIPTS[shell]);
    });
}
