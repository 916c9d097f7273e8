import { type Command, Option } from '@commander-js/extra-typings';
import { goalCommand } from './define.ts';
import { number, repeated } from './values.ts';

const answers = (): Promise<typeof import('../commands/answer.ts')> => import('../commands/answer.ts');

export function addAnswerCommands(program: Command): void {
  program.commandsGroup('Answer:');
  goalCommand(program, 'approve', 'say yes to what waits for you')
    .option('--criterion <id>', 'only this one (repeatable)', repeated)
    .action(async (slug, { criterion = [] }) => (await answers()).approveCommand(slug, criterion));
  goalCommand(program, 'reject', 'say no to what waits for you')
    .option('--criterion <id>', 'only this one (repeatable)', repeated)
    .option('--reason <text>', 'why; the agent is told on resume')
    .action(async (slug, { criterion = [], reason }) =>
      (await answers()).rejectCommand({ slug, criteria: criterion, reason }),
    );
  goalCommand(program, 'settle', 'say whether an outward action that was cut off happened')
    .addOption(new Option('--happened', 'it did').conflicts('didNotHappen'))
    .option('--did-not-happen', 'it did not')
    .action(async (slug, flags) => (await answers()).settleCommand(slug, flags));
  goalCommand(program, 'grant', 'let outward actions run without approval, for a while')
    .option('--action <id>', "an action, or '*' for all that can be undone (repeatable)", repeated)
    .option('--except <id>', 'never this one, whatever any grant allows (repeatable)', repeated)
    .option('--count <number>', 'how many actions may run (default: 1)', number)
    .option('--expires <when>', 'a length of time or a date (default: 24h)')
    .action(async (slug, { action = [], except = [], ...rest }) =>
      (await answers()).grantCommand({ slug, actions: action, except, ...rest }),
    );
  goalCommand(program, 'revoke', 'take grants and any unused approval back, at once')
    .option('--grant <number>', 'only this grant', number)
    .action(async (slug, { grant }) => (await answers()).revokeCommand({ slug, id: grant }));
}
