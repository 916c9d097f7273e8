import { readArguments, UNKNOWN } from '../protection/shell/call.ts';
import { WRAPPERS } from '../protection/tools/wrapper-table.ts';
import { isCluster, type Program, programOf, withLastOptionApart } from './program.ts';

/** What a wrapper such as `sudo` or `sh -c` runs. */
export interface Wrapped {
  /** A program and its arguments. */
  words?: string[];
  /** Command lines. */
  texts?: string[];
  /** `$0`, `$1` and so on in those. */
  positional?: string[];
  /** They are surely Bash, so one that does not parse is hiding something. */
  isBash?: boolean;
}

type Table = Record<string, string>;

/** Of wrappers within wrappers. */
export const MAX_DEPTH = 8;
export const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash']);
/** They can start goalseal, perhaps after a word such as `run`. */
const LAUNCHERS = new Set(['node', 'npm', 'pnpm', 'yarn', 'bun']);

/** They run the rest of their arguments. Each has its options that take a value, and `_` if an operand comes first. */
const RUNNERS: Table = {
  ...Object.fromEntries(
    Object.entries(WRAPPERS).map(([name, { skips, valued = '', moves = '' }]) => [
      name.replace(' ', ':'),
      `${skips ? '_' : ''} ${valued} ${moves}`.trim(),
    ]),
  ),
  ...each('builtin setsid stdbuf busybox unbuffer spawn winpty bunx pnpx chronic', ''),
  ...each('pnpm:exec pnpm:dlx yarn:dlx yarn:exec bun:x git:bisect:run', ''),
  ...each('npx npm:exec npm:x', '-p --package -c --call'),
  ...each('sudo doas', '-u -g -C -D -h -p'),
  ...each('ionice', '-n -c'),
  ...each('taskset chrt chroot runuser:-u gosu faketime envdir envchain', '_'),
  env: '-u --unset -C --chdir -S --split-string',
  exec: '-a',
  flock: '_ -w --timeout -E',
  script: '_ -c --command',
  strace: '-o -e',
  caffeinate: '-t -w',
  unshare: '',
  'xvfb-run': '-n -s -f -e',
};

/** They take a command line as the value of one of these options. */
const BY_OPTION: Table = {
  ...each('script su runuser sg flock fish csh tcsh expect', '-c --command'),
  ...each('npx npm:exec', '-c --call'),
  ...each('nodemon git:rebase', '-x --exec'),
  env: '-S --split-string',
  'nix-shell': '--run --command',
  'doppler:run': '--command',
};

/** They join their operands into a command line. Each has its options that take a value. */
const JOINERS: Table = {
  watch: '-n --interval',
  parallel: '-j --jobs',
  'git:submodule:foreach': '',
  'cross-env-shell': '',
};

/** Windows' shells join whatever follows a switch. */
const WINDOWS_SHELLS = new Set(['cmd', 'powershell', 'pwsh']);

/** A command line can start at any of their first operands. */
const ANYWHERE = new Set(['tmux', 'screen', 'concurrently', 'hyperfine']);
/** Their options that name a session or a window. */
const NAMING = ['-t', '-s', '-S', '-n'];
const MOST_STARTS = 12;
/** Options that may stand between a program and its subcommand, and take a value. */
const LEADING_OPTIONS = '-C --directory --project --dir --cwd --prefix -F --filter -w --workspace -f --file';

/** No table has every wrapper. One of these among the arguments of another program is taken to be run by it. */
const TELLTALE_PROGRAMS = new Set(
  'goalseal git gh glab npm npx pnpm yarn cargo twine docker kubectl helm terraform tofu pulumi aws gcloud wrangler sh bash'.split(
    ' ',
  ),
);
const PRINTERS = ['echo', 'printf', 'grep'];
/** Their arguments are text or names, or run on another system. */
const NEVER_WRAPPERS = new Set(
  'echo printf grep egrep rg ag man tldr which whereis type command test [ ls cat git gh glab goalseal npm apt apt-get brew docker podman kubectl ssh'.split(
    ' ',
  ),
);

function each(names: string, options: string): Table {
  const table: Table = {};
  for (const name of names.split(' ')) table[name] = options;
  return table;
}

