import { Argument, type Command, Option } from '@commander-js/extra-typings';
import { command, goalCommand } from './define.ts';
import { ACCESS_OPTIONS, AGENT_OPTIONS, BATCH_OPTIONS, OUTLINE_OPTIONS } from './options.ts';
import { number, repeated } from './values.ts';

const runs = (): Promise<typeof import('../commands/run.ts')> => import('../commands/run.ts');

export function addMainCommands(program: Command): void {
  program.commandsGroup('The main job:');
  command(program, 'start', 'write a goal, show it, sign it and run it', [
    ...OUTLINE_OPTIONS,
    ...ACCESS_OPTIONS,
    ...AGENT_OPTIONS,
  ])
    .argument('<objective>', 'what should be true at the end, or - to read it from stdin')
    .action(async (objective, flags) => (await runs()).startCommand(objective, flags));
  command(program, 'new', 'write goals/<slug>/goal.yaml for you to edit', OUTLINE_OPTIONS)
    .argument('[slug-or-objective]', 'one word names the goal; more are its objective; - reads that from stdin')
    .option('--objective <text>', 'what should be true at the end')
    .action(async (first, flags) => (await import('../commands/new.ts')).newCommand(first, flags));
  command(
    program,
    'draft',
    'write a goal file from your answers, or from what an agent proposes',
    AGENT_OPTIONS.slice(0, 3),
  )
    .argument('<intent>', 'what you want, in a sentence')
    .option(
      '--template <name>',
      'general, issue-resolution, daily-brief, incident-triage, release-readiness, continuous-awareness or document',
    )
    .option('--answer <key=text>', 'an answer, given beforehand (repeatable)', repeated)
    .option('--name <slug>', 'the name of the goal (default: made from the intent)')
    .option('--usd <amount>', "a cap for each of the agent's two tries", number)
    .action(async (intent, flags) => (await import('../commands/draft.ts')).draftCommand(intent, flags));
  goalCommand(program, 'sign', 'show a goal, ask, and take its baseline; also amends it', ACCESS_OPTIONS).action(
    async (slug, flags) => (await import('../commands/sign.ts')).signCommand(slug, flags),
  );
  goalCommand(program, 'run', 'drive an agent until the checks pass', [...AGENT_OPTIONS, ...BATCH_OPTIONS])
    .addOption(new Option('--once', 'only one iteration').conflicts('all'))
    .addOption(new Option('--watch', 'stay up, and run it whenever it is due or approved').conflicts(['once', 'all']))
    .option('--worktree', 'work in a git worktree, and leave a branch with the receipt')
    .option('--all', 'run every goal that is signed and ready, each in a worktree')
    .action(async (slug, flags) => (await runs()).runCommand(slug, flags));
  command(program, 'demo', 'watch the loop on a scratch project; needs no key or network')
    .addArgument(
      new Argument('[name]').choices(['hello-loop', 'release-readiness'] as const).default('hello-loop' as const),
    )
    .option('--agent <name>', 'use a real agent in place of the scripted one')
    .action(async (name, flags) => (await runs()).demoCommand(name, flags));
}
