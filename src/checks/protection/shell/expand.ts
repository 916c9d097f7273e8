import { posix } from 'node:path';
import type { Command, ParsedScript, Word, WordPart } from 'unbash';
import { ROOT, UNKNOWN } from './call.ts';

/** A variable that is added to itself doubles with each line. */
const LONGEST_WORD = 100_000;

export interface Scope {
  folder: string;
  variables: Record<string, string>;
  /** `$0`, then the arguments. */
  positional: string[];
}

/** The words that one written word becomes, as far as that can be known without running anything. */
export function wordsOf(word: Word, scope: Scope): string[] {
  if (/^"?\$(@|\*|\{@\})"?$/.test(word.text)) return scope.positional.slice(1);
  const value = textOf(word, scope);
  const isSplit = word.parts?.every(({ type }) => type.endsWith('Expansion')) ?? false;
  return isSplit ? value.split(/\s+/).filter(Boolean) : [value];
}

export function textOf(word: Word, scope: Scope): string {
  return word.parts ? joined(word.parts, scope) : word.value;
}

function joined(parts: readonly WordPart[], scope: Scope): string {
  const texts = parts.map((part) => partText(part, scope));
  return texts.reduce((length, text) => length + text.length, 0) > LONGEST_WORD ? UNKNOWN : texts.join('');
}

function variable(name: string, { folder, variables, positional }: Scope): string | undefined {
  if (name === 'PWD') return posix.join(ROOT, folder);
  if (name === 'BASH_SOURCE') return positional[0];
  if (/^\d$/.test(name)) return positional[Number(name)];
  return Object.hasOwn(variables, name) ? variables[name] : undefined;
}

function partText(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case 'DoubleQuoted':
      return joined(part.parts, scope);
    case 'SimpleExpansion':
      return variable(part.text.slice(1), scope) ?? UNKNOWN;
    case 'ParameterExpansion': {
      const { operation } = part;
      const value = variable(part.parameter, scope);
      if (operation?.type === 'Default' && /[-=]/.test(operation.operator))
        return value || textOf(operation.operand, scope);
      if (operation?.type === 'Remove' && operation.operator === '%' && value) {
        const suffix = operation.operand.value;
        if (suffix === '/*') return posix.dirname(value);
        if (value.endsWith(suffix)) return value.slice(0, value.length - suffix.length);
      }
      return operation ? UNKNOWN : (value ?? UNKNOWN);
    }
    case 'CommandExpansion':
      return outputOf(part.script, scope);
    case 'BraceExpansion':
    case 'ExtendedGlob':
      return part.text;
    default:
      return 'value' in part ? part.value : UNKNOWN;
  }
}

/** Knows the commands with which scripts find their own folder, and no others. */
function outputOf(script: ParsedScript | undefined, outer: Scope): string {
  const node = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  const steps = node?.type === 'AndOr' ? node.commands : [node];
  let output = UNKNOWN;
  let scope = outer;
  for (const step of steps) {
    const [name, ...args] = step?.type === 'Command' ? commandWords(step, scope) : [];
    const last = args.at(-1) ?? '';
    const absolute = last.includes(UNKNOWN) ? UNKNOWN : posix.resolve(ROOT, scope.folder, last);
    if (name === 'cd' && absolute !== UNKNOWN) scope = { ...scope, folder: posix.relative(ROOT, absolute) };
    else if (name === 'pwd') output = posix.join(ROOT, scope.folder);
    else if (name === 'dirname' && absolute !== UNKNOWN) output = posix.dirname(last);
    else if (name === 'realpath' || name === 'readlink') output = absolute;
    else if (name === 'git' && last === '--show-toplevel') output = ROOT;
    else return UNKNOWN;
  }
  return output;
}

export function commandWords({ name, args }: Command, scope: Scope): string[] {
  return [...(name ? [name] : []), ...args].flatMap((word) => (word.type === 'Word' ? wordsOf(word, scope) : []));
}
