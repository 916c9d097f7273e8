import { readArguments } from '../protection/shell/call.ts';

export interface Program {
  /** In lower case, without its folder, version or extension. */
  name: string;
  args: string[];
}

export function programOf([path = '', ...args]: readonly string[]): Program {
  const file = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).toLowerCase();
  return { name: file.replace(/(?<=.)@.*|\.(?:exe|cmd|ps1|cjs)$/s, ''), args };
}

const GIT_VALUED = '-C -c --git-dir --work-tree --namespace';

/** The words that name a subcommand, and what follows. */
export function subcommandOf({ name, args }: Program): string[] {
  const valued =
    name === 'git' ? GIT_VALUED : '-n --namespace --context --profile --region -R --repo --prefix -w --filter -C';
  return readArguments(args, valued, 1).operands;
}

/** As in `-qc`: several short options in one word. */
export function isCluster(word: string): boolean {
  return /^-[a-z]+$/i.test(word);
}

/** `-qc VALUE` as `-q -c VALUE`, since only the last option of a cluster can take a value. */
export function withLastOptionApart(args: readonly string[]): string[] {
  return args.flatMap((arg) => (arg.length > 2 && isCluster(arg) ? [arg.slice(0, -1), `-${arg.at(-1)}`] : arg));
}

/** Whether one of `flags` is read as an option: it is not after `--`, nor the value of the option before it. */
export function hasEffectiveFlag(
  args: readonly string[],
  flags: readonly string[],
  takesValue: (option: string) => boolean,
): boolean {
  for (let index = 0; index < args.length && args[index] !== '--'; index++) {
    const arg = args[index] ?? '';
    if (flags.includes(arg)) return true;
    if (takesValue(arg)) index++;
  }
  return false;
}

/** Whether one of these short or long options is given. */
export function hasFlag(args: readonly string[], letters: string, ...long: string[]): boolean {
  return args.some((arg) => long.includes(arg) || (isCluster(arg) && [...letters].some((one) => arg.includes(one))));
}
