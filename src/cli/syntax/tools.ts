import { Argument, type Command, Option } from '@commander-js/extra-typings';
import type { MemoryInput } from '../../tools/memory/input.ts';
import type { Scope } from '../../tools/memory/paths.ts';
import type { PlanInput } from '../../tools/plan/input.ts';
import { whole } from './values.ts';

const notes = (): Promise<typeof import('../commands/memory.ts')> => import('../commands/memory.ts');
const codeIndex = (): Promise<typeof import('../commands/code-index.ts')> => import('../commands/code-index.ts');

const integer = whole();

export function addToolCommands(program: Command): void {
  program.commandsGroup('Working tools:');
  addStepCommands(program.command('steps').description("the agent's plan, step by step"));
  program
    .command('undo')
    .description("take back the agent's last edit, and keep your own changes")
    .option('--task', 'every edit of the task')
    .addOption(new Option('--redo', 'take back the last undo').conflicts('task'))
    .addOption(new Option('--list', 'only list the edits').conflicts(['task', 'redo']))
    .action(async (flags) => (await import('../commands/undo.ts')).undoCommand(flags));
  addMemoryCommands(program.command('memory').description('notes that outlast a task'));
  addIndexCommands(program.command('index').description("the project's files and their symbols"));
  program
    .command('restore <id>')
    .description('read a long result that was stored')
    .option('--offset <characters>', 'where to start; a negative one counts from the end', integer)
    .option('--limit <characters>', 'how much to print', integer)
    .option('--query <text>', 'only the lines that hold this')
    .action(async (id, flags) => (await import('../commands/restore.ts')).restoreCommand({ id, ...flags }));
  program
    .command('gc')
    .description('delete stored results, edit snapshots and caches that are over a week old')
    .action(async () => (await import('../commands/gc.ts')).gcCommand());
}

function addStepCommands(steps: Command): void {
  const command = (name: string, summary: string): Command<[], { goal?: string }> =>
    steps
      .command(name, { isDefault: name === 'show' })
      .description(summary)
      .option('--goal <slug>', "(default: the goal at work, or else the project's own plan)");
  const use = async (input: PlanInput, slug?: string): Promise<void> =>
    (await import('../commands/steps.ts')).stepsCommand(input, slug);

  command('show', 'print the steps').action(({ goal }) => use({}, goal));
  command('set', 'replace the steps; give none to clear them')
    .argument('[steps...]')
    .action((texts, { goal }) => use({ steps: texts }, goal));
  command('add', 'add steps at the end')
    .argument('<steps...>')
    .action((add, { goal }) => use({ add }, goal));
  command('mark', 'set the status of a step')
    .argument('<number>', '', integer)
    .addArgument(new Argument('<status>').choices(['pending', 'in_progress', 'completed', 'failed'] as const))
    .action((step, status, { goal }) => use({ step, status }, goal));
}

function addMemoryCommands(memory: Command): void {
  const command = (name: string, summary: string, scopes = 'project'): Command<[], { scope?: Scope }> =>
    memory
      .command(name)
      .description(summary)
      .addOption(new Option('--scope <scope>', `(default: ${scopes})`).choices(['project', 'global'] as const));
  const use = async (input: MemoryInput): Promise<void> => (await notes()).memoryCommand(input);

  command('show', 'print the notes', 'both')
    .argument('[path]')
    .action(async (path, flags) => (await notes()).showCommand({ path, ...flags }));
  command('search', 'find notes by their words', 'both')
    .argument('<words...>')
    .option('--path <folder>', 'only in this folder or namespace')
    .action(async (words, flags) => (await notes()).searchCommand({ query: words.join(' '), ...flags }));
  command('edit', 'open a note in your editor')
    .argument('[path]', '(default: notes.md)')
    .action(async (path, flags) => (await notes()).editCommand({ path, ...flags }));
  command('clear', 'delete all notes, or those in one folder')
    .argument('[path]')
    .action(async (path, flags) => (await notes()).clearCommand({ path, ...flags }));
  command('view', 'list a folder, or number the lines of a note')
    .argument('[path]')
    .argument('[first-line]', '', integer)
    .argument('[last-line]', '', integer)
    .action((path, first = 1, last = -1, flags) => use({ command: 'view', path, view_range: [first, last], ...flags }));
  command('create', 'add a note')
    .arguments('<path> <text>')
    .addHelpText('after', '\nGive - as the text to read it from stdin, and -- before text that starts with a dash.')
    .action((path, file_text, flags) => use({ command: 'create', path, file_text, ...flags }));
  command('str_replace', 'replace text that occurs once in a note')
    .arguments('<path> <old> <new>')
    .action((path, old_str, new_str, flags) => use({ command: 'str_replace', path, old_str, new_str, ...flags }));
  command('insert', 'add text after a line; 0 is the top')
    .argument('<path>')
    .argument('<line>', '', integer)
    .argument('<text>')
    .action((path, insert_line, insert_text, flags) =>
      use({ command: 'insert', path, insert_line, insert_text, ...flags }),
    );
  command('delete', 'delete a note or a folder')
    .argument('<path>')
    .action((path, flags) => use({ command: 'delete', path, ...flags }));
  command('rename', 'move a note or a folder')
    .arguments('<from> <to>')
    .action((old_path, new_path, flags) => use({ command: 'rename', old_path, new_path, ...flags }));
}

function addIndexCommands(index: Command): void {
  index
    .command('search <words...>')
    .description('find a symbol or a path')
    .action(async (words) => (await codeIndex()).indexCommand({ action: 'search', query: words.join(' ') }));
  index
    .command('read [path]')
    .description('outline a file or a folder')
    .action(async (path) => (await codeIndex()).indexCommand({ action: 'read', path }));
  index
    .command('append')
    .description('take in what has changed')
    .action(async () => (await codeIndex()).indexCommand({ action: 'append' }));
  index
    .command('create')
    .description('build the index from nothing')
    .action(async () => (await codeIndex()).indexCommand({ action: 'create' }));
}
