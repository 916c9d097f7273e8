import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';
import { locate } from '../workspace/locate.ts';
import type { Agent, AgentSetting } from './agent.ts';
import { commandAgent } from './command.ts';

type Driver = (setting: AgentSetting, program: string) => Agent | Promise<Agent>;

/** Native drivers by the name of their program, in order of preference. */
const DRIVERS = new Map<string, () => Promise<Driver>>([
  ['claude', async (): Promise<Driver> => (await import('./claude/driver.ts')).claudeAgent],
  ['codex', async (): Promise<Driver> => (await import('./codex/driver.ts')).codexAgent],
  ['pi', async (): Promise<Driver> => (await import('./pi/driver.ts')).piAgent],
  ['gemini', async (): Promise<Driver> => (await import('./gemini/driver.ts')).geminiAgent],
  ['opencode', async (): Promise<Driver> => (await import('./opencode/driver.ts')).openCodeAgent],
]);

const ANY_AGENT = 'Or give any program that reads its task on stdin with --agent-cmd.';

export function defaultAgentName(env: NodeJS.ProcessEnv): string {
  const found = [...DRIVERS.keys()].find((name) => locate(name, env));
  if (found) return found;
  throw new Refusal(
    'not_found',
    `No agent was found on PATH (${[...DRIVERS.keys()].join(', ')}).`,
    `Install one, or use an API key with --agent api --model PROVIDER/NAME. ${ANY_AGENT}`,
  );
}

export async function openAgent(setting: AgentSetting): Promise<Agent> {
  const { name, command } = setting.choice;
  if (command?.trim() === '') throw new Refusal('bad_input', 'The agent command is empty.', 'Give a command to run.');
  if (command !== undefined) return commandAgent(setting, command);
  if (name === 'function') return (await import('./function.ts')).functionAgent(setting);
  if (name === 'api') return (await import('./api/driver.ts')).apiAgent(setting);
  const load = DRIVERS.get(name);
  if (!load) {
    const known = [...DRIVERS.keys(), 'api'].join(', ');
    throw new Refusal(
      'bad_input',
      `There is no agent named "${oneLine(name, 40)}".`,
      `Choose from ${known}. ${ANY_AGENT}`,
    );
  }
  const program = locate(name, setting.env);
  if (!program)
    throw new Refusal(
      'not_found',
      `${name} is not on PATH.`,
      `Install it, or choose another with --agent. ${ANY_AGENT}`,
    );
  return (await load())(setting, program);
}
