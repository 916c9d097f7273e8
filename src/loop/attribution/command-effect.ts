import { isAbsolute, posix } from 'node:path';
import { ROOT, UNKNOWN } from '../../checks/protection/shell/call.ts';
import { type Program, subcommandOf } from '../../checks/shell-screen/program.ts';
import { readScript } from '../../checks/shell-screen/script.ts';
import { writtenBy } from '../../checks/shell-screen/writes.ts';
import { resolveInProject } from './tool-calls.ts';
import type { ToolEffect } from './turn-log.ts';

/** A longer command is not read, so that a hook's time stays bounded. */
const MAX_COMMAND_LENGTH = 100_000;
const MAX_PATHS = 200;

/** Programs that write only the files that their arguments name. */
const SIMPLE_PROGRAMS = new Set(
  `: true false test [ [[ cd pwd echo printf sleep seq break continue exit set cat head tail nl wc cut tr ls grep rg diff cmp
  stat date which mkdir touch rm tee chmod sed`.split(/\s+/),
);
const SIMPLE_GIT_COMMANDS = new Set('status diff log show blame grep ls-files rev-parse add'.split(' '));

export const HEAD_MOVING_COMMANDS: ReadonlySet<string> = new Set(
  'commit commit-tree merge pull cherry-pick revert am rebase reset checkout switch stash update-ref bisect'.split(' '),
);

/** A single `&` that is no redirection, or a program that detaches another. Quoted text may match too. */
const BACKGROUND_SYNTAX = /(?<![&<>|])&(?![&>])|\b(?:nohup|setsid|disown|tmux|Start-Process|Start-Job)\b/;
/** Neither its text nor a here-document's is shell syntax. */
const QUOTED_TEXT = /<<-?\s*(['"]?)(\w+)\1.*?\n\2$|(?<!-l?c )'[^']*'/gms;

/** What a shell command may write, as far as its text shows. */
export function getCommandEffect(root: string, cwd: string, command: string): ToolEffect {
  if (command.length > MAX_COMMAND_LENGTH) return { kind: 'opaque', paths: [], isBackground: true };
  const { programs, outputs, isOpaque } = readScript(command, {});
  const words = [...outputs, ...programs.flatMap(writtenBy)].map((word) => word.replace(ROOT, () => cwd));
  const literals = words
    .slice(0, MAX_PATHS)
    .filter((word) => !word.includes(UNKNOWN) && !/[*?[{]|^~|^\.\/?$/.test(word));
  const paths = literals.flatMap((word) => [
    ...resolveInProject(root, cwd, word),
    // A shell may keep its working directory from call to call, so the word alone is matched too.
    ...(isAbsolute(word) ? [] : [posix.normalize(word).replace(/^(?:\.\.\/)+|\/$/g, '')]),
  ]);
  const isBackground = BACKGROUND_SYNTAX.test(command.replace(QUOTED_TEXT, ''));
  const isSimple = !isOpaque && !isBackground && literals.length === words.length && programs.every(isSimpleProgram);
  return {
    kind: isSimple && command !== '' ? 'simple' : 'opaque',
    paths: [...new Set(paths)].filter(Boolean),
    isBackground,
    movesHead: programs.some((program) => HEAD_MOVING_COMMANDS.has(getGitCommand(program))),
  };
}

function isSimpleProgram(program: Program): boolean {
  return SIMPLE_PROGRAMS.has(program.name) || SIMPLE_GIT_COMMANDS.has(getGitCommand(program));
}

function getGitCommand(program: Program): string {
  return program.name === 'git' ? (subcommandOf(program)[0] ?? '') : '';
}
