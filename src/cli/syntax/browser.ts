import type { Command } from '@commander-js/extra-typings';
import { goalCommand } from './define.ts';
import { whole } from './values.ts';

const dashboard = (): Promise<typeof import('../commands/dashboard.ts')> => import('../commands/dashboard.ts');

export function addBrowserCommands(program: Command): void {
  program.commandsGroup('In a browser:');
  program
    .command('ui')
    .description('watch, judge and answer the goals of all your projects')
    .option('--port <number>', 'the port on 127.0.0.1 (default: any free one)', whole(0, 65_535))
    .option('--no-open', 'start no browser, and print a link that needs no code')
    .action(async ({ port = 0, open }) => (await dashboard()).uiCommand(port, open));
  goalCommand(program, 'report', 'write one read-only HTML file, to attach to a review')
    .option('--out <file>', 'where to write it (default: goals/<slug>/report.html)')
    .action(async (slug, { out }) => (await dashboard()).reportCommand(slug, out));
}
