import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { quoted } from '../../process/quote.ts';
import { UNKNOWN } from '../protection/shell/call.ts';
import { callsIn, nestsTooDeep } from '../protection/shell/calls.ts';
import { type Scope, textOf } from '../protection/shell/expand.ts';
import { fedToShell } from './fed.ts';
import { type Program, programOf } from './program.ts';
import { guessWrappedWords, MAX_DEPTH, type Wrapped, wrappedBy } from './wrappers.ts';

const MAX_COMMAND_LENGTH = 1_000_000;
const MAX_TEXTS = 200;
const MAX_WORDS = 20_000;
const OUTPUTS = new Set(['>', '>>', '>|', '&>', '&>>', '<>']);

/** What a command line does, as far as can be known without running it. */
export interface Script {
  programs: Program[];
  /** The files that it redirects output into, and the folders that it moves to. */
  outputs: string[];
  folders: string[];
  /** Some of it could not be parsed, or it is too large to follow. */
  isOpaque: boolean;
}

type Variables = Record<string, string>;

/** Looks through wrappers such as `sudo` and `sh -c`. `environment` has the variables whose values matter, such as HOME. */
export function readScript(command: string, environment: Variables): Script {
  const script: Script = { programs: [], outputs: [], folders: [], isOpaque: false };
  const left = { texts: MAX_TEXTS, words: MAX_WORDS };

  function addTexts({ texts = [], positional = [], isBash }: Wrapped, variables: Variables, depth: number): void {
    for (const text of texts) {
      if (--left.texts < 0 || text.length > MAX_COMMAND_LENGTH || nestsTooDeep(text)) throw new RangeError();
      const source = withKnownValues(text);
      addPlaces(parse(source), { folder: '.', variables: { ...variables }, positional }, depth);
      const known = Object.entries(variables).map(([name, value]) => `${name}=${quoted([value])};`);
      for (const call of callsIn(known.join('') + source, { folder: '.', judges: true }, positional)) {
        if (call.program === UNKNOWN && call.args.length === 0) script.isOpaque ||= Boolean(isBash);
        else addProgram([call.program, ...call.args], call.variables, depth);
      }
    }
  }

  function addPlaces(node: SyntaxNode, scope: Scope, depth: number): void {
    if (node.type === 'Assignment' && node.value.type === 'Word')
      scope.variables[node.name] = textOf(node.value, scope);
    if (node.type === 'Redirect' && node.target && OUTPUTS.has(node.operator))
      script.outputs.push(textOf(node.target, scope));
    const moves = node.type === 'Command' && (node.name?.value === 'cd' || node.name?.value === 'pushd');
    const folder = moves && node.args.at(-1);
    if (folder && folder.type === 'Word') script.folders.push(textOf(folder, scope));
    const texts = fedToShell(node, scope);
    if (texts.length > 0) addTexts({ texts, isBash: node.type === 'Command' }, environment, depth + 1);
    forEachChild(node, (child) => addPlaces(child, scope, depth));
  }

  function addProgram(words: string[], variables: Variables, depth: number): void {
    left.words -= words.length;
    if (left.words < 0 || depth > MAX_DEPTH) throw new RangeError();
    const program = programOf(words);
    const { name, args } = program;
    const wrapped = wrappedBy(program);
    // These two run their text in the same shell.
    if (wrapped) addTexts(wrapped, name === 'eval' || name === 'trap' ? variables : environment, depth + 1);
    if (wrapped?.words) addProgram(wrapped.words, variables, depth + 1);
    else if (!wrapped?.isBash) script.programs.push(program);
    const exec = name === 'find' ? args.findIndex((arg) => /^-(?:exec|ok)(?:dir)?$/.test(arg)) : -1;
    const inner = exec === -1 ? (wrapped ? [] : guessWrappedWords(program)) : args.slice(exec + 1);
    if (inner.length > 0) addProgram(inner, variables, depth + 1);
  }

  try {
    addTexts({ texts: [command], isBash: true }, environment, 0);
  } catch (error) {
    // One of the limits above, or nesting that exhausts the stack.
    if (!(error instanceof RangeError)) throw error;
    script.isOpaque = true;
  }
  return script;
}

/** Spells out the expansions whose value is known well enough. Whatever `mktemp` names is new, so any such path will do. */
function withKnownValues(text: string): string {
  if (!text.includes('$') && !text.includes('`')) return text;
  return text
    .replace(/\$\(mktemp(?: [^()`|;&\n]*)?\)|`mktemp(?: [^()`|;&\n]*)?`/g, '/tmp/tmp.new')
    .replace(/\$\((?:which|command -v) ([\w.-]+)\)/g, '$1')
    .replace(/(\$\{\w+):\?[\w ]*\}/g, '$1}');
}
