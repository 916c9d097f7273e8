import type { Command } from '@commander-js/extra-typings';
import { indent, lines } from './terminal/output.ts';

const EXAMPLES = `goalseal start "Past ten km, each km costs 2" --check "npm test"
goalseal demo`;

/** One screen: the main job in full, and the rest by name. */
export function shortHelp(program: Command): string {
  const groups = new Map<string, Command['commands'][number][]>();
  for (const command of program.commands)
    groups.set(command.helpGroup(), [...(groups.get(command.helpGroup()) ?? []), command]);
  const [[, main = []] = [], ...rest] = groups;
  const width = Math.max(...rest.map(([title]) => title.length)) + 1;
  return `${lines(
    program.description(),
    '',
    indent(EXAMPLES),
    '',
    ...main.map((command) => `  ${command.name().padEnd(7)}${command.description()}`),
    '',
    ...rest.map(([title, commands]) => title.padEnd(width) + commands.map((command) => command.name()).join(' ')),
    '',
    'Usage: goalseal COMMAND [--json] [--yes]. COMMAND --help explains one.',
  )}\n`;
}
