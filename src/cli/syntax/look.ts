import { type Command, Option } from '@commander-js/extra-typings';
import { command, goalCommand } from './define.ts';
import { ACCESS_OPTIONS } from './options.ts';
import { whole } from './values.ts';

const statuses = (): Promise<typeof import('../commands/status.ts')> => import('../commands/status.ts');
const traces = (): Promise<typeof import('../commands/trace.ts')> => import('../commands/trace.ts');
const guards = (): Promise<typeof import('../commands/guard.ts')> => import('../commands/guard.ts');

export function addLookCommands(program: Command): void {
  program.commandsGroup('Look:');
  goalCommand(program, 'status', 'where a goal stands').action(async (slug) => (await statuses()).statusCommand(slug));
  command(program, 'list', "this project's goals")
    .option('--all', 'every goal (the default)')
    .option('--active', 'those that are signed and have not ended')
    .option('--stalled', 'those that make no progress')
    .option('--done', 'those that are done')
    .option('--cancelled', 'those that were given up')
    .action(async (flags) => (await statuses()).listCommand(Object.keys(flags) as (keyof typeof flags)[]));
  goalCommand(program, 'check', 'run the signed checks now').action(async (slug) =>
    (await import('../commands/check.ts')).checkCommand(slug),
  );
  goalCommand(program, 'diff', 'the work so far')
    .option('--iteration <number>', 'only what that iteration changed', whole(1))
    .option('--stat', 'only the names of the files')
    .action(async (slug, flags) => (await import('../commands/diff.ts')).diffCommand({ slug, ...flags }));
  addHistoryCommands(program);
  goalCommand(
    program,
    'verify',
    "check a goal's record, and run its sealing pass again; works in a fresh clone",
    ACCESS_OPTIONS,
  )
    .option('--base <ref>', 'take the protected files and the contract from the merge base with this branch')
    .action(async (slug, flags) => (await import('../commands/verify.ts')).verifyCommand(slug, flags));
  addGuardCommands(command(program, 'guard', 'what keeps secrets and planted instructions out of the record'));
}

function addHistoryCommands(program: Command): void {
  goalCommand(program, 'trace', 'one iteration, from signal to claim to decision to action to verdict')
    .argument('[iteration]', 'its number (default: the latest)')
    .action(async (slug, iteration) => (await traces()).traceCommand(slug, iteration));
  goalCommand(program, 'export-trace', 'iterations as OpenTelemetry traces')
    .argument('[iteration]', 'its number (default: the latest)')
    .option('--all', 'every iteration')
    .addOption(
      new Option('--format <name>').choices(['otel-genai', 'langfuse', 'raw'] as const).default('otel-genai' as const),
    )
    .option('--content', 'include briefings, signals, claims and what agents said')
    .option('--endpoint <url>', 'send them to this OTLP/HTTP address')
    .action(async (slug, iteration, flags) => (await traces()).exportCommand(slug, iteration, flags));
  goalCommand(program, 'brief', 'what changed, what was done and what needs you').action(async (slug) =>
    (await traces()).briefCommand(slug),
  );
  goalCommand(program, 'trail', "write the Markdown in a goal's folder again, from the ledger").action(async (slug) =>
    (await traces()).trailCommand(slug),
  );
}

function addGuardCommands(guard: Command): void {
  guard
    .command('scan')
    .description('look for secrets, ID numbers and instructions to a model')
    .argument('<text>', 'the text, or - to read it from stdin')
    // A private key starts with dashes, and an error about an unknown option would repeat it.
    .allowUnknownOption()
    .action(async (text) => (await guards()).scanCommand(text));
  guard
    .command('status')
    .description('its options and counters')
    .action(async () => (await guards()).guardStatusCommand());
}
