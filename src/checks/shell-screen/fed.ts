import type { Command, SyntaxNode } from 'unbash';
import { readArguments } from '../protection/shell/call.ts';
import { commandWords, type Scope, textOf } from '../protection/shell/expand.ts';
import { programOf, withLastOptionApart } from './program.ts';
import { MAX_DEPTH, SHELLS, wrappedBy } from './wrappers.ts';

const STDIN = ['-', '/dev/stdin', '/dev/fd/0'];

/** The command lines that a shell reads from a here-document, or from `echo` or `cat` before it in a pipe. */
export function fedToShell(node: SyntaxNode, scope: Scope): string[] {
  if (node.type === 'Command') {
    const texts = inputsOf(node, scope);
    return texts.length > 0 && readsCommands(commandWords(node, scope)) ? texts : [];
  }
  const stages = node.type === 'Pipeline' ? node.commands : [];
  return stages.flatMap((stage, at) => {
    const writer = stages[at - 1];
    if (writer?.type !== 'Command' || stage.type !== 'Command') return [];
    const [name, ...args] = commandWords(writer, scope);
    if (!['echo', 'printf', 'cat'].includes(name ?? '') || !readsCommands(commandWords(stage, scope))) return [];
    const { operands } = readArguments(args, '', 1);
    if (name === 'cat') return inputsOf(writer, scope);
    return operands.join(name === 'echo' ? ' ' : '\n').replaceAll('\\n', '\n');
  });
}

function inputsOf({ redirects }: Command, scope: Scope): string[] {
  return redirects.flatMap((input) => {
    if (input.type === 'HereDoc') return input.body.text;
    return input.type === 'HereString' && input.target ? textOf(input.target, scope) : [];
  });
}

/** A shell that is given no script, or `script`, which starts one. */
function readsCommands(words: string[], depth = 0): boolean {
  const program = programOf(words);
  const wrapped = wrappedBy(program);
  if (wrapped) return depth < MAX_DEPTH && wrapped.words !== undefined && readsCommands(wrapped.words, depth + 1);
  // A shell's options are turned off with a plus.
  const args = program.args.map((arg) => arg.replace(/^\+/, '-'));
  const { operands, has } = readArguments(withLastOptionApart(args), '-o -O --rcfile --init-file');
  return program.name === 'script' || (SHELLS.has(program.name) && (has('-s') || STDIN.includes(operands[0] ?? '-')));
}
