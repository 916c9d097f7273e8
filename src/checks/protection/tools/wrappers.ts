import type { Search } from '../search.ts';
import { type Call, movedTo, readArguments } from '../shell/call.ts';
import { followScript } from './scripts.ts';
import { WRAPPERS, type Wrapper } from './wrapper-table.ts';

export function wrapperName({ program, args }: Call): string | undefined {
  const subcommand = readArguments(args, '-C --directory --project', 1).operands[0];
  return [`${program} ${subcommand}`, program].find((name) => Object.hasOwn(WRAPPERS, name));
}

export async function followWrapper(search: Search, from: Call, name: string): Promise<void> {
  const { valued = '', moves = '', skips = 0, config = [], settings } = WRAPPERS[name] as Wrapper;
  const own = skips + (name.includes(' ') ? 1 : 0);
  const given = readArguments(from.args, `${valued} ${moves}`, own + 1);
  const call = movedTo({ ...from, variables: { ...from.variables } }, given.values(...moves.split(' '))[0]);
  const words = given.operands.slice(own);
  for (;;) {
    const [, variable, value = ''] = words[0]?.match(/^(\w+)=(.*)/s) ?? [];
    if (!variable) break;
    call.variables[variable] = value;
    words.shift();
  }
  search.protectAround(call.folder, config);
  if (settings) search.protectKeysAround(call.folder, settings[0], settings.slice(1) as string[][]);
  const [program = '', ...args] = words;
  if (name === 'command' && given.has('-v', '-V')) return;
  if (given.has('-m', '--module') && own > 0) await search.run(call, ['python', '-m', ...words]);
  else if (program.endsWith('.py')) await followScript(search, call, program, args, false);
  else await search.run(call, words);
}
