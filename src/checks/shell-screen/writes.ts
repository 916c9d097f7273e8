import { readArguments } from '../protection/shell/call.ts';
import { hasFlag, type Program, subcommandOf } from './program.ts';

/** Programs that change nothing, whatever file they are given. */
const READERS = new Set(
  'cat head tail less more grep rg ls stat wc file diff cmp jq test [ echo printf tree du sed awk realpath readlink basename dirname sha256sum shasum md5sum nl od hexdump bat cut find'.split(
    ' ',
  ),
);
/** They change a file only when they are told to. */
const LINTERS = new Set('prettier eslint biome jsonlint yamllint shellcheck markdownlint yq'.split(' '));
const GIT_READERS = new Set('diff log show status blame grep ls-files add commit check-ignore'.split(' '));
const GIT_WRITERS = new Set(
  'apply am checkout switch restore reset revert merge rebase pull cherry-pick stash clean rm mv'.split(' '),
);
/** Programs that change each file that they name, or only the last. */
const WRITES_ALL = new Set(['rm', 'rmdir', 'unlink', 'mv', 'touch', 'tee', 'truncate', 'chmod', 'shred']);
const WRITES_LAST = new Set(['cp', 'ln', 'install', 'rsync']);
const SCRIPT_RUNNERS = /^(?:node|python[\d.]*|ruby|sh|bash|zsh|source|\.)$/;
const PATCHERS = new Set(['patch', 'apply_patch']);

function editsInPlace({ name, args }: Program): boolean {
  return (name === 'sed' || name === 'perl') && args.some((arg) => /^-[a-zA-Z]*i|^--in-place/.test(arg));
}

function onlyLints({ name, args }: Program): boolean {
  const linter = ['pnpm', 'yarn', 'bun'].includes(name) ? (args[0] ?? '') : name;
  const isToldTo = (arg: string): boolean => /^--(?:write|fix|apply|in-?place|output-file)/.test(arg);
  return LINTERS.has(linter) && !hasFlag(args, 'wifo') && !args.some(isToldTo);
}

/** The paths that a program is known to change. `.` stands for files that it does not name. */
export function writtenBy(program: Program): string[] {
  const { name, args } = program;
  const { operands } = readArguments(args);
  if (WRITES_ALL.has(name)) return operands;
  if (WRITES_LAST.has(name)) return operands.slice(-1);
  if (editsInPlace(program)) return operands.slice(1);
  if (name === 'find') return args.includes('-delete') ? operands.slice(0, 1) : [];
  return PATCHERS.has(name) || (name === 'git' && GIT_WRITERS.has(subcommandOf(program)[0] ?? '')) ? ['.'] : [];
}

/** The words that could name a file that the program changes: all of them, unless it is known. */
export function mayWrite(program: Program): string[] {
  const { name, args } = program;
  if (WRITES_LAST.has(name) && name !== 'ln') return writtenBy(program);
  // The script is only read. Other plugins keep theirs among the host's settings.
  if (SCRIPT_RUNNERS.test(name)) return args.slice(1);
  const onlyReads =
    name === 'git' ? GIT_READERS.has(subcommandOf(program)[0] ?? '') : READERS.has(name) || onlyLints(program);
  return onlyReads ? writtenBy(program) : args;
}
