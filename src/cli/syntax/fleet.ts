import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { AGENT_OPTIONS } from './options.ts';
import { duration, jobs } from './values.ts';

const commands = (): Promise<typeof import('../commands/fleet.ts')> => import('../commands/fleet.ts');

const ADDRESS = [
  '--address <host:port>',
  'the Temporal server (default: TEMPORAL_ADDRESS, or localhost:7233)',
] as const;
const KEY = ['--key <file>', "your SSH key (default: git's user.signingkey, if git signs with SSH)"] as const;
const QUEUE = ['--queue <name>', 'the Temporal task queue', 'goalseal'] as const;

const TRUST_LEDGER = [
  '--trust-ledger <commit>',
  "accept the ledger up to this commit, where Temporal has no record of its workers' keys",
  parseCommitId,
] as const;

function parseCommitId(value: string): string {
  if (/^[\da-f]{40}$/.test(value)) return value;
  throw new InvalidArgumentError('Give the full commit id, as 40 hexadecimal digits.');
}

export function addFleetCommands(program: Command): void {
  const fleet = program.command('fleet').description('run goals on many machines; needs the optional goalseal-fleet');
  const about = (name: string, summary: string): Command<[string], { address?: string; key?: string }> =>
    fleet
      .command(name)
      .description(summary)
      .argument('<id>', 'as `fleet status` shows it')
      .option(...ADDRESS)
      .option(...KEY);

  fleet
    .command('submit')
    .description('sign committed goals, and hand them to the workers')
    .argument('[slugs...]', 'the goals (default: the only one that is open)')
    .option('--all', 'every goal that has no receipt')
    .option('--repo <remote>', 'where workers clone from and push to (default: origin)')
    .option('--ledgers <remote>', 'where ledgers are kept (default: the same)')
    .option('--setup <command>', 'what a fresh clone needs, such as "npm ci"')
    .option('--patience <duration>', 'how long a worker may be silent before another takes over', duration, 60_000)
    .option(...TRUST_LEDGER)
    .option(...KEY)
    .option(...QUEUE)
    .option(...ADDRESS)
    .action(async (slugs, { patience, ...flags }) =>
      (await commands()).submitCommand({ slugs, ...flags, patienceMs: patience }),
    );
  const worker = fleet
    .command('worker')
    .description('work on submitted goals until it is interrupted')
    .requiredOption('--trust <file>', 'an SSH allowed-signers file: whose orders and answers count')
    .option('--jobs <count>', 'how many goals at a time', jobs, 1)
    .option(...QUEUE)
    .option(...ADDRESS)
    .action(async (flags) => (await commands()).workerCommand(flags));
  for (const option of AGENT_OPTIONS.filter(({ long }) => long !== '--no-wait')) worker.addOption(option);
  fleet
    .command('status')
    .description('where a goal stands, or all of them')
    .argument('[id]')
    .option(...ADDRESS)
    .action(async (id, { address }) => (await commands()).statusCommand(id, address));
  fleet
    .command('ledger')
    .description("fetch a goal's ledger, verify its signatures and chain, and print its events")
    .argument('<id>')
    .option(...TRUST_LEDGER)
    .option(...ADDRESS)
    .action(async (id, flags) => (await commands()).ledgerCommand({ id, ...flags }));
  fleet
    .command('stop')
    .description("end a goal's agent now")
    .argument('[id]')
    .option('--all', 'every goal of the fleet, also those in the queue')
    .option(...ADDRESS)
    .action(async (id, flags) => (await commands()).stopCommand(id, flags));

  about('approve', 'see what waits for you, and say yes').action(async (id, flags) =>
    (await commands()).answerCommand({ id, ...flags, reply: { kind: 'approve' } }),
  );
  about('settle', 'say whether an interrupted outward action took place')
    .addOption(new Option('--happened', 'it did').conflicts('didNotHappen'))
    .option('--did-not-happen', 'it did not')
    .action(async (id, flags) => (await commands()).settleCommand({ id, ...flags }));
  about('resume', 'carry on after a halt or a wait')
    .option('--note <text>', 'your answer or hint, passed to the agent once')
    .action(async (id, { note, ...flags }) =>
      (await commands()).answerCommand({ id, ...flags, reply: { kind: 'resume', words: note } }),
    );
  for (const [kind, summary] of [
    ['reject', 'say no to what waits for you'],
    ['cancel', 'give a goal up for good'],
  ] as const) {
    about(kind, summary)
      .option('--reason <text>', 'why')
      .action(async (id, { reason, ...flags }) =>
        (await commands()).answerCommand({ id, ...flags, reply: { kind, words: reason } }),
      );
  }
}
