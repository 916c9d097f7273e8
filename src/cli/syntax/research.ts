import { type Command, Option } from '@commander-js/extra-typings';
import { distance } from 'fastest-levenshtein';
import { command } from './define.ts';
import { AGENT_OPTIONS } from './options.ts';
import { number, repeated, whole } from './values.ts';

const commands = (): Promise<typeof import('../commands/research.ts')> => import('../commands/research.ts');

const RUN_OPTIONS: Option[] = [
  new Option('--usd, --cap-usd <amount>', 'US dollars (default: 2)').argParser(number),
  new Option('--tokens, --cap-tokens <count>', 'tokens (default: 1000000)').argParser(whole(0)),
  new Option('--time, --cap-time <duration>', 'such as 90s (default: 15m)'),
  new Option('--goal <slug>', 'the goal whose budget pays'),
  ...AGENT_OPTIONS.filter(({ long }) => ['--agent', '--agent-cmd', '--model'].includes(long ?? '')),
  new Option('--no-agent', 'use no model'),
  new Option('--network', "accept an agent that can't be kept off the network as it reads").conflicts('agentCmd'),
  new Option('--no-screen', 'keep passages that read as instructions to a model'),
];

const WEB_OPTIONS: Option[] = [
  new Option('--web', 'agree to web access for this run'),
  new Option('--no-web', 'stay off the web'),
  new Option('--allow <host>', 'a private host that may be read (repeatable)').argParser(repeated),
];

const FORMAT = new Option('--format <format>', '(default: report)').choices(['report', 'brief', 'table']);

export function addResearchCommands(program: Command): void {
  program.commandsGroup('Research:');
  const research = command(program, 'research', 'answer a question with findings whose quotations are checked', [
    ...RUN_OPTIONS,
    ...WEB_OPTIONS,
    FORMAT,
  ]);
  research
    .argument('<question>')
    .addOption(
      new Option('--depth <depth>', 'how far to look')
        .choices(['quick', 'standard', 'deep'] as const)
        .default('standard' as const),
    )
    .option('--doc <path-or-url>', 'a document to read (repeatable)', repeated)
    .option('--trust <host>', 'a site that counts as a primary source (repeatable)', repeated)
    .action(async (question, flags) => {
      // A slip of the keyboard must not be researched, at the cost of the cap.
      const meant = research.commands.find((other) => question.length > 3 && distance(question, other.name()) <= 2);
      if (meant) research.error(`"${question}" is no question. Did you mean \`goalseal research ${meant.name()}\`?`);
      await (await commands()).researchCommand(question, flags);
    });
  addRecordCommands(research);
  command(program, 'synthesize', 'cross-check and grade the findings of stored research', [...RUN_OPTIONS, FORMAT])
    .argument('[topic]', '(default: the newest records)')
    .option('--from <id>', 'a record to draw on (repeatable)', repeated)
    .action(async (topic = '', flags) => (await commands()).synthesizeCommand(topic, flags));
  command(program, 'dossier', 'map what relates to a symbol, file, decision record, URL, user or concept', [
    ...RUN_OPTIONS,
    ...WEB_OPTIONS,
  ])
    .argument('<seed>')
    .option('--depth <hops>', 'hops from the seed (default: 2)', whole(0))
    .option('--breadth <count>', 'new entities from each source in a round (default: 8)', whole(1))
    .addOption(
      new Option('--type <type>', 'what the seed is (default: detected)').choices([
        'symbol',
        'file',
        'decision',
        'url',
        'user',
        'concept',
      ] as const),
    )
    .action(async (seed, flags) => (await commands()).dossierCommand(seed, flags));
}

/** Commander gives `research` its own options wherever they stand, so `show` and `allow` read theirs from there. */
function addRecordCommands(research: Command): void {
  research
    .command('list')
    .description('the accepted records, newest first')
    .option('--limit <count>', '(default: 20)', whole(1))
    .action(async ({ limit }) => (await commands()).listCommand(limit));
  research
    .command('show <id>')
    .description('print a record; takes --format')
    .action(async (id) => (await commands()).showCommand(id, research.opts()));
  research
    .command('verify <id>')
    .description("look a record's quotations up again in the stored sources")
    .action(async (id) => (await commands()).verifyCommand(id));
  research
    .command('accept [id]')
    .description('save a record that an agent made')
    .action(async (id) => (await commands()).acceptCommand(id));
  research
    .command('decline [id]')
    .description('delete a record that an agent made')
    .action(async (id) => (await commands()).declineCommand(id));
  research
    .command('allow')
    .description("let an agent's next run use the web; takes --allow")
    .action(async () => (await commands()).allowCommand(research.opts()));
}
