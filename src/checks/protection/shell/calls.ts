import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { withoutBom } from '../parts/formats.ts';
import { type Call, movedTo, type Place, UNKNOWN } from './call.ts';
import { commandWords, type Scope, textOf, wordsOf } from './expand.ts';

/** Filters that show output and judge nothing. */
const DISPLAYS = new Set(['tee', 'tail', 'head', 'cat']);
const MOST_STEPS = 20_000;
const LONG_COMMAND = 20_000;
const MAX_BRACKETS_IF_LONG = 40;

/** To cmd.exe and PowerShell a backslash is part of a path, where Bash's parser would drop it. */
export function withSlashes(text: string): string {
  return text.replace(/\\(?=[\p{L}\w.*])/gu, '/');
}

/** The parser reads a text again for each substitution that it lies in. */
export function nestsTooDeep(text: string): boolean {
  if (text.length < LONG_COMMAND) return false;
  let depth = 0;
  return (text.match(/[()]/g) ?? []).some((bracket) => {
    depth = Math.max(0, depth + (bracket === '(' ? 1 : -1));
    return depth > MAX_BRACKETS_IF_LONG;
  });
}

/** Every program that shell text may run, in order. What can't be parsed or followed is a call of UNKNOWN. */
export function callsIn(text: string, place: Place, positional: string[] = []): Call[] {
  const calls: Call[] = [];
  const functions = new Map<string, SyntaxNode>();
  const opaque = (): number => calls.push({ ...place, program: UNKNOWN, args: [], variables: {} });
  if (nestsTooDeep(text)) {
    opaque();
    return calls;
  }
  let steps = 0;

  function visit(node: SyntaxNode, scope: Scope, judges: boolean): void {
    if (++steps === MOST_STEPS) opaque();
    if (steps >= MOST_STEPS) return;
    const visitChildren = (inner: Scope, innerJudges: boolean): void =>
      forEachChild(node, (child) => visit(child, inner, innerJudges));
    if (node.type === 'Script' && node.errors?.length) opaque();
    if (node.type === 'Function') functions.set(node.name.value, node.body);
    else if (node.type === 'Subshell') visitChildren(copyOf(scope), judges);
    else if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution')
      visitChildren(copyOf(scope), false);
    else if (node.type === 'Redirected') visitChildren(scope, judges && !node.redirects.some(savesOutput));
    else if (node.type === 'Pipeline') {
      const judge = node.commands.findLastIndex(
        (stage) => stage.type !== 'Command' || !DISPLAYS.has(stage.name?.value ?? ''),
      );
      for (const [index, stage] of node.commands.entries()) {
        visit(stage, node.commands.length > 1 ? copyOf(scope) : scope, judges && index >= judge);
      }
    } else if (node.type === 'For') {
      for (const word of node.wordlist ?? []) visit(word, scope, judges);
      for (const value of node.wordlist?.flatMap((word) => wordsOf(word, scope)) ?? [UNKNOWN]) {
        scope.variables[node.name.value] = value;
        visit(node.body, scope, judges);
      }
    } else {
      visitChildren(scope, judges);
      if (node.type === 'Command') visitCommand(node, scope, judges && !node.redirects.some(savesOutput));
    }
  }

  function visitCommand(command: Command, scope: Scope, judges: boolean): void {
    const [program, ...args] = commandWords(command, scope);
    const isLasting = program === undefined || command.args.some(({ type }) => type === 'Assignment');
    const variables = isLasting ? scope.variables : { ...scope.variables };
    for (const word of [...command.prefix, ...command.args]) {
      if (word.type === 'Assignment')
        variables[word.name] = word.value.type === 'Word' ? textOf(word.value, scope) : UNKNOWN;
    }
    if (program === undefined) return;
    const body = functions.get(program);
    if (body) {
      // Out of the table while it runs, so that recursion ends.
      functions.delete(program);
      visit(body, { ...scope, positional: [scope.positional[0] ?? UNKNOWN, ...args] }, judges);
      functions.set(program, body);
    } else if (program === 'cd' || program === 'pushd') {
      const from = scope.folder;
      scope.folder =
        args[0] === '-' ? (scope.variables.OLDPWD ?? from) : movedTo({ folder: from, judges }, args.at(-1)).folder;
      scope.variables.OLDPWD = from;
    } else if (program === 'popd') scope.folder = scope.variables.OLDPWD ?? scope.folder;
    else {
      const source = command.redirects.find(({ operator }) => operator === '<');
      const input = source?.type === 'Redirect' && source.target ? textOf(source.target, scope) : undefined;
      calls.push({ program, args, input, variables: { ...variables }, folder: scope.folder, judges });
    }
  }

  try {
    const script = parse(withoutBom(text).replaceAll('\r\n', '\n'));
    visit(script, { folder: place.folder, variables: {}, positional }, place.judges);
  } catch (error) {
    // Nested deeper than the stack allows.
    if (!(error instanceof RangeError)) throw error;
    opaque();
  }
  return calls;
}

function copyOf(scope: Scope): Scope {
  return { ...scope, variables: { ...scope.variables } };
}

function savesOutput(redirection: Redirection): boolean {
  if (redirection.type !== 'Redirect' || !/^&?>[>|]?$/.test(redirection.operator)) return false;
  const { descriptor, target } = redirection;
  return (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1) && target?.value !== '/dev/null';
}
