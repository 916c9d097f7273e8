import { mode } from './mode.ts';

// Scripts poll `status` and `list`, so their plain forms do not wait for the parser to load.
async function main([command, ...rest]: string[]): Promise<unknown> {
  // A host calls these at every tool call and redraw.
  if (command === 'hook' && rest[0] && !rest.some((word) => word.startsWith('-')))
    return (await import('./commands/hook.ts')).hookCommand(rest[0], rest[1]);
  if (command === 'status-line' && !rest[0]) return (await import('./commands/hook.ts')).statusLineCommand();
  const words = rest.filter((word) => word !== '--json');
  const isGlance = command === 'status' ? words.length <= 1 : command === 'list' && words.length === 0;
  if (!isGlance || words[0]?.startsWith('-')) return (await import('./program.ts')).program.parseAsync();

  mode.json = words.length < rest.length;
  const { listCommand, statusCommand } = await import('./commands/status.ts');
  return command === 'list' ? listCommand() : statusCommand(words[0]);
}

main(process.argv.slice(2)).catch(async (error) => (await import('./failure.ts')).fail(error));
