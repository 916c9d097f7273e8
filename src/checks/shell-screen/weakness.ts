import { type Command, forEachChild, type Pipeline, parse, type Statement, type SyntaxNode } from 'unbash';
import { readArguments, UNKNOWN } from '../protection/shell/call.ts';
import { commandWords, type Scope } from '../protection/shell/expand.ts';
import { fedToShell } from './fed.ts';
import { hasFlag, type Program, programOf, subcommandOf } from './program.ts';
import { MAX_DEPTH, wrappedBy } from './wrappers.ts';

/** How these end does not depend on the work. */
const CONSTANT = new Set(
  'echo printf true false : cd pwd sleep wait exit date export set unset source . env id whoami hostname uname uptime nproc seq'.split(
    ' ',
  ),
);
/** Asked for their own version or help, these look at nothing in the project. */
const TOOLCHAINS = new Set('node npm npx pnpm yarn bun git python python3 pip go cargo java make sh bash'.split(' '));
/** After one of these, what follows may never run, or its status may be replaced. */
const PREEMPTS = new Set(['exit', 'return', 'exec', 'eval', 'trap']);
/** They succeed however the command that they are given ends. */
const DETACHES = new Set(['trap', 'tmux', 'screen', 'daemonize', 'at', 'batch']);
const GIT_REPORTS = new Set(['status', 'log', 'diff', 'branch']);
const FILTERS = new Set('tail head tee cat sort uniq wc cut sed awk less more tr column'.split(' '));
const SEARCHES = new Set(['grep', 'egrep', 'rg']);

/** Hooks record no more of a command than this, so the end of one that is as long may be missing. */
const MAX_LENGTH = 3999;

export const TRIVIAL = 'it succeeds whatever state the work is in';
const HIDDEN = 'its exit status is not that of the check. Run the check alone, with no pipe, `;` or `||` after it';

/** Why a command's exit status vouches for nothing, if that is so. */
export function weaknessOf(command: string, depth = 0): string | null {
  return depth > MAX_DEPTH || command.length > MAX_LENGTH
    ? HIDDEN
    : weaknessIn(parse(command), { source: command, depth });
}

interface Text {
  source: string;
  depth: number;
}

function weaknessIn(node: SyntaxNode, text: Text): string | null {
  const fed = fedToShell(node, blankScope());
  const weaknessOfFed = fed.length > 0 && weaknessOf(fed.join('\n').replaceAll(UNKNOWN, '$unknown'), text.depth + 1);
  if (weaknessOfFed) return weaknessOfFed;
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return weaknessOfList(node.commands, text);
    case 'Subshell':
    case 'BraceGroup':
      return weaknessIn(node.body, text);
    case 'Redirected':
      return weaknessIn(node.command, text);
    case 'Command':
      return weaknessOfProgram(programIn(node), text.depth);
    case 'Pipeline':
      return weaknessOfPipe(node, text);
    case 'AndOr': {
      const weaknesses = node.commands.map((command) => weaknessIn(command, text));
      if (node.operators.includes('||') || weaknesses.includes(HIDDEN)) return HIDDEN;
      if (!weaknesses.includes(null)) return TRIVIAL;
      return node.commands.slice(0, -1).some(preempts) ? HIDDEN : null;
    }
    case 'TestCommand':
      return looksAround(text.source.slice(node.pos, node.end)) ? null : TRIVIAL;
    case 'ArithmeticCommand':
      return /[a-z$`]/i.test(text.source.slice(node.pos, node.end)) ? null : TRIVIAL;
    default:
      // A branch or a loop ends with the status of whatever happened to run last.
      return HIDDEN;
  }
}

/** Only the last statement's status is seen, so those before it may do no more than prepare. */
function weaknessOfList(statements: readonly Statement[], text: Text): string | null {
  const weaknesses = statements.map(({ command, background }) => (background ? HIDDEN : weaknessIn(command, text)));
  const last = weaknesses.pop();
  if (last === undefined) return TRIVIAL;
  if (weaknesses.some((weakness) => weakness !== TRIVIAL)) return HIDDEN;
  return last ?? (statements.slice(0, -1).some(preempts) ? HIDDEN : null);
}

function preempts(node: SyntaxNode): boolean {
  const words = node.type === 'Command' ? commandWords(node, blankScope()) : [];
  let found = PREEMPTS.has(words.find((word) => word !== 'builtin' && word !== 'command') ?? '');
  forEachChild(node, (child) => {
    found ||= preempts(child);
  });
  return found;
}

function weaknessOfPipe({ commands }: Pipeline, text: Text): string | null {
  const [first, last] = [commands[0], commands.at(-1)];
  if (!first || !last) return TRIVIAL;
  if (first === last || last.type !== 'Command') return weaknessIn(last, text);
  const { name, args } = programIn(last);
  // `| grep -q ok` asserts something, while `| grep -E 'pass|fail'` picks lines to show, and succeeds on a failure too.
  if (FILTERS.has(name) || (SEARCHES.has(name) && !hasFlag(args, 'q', '--quiet'))) return HIDDEN;
  const written = text.source.slice(first.pos, last.end);
  const searchesItsOwnWords =
    commands.length === 2 && SEARCHES.has(name) && /^(?:echo|printf) /.test(written) && !/[$`*<]| -\w*f/.test(written);
  return searchesItsOwnWords ? TRIVIAL : weaknessIn(last, text);
}

function weaknessOfProgram(program: Program, depth: number): string | null {
  if (hidesExitStatus(program)) return HIDDEN;
  const wrapped = wrappedBy(program);
  const [inner, ...others] = wrapped?.texts ?? [];
  if (inner !== undefined && others.length === 0) return weaknessOf(inner.replaceAll(UNKNOWN, '$unknown'), depth + 1);
  if (wrapped?.words) return depth > MAX_DEPTH ? HIDDEN : weaknessOfProgram(programOf(wrapped.words), depth + 1);
  return isConstant(program) ? TRIVIAL : null;
}

function hidesExitStatus({ name, args }: Program): boolean {
  const ownOptions = args.slice(
    0,
    Math.max(
      0,
      args.findIndex((arg) => !arg.startsWith('-')),
    ),
  );
  if (name === 'setsid') return !hasFlag(ownOptions, 'w', '--wait');
  if (name === 'sudo') return hasFlag(ownOptions, 'b', '--background');
  return DETACHES.has(name);
}

function isConstant(program: Program): boolean {
  const { name, args } = program;
  if (name === 'test' || name === '[') return !looksAround(` ${args.join(' ')}`);
  if (name === 'ls' || name === 'cat')
    return readArguments(args).operands.every((path) => path === '.' || path === '/dev/null');
  if (TOOLCHAINS.has(name) && /^(?:-[vV]|--version|version|--help)$/.test(args.join(' '))) return true;
  if (name !== 'git') return name === '' || CONSTANT.has(name);
  const { operands } = readArguments(subcommandOf(program));
  return GIT_REPORTS.has(operands.join(' ')) && !hasFlag(args, '', '--exit-code', '--quiet', '--check');
}

/** Whether a test has a value that is not spelled out, or an operator that looks at a file. */
function looksAround(test: string): boolean {
  return test.includes(UNKNOWN) || /[$`*]|\s-(?:[a-mo-yA-Z]|nt|ot|ef)\s/.test(test);
}

function programIn(command: Command): Program {
  return programOf(commandWords(command, blankScope()));
}

function blankScope(): Scope {
  return { folder: '.', variables: {}, positional: [UNKNOWN, UNKNOWN] };
}
