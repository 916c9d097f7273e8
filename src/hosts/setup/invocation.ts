import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { locate } from '../../workspace/locate.ts';
import { PACKAGE_ROOT } from '../skills/source.ts';

/** How a host is to start goalseal. */
export type Invocation = readonly [string, ...string[]];

export const BY_NAME: Invocation = ['goalseal'];

/** By name where that finds this very copy, since a name survives an upgrade. Otherwise by its full path. */
export function invocationIn(env: NodeJS.ProcessEnv): Invocation {
  const script = join(PACKAGE_ROOT, 'dist', 'goalseal.cjs');
  // npx and npm's scripts put these on PATH for one command only.
  const lasting = env.PATH?.split(delimiter).filter((folder) => !/node_modules[/\\]\.bin$/.test(folder));
  const found = locate('goalseal', { PATH: lasting?.join(delimiter) });
  if (found && realpathSync(found) === realpathSync(script)) return BY_NAME;
  // Gemini CLI runs its hooks in PowerShell there, to which a line that starts with a quoted path is only a string.
  return [process.platform === 'win32' && locate('node', env) ? 'node' : process.execPath, script];
}

export function shellLine(words: readonly string[]): string {
  const quoted = (word: string): string =>
    process.platform === 'win32' ? `"${word.replaceAll('\\', '/')}"` : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map((word) => (/^[\w./-]+$/.test(word) ? word : quoted(word))).join(' ');
}

export function serverOf([command, ...args]: Invocation): { command: string; args: string[] } {
  return { command, args: [...args, 'mcp'] };
}
