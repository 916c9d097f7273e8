import { posix } from 'node:path';

/** Stands in a word for whatever is known only when the command runs. */
export const UNKNOWN = '\u0000';
/** Stands for the absolute path of the project. */
export const ROOT = '/\u0001';

const DEEPEST_FOLDER = 32;

export interface Place {
  /** The working folder; '.' is the project's root. */
  folder: string;
  /** False where output is captured for something else to judge: what runs there is the work, not the check. */
  judges: boolean;
}

/** One program that a command line runs. */
export interface Call extends Place {
  program: string;
  args: string[];
  variables: Record<string, string>;
  /** The file that it reads as standard input. */
  input?: string;
}

export interface Arguments {
  operands: string[];
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

/** The project path that a word names, or null if that is unknown or outside the project. */
export function pathOf(folder: string, word: string): string | null {
  const path = posix.relative(ROOT, posix.resolve(ROOT, folder, word)) || '.';
  return word === '' || word.includes(UNKNOWN) || /^(~|\.\.(\/|$))/.test(path) ? null : path;
}

export function movedTo<Where extends Place>(place: Where, word: string | undefined): Where {
  const folder = pathOf(place.folder, word ?? '.');
  return folder === null || folder.split('/').length > DEEPEST_FOLDER ? { ...place } : { ...place, folder };
}

/** A folder and those above it, nearest first. */
export function upFrom(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...upFrom(posix.dirname(folder))];
}

/**
 * Splits arguments, given the options that take a value, separated by spaces.
 * Options end at `--`, or after `optionsEndAfter` operands.
 */
export function readArguments(args: readonly string[], valued = '', optionsEndAfter = Infinity): Arguments {
  const takesValue = valued.split(' ');
  const options: [name: string, value: string | undefined][] = [];
  const operands: string[] = [];
  const rest = args.toReversed();
  while (operands.length < optionsEndAfter) {
    const word = rest.pop();
    if (word === undefined || word === '--') break;
    const [, name = word, joined] = word.match(/^(-[^=]+)=(.*)$/s) ?? [];
    if (!/^-./.test(word)) operands.push(word);
    else if (takesValue.includes(name)) options.push([name, joined ?? rest.pop()]);
    else if (takesValue.includes(word.slice(0, 2))) options.push([word.slice(0, 2), word.slice(2)]);
    else options.push([name, joined]);
  }
  return {
    operands: [...operands, ...rest.reverse()],
    has: (...names) => options.some(([name]) => names.includes(name)),
    values: (...names) => options.flatMap(([name, value]) => (names.includes(name) && value ? [value] : [])),
  };
}
