import { Command } from '@commander-js/extra-typings';
import { description, version } from '../../package.json';
import { shortHelp } from './help.ts';
import { mode } from './mode.ts';
import { addAnswerCommands } from './syntax/answer.ts';
import { addBrowserCommands } from './syntax/browser.ts';
import { addCycleCommands } from './syntax/cycle.ts';
import { addHostCommands } from './syntax/host.ts';
import { addLookCommands } from './syntax/look.ts';
import { addMainCommands } from './syntax/main-job.ts';
import { addManyGoalsCommands } from './syntax/many-goals.ts';
import { addPlanCommands } from './syntax/plan.ts';
import { addResearchCommands } from './syntax/research.ts';
import { addSetupCommands } from './syntax/setup.ts';
import { addSteerCommands } from './syntax/steer.ts';
import { addToolCommands } from './syntax/tools.ts';

export const program: Command = new Command('goalseal');

program
  .description(description)
  .version(version)
  .option('--json', 'print the result as JSON')
  .option('-y, --yes', 'agree where a prompt would ask')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => {} })
  .exitOverride()
  .on('option:json', () => Object.assign(mode, { json: true }))
  .on('option:yes', () => Object.assign(mode, { yes: true }));

program.helpInformation = (): string => shortHelp(program);

// syntax/ has a file for each group in the help. What a command does is in commands/, and is loaded only when it is called.
addMainCommands(program);
addLookCommands(program);
addPlanCommands(program);
addSteerCommands(program);
addAnswerCommands(program);
addManyGoalsCommands(program);
addResearchCommands(program);
addCycleCommands(program);
addToolCommands(program);
addBrowserCommands(program);
addHostCommands(program);
addSetupCommands(program);