/** Null for a program that is no wrapper, or that is given nothing to run. */
export function wrappedBy(program: Program): Wrapped | null {
  const { name, args } = program;
  if (SHELLS.has(name)) {
    const flag = args.findIndex((arg) => isCluster(arg) && arg.includes('c'));
    const [text = '', ...positional] = readArguments(args.slice(flag + 1), '-o -O', 1).operands;
    return flag === -1 ? null : { texts: [text], positional, isBash: true };
  }
  // `eval "$(pyenv init -)"` is no more hidden than a script that is sourced.
  if (name === 'eval') return args.join('') === UNKNOWN ? null : { texts: [args.join(' ')], isBash: true };
  const words = wordsRunBy(program);
  // The options of the program that it runs are not its own.
  const texts = textsRunBy(words.length > 1 ? { name, args: args.slice(0, 1 - words.length) } : program);
  return words.length + texts.length > 0 ? { ...(words.length > 0 && { words }), texts } : null;
}

/** The command that `program`, which is no known wrapper, appears to run. Empty if there is none. */
export function guessWrappedWords({ name, args }: Program): string[] {
  if (NEVER_WRAPPERS.has(name) || SHELLS.has(name)) return [];
  const names = args.slice(0, -1).map((arg) => (/\s/.test(arg) ? '' : programOf([arg]).name));
  const start = names.findIndex((other) => TELLTALE_PROGRAMS.has(other) || PRINTERS.includes(other));
  return start === -1 ? [] : args.slice(start);
}

function wordsRunBy(program: Program): string[] {
  const { name, args } = program;
  const runner = entryFor(program, RUNNERS);
  if (!runner) {
    const operands = LAUNCHERS.has(name) ? readArguments(args, '', 1).operands : [];
    const hasVerb = ['run', 'exec', 'x'].includes(operands[0] ?? '');
    const launched = hasVerb ? readArguments(operands.slice(1), '', 1).operands : operands;
    const inner = programOf(launched);
    const isPackageBinary = name !== 'node' && name !== 'npm' && entryFor(inner, RUNNERS) !== undefined;
    return inner.name === 'goalseal' || isPackageBinary ? launched : [];
  }
  if (name === 'command' && (args[0] === '-v' || args[0] === '-V')) return [];
  const words = readArguments(runner.rest, runner.options, 1).operands.slice(Number(runner.options.startsWith('_')));
  const start = words.findIndex((word) => word !== '--' && !/^\w+=/.test(word));
  return start === -1 || words[start]?.startsWith('-') ? [] : words.slice(start);
}

function textsRunBy(program: Program): string[] {
  const { name, args } = program;
  const from = (at: number): string => args.slice(at).join(' ');
  if (name === 'trap') return readArguments(args).operands.slice(0, 1);
  if (ANYWHERE.has(name))
    return args
      .slice(0, MOST_STARTS)
      .flatMap((arg, at) => (arg.startsWith('-') || NAMING.includes(args[at - 1] ?? '') ? [] : from(at)));
  if (WINDOWS_SHELLS.has(name)) return [from(args.findIndex((arg) => /^(?:\/+[ck]|-c|-command)$/i.test(arg)) + 1)];
  const joiner = entryFor(program, JOINERS);
  if (joiner) return [readArguments(joiner.rest, joiner.options, 1).operands.join(' ')];
  const taker = entryFor(program, BY_OPTION);
  return taker ? readArguments(withLastOptionApart(taker.rest), taker.options).values(...taker.options.split(' ')) : [];
}

/** A table's keys join a program and its subcommands with colons. `rest` is what follows those. */
function entryFor({ name, args }: Program, table: Table): { options: string; rest: string[] } | undefined {
  const { operands } = readArguments(args, LEADING_OPTIONS, 1);
  for (const [words, used] of [
    [args, 2],
    [args, 1],
    [operands, 1],
    [args, 0],
  ] as const) {
    const key = [name, ...words.slice(0, used)].join(':');
    if (used <= words.length && Object.hasOwn(table, key))
      return { options: table[key] ?? '', rest: words.slice(used) };
  }
  return undefined;
}
