import type { Command, Option } from '@commander-js/extra-typings';

export function command(parent: Command, name: string, summary: string, options: Option[] = []): Command {
  const added = parent.command(name).description(summary);
  for (const option of options) added.addOption(option);
  return added;
}

export function goalCommand(...definition: Parameters<typeof command>): Command<[string | undefined]> {
  return command(...definition).argument('[slug]', 'the goal (default: the only one that is open)');
}
