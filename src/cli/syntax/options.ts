import { Option } from '@commander-js/extra-typings';
import type { AccessGrants } from '../../goal/contract/grants.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import { duration, jobs, number, repeated, whole } from './values.ts';

export const AGENT_OPTIONS: Option[] = [
  new Option(
    '--agent <name>',
    'claude, codex, pi, gemini, opencode or api (default: the last one used, or one found on PATH)',
  ),
  new Option('--agent-cmd <command>', 'any program that reads its task on stdin').conflicts([
    'agent',
    'model',
    'network',
    'bypass',
  ]),
  new Option('--model <name>', "the model for the agent (default: the host's own); for api, PROVIDER/NAME"),
  new Option('--network', "let the agent's commands use the network, as for installs"),
  new Option('--no-network', 'take that back'),
  new Option('--bypass', "turn off the host's own sandbox and permissions"),
  new Option('--no-bypass', 'take that back'),
  new Option('--no-wait', 'on a rate limit, exit with 3 rather than wait for the reset'),
];

export interface AgentFlags {
  agent?: string;
  agentCmd?: string;
  model?: string;
  network?: boolean;
  bypass?: boolean;
  wait?: boolean;
}

export function wishOf({ agent, agentCmd, model, network, bypass }: AgentFlags): Partial<AgentChoice> {
  return given({ name: agent, command: agentCmd, model, network, bypass });
}

export const OUTLINE_OPTIONS: Option[] = [
  new Option('-c, --check <command>', 'a command that exits 0 when the goal is met (repeatable)').argParser(repeated),
  new Option('--new-tests', 'also require tests that fail on the code as it is now'),
  new Option('--holdout <folder>', 'checks that the agent never sees; they appear as holdout/'),
  new Option('--ask <question>', 'something for you to confirm at the end (repeatable)').argParser(repeated),
  new Option('--constraint <rule>', 'a rule for the agent (repeatable)').argParser(repeated),
  new Option('--protect <glob>', 'more files that count only as signed (repeatable)').argParser(repeated),
  new Option('--editable <glob>', 'tests that the agent may change (repeatable)').argParser(repeated),
  new Option('--scope <glob>', 'where the agent may write (repeatable)').argParser(repeated),
  new Option('--name <slug>', 'the name of the goal (default: made from the objective)'),
  new Option('--max-iterations, --iterations <count>', 'agent turns (default: 10)').argParser(number),
  new Option('--max-time, --time <duration>', 'working time, such as 90s or 1h30m (default: 2h)'),
  new Option('--max-tokens, --tokens <count>', 'tokens, cached ones included').argParser(number),
  new Option('--max-usd, --usd <amount>', 'US dollars').argParser(number),
];

export interface OutlineFlags {
  check?: string[];
  newTests?: boolean;
  holdout?: string;
  protect?: string[];
  editable?: string[];
  ask?: string[];
  constraint?: string[];
  scope?: string[];
  name?: string;
  iterations?: number;
  time?: string;
  tokens?: number;
  usd?: number;
}

export const ACCESS_OPTIONS: Option[] = [
  new Option('--allow-net <host>', 'let checks reach HOST or HOST:PORT; * is any (repeatable)').argParser(repeated),
  new Option('--allow-env <name>', 'give checks a variable that looks secret (repeatable)').argParser(repeated),
  new Option('--allow-read <path>', 'let checks read a hidden credential path (repeatable)').argParser(repeated),
];

export interface AccessFlags {
  allowNet?: string[];
  allowEnv?: string[];
  allowRead?: string[];
}

export function getGrants({ allowNet, allowEnv, allowRead }: AccessFlags): AccessGrants {
  return given({ 'allow-net': allowNet, 'allow-env': allowEnv, 'allow-read': allowRead });
}

export const BATCH_OPTIONS: Option[] = [
  new Option('--jobs <count>', 'how many goals at a time (default: 1)').argParser(jobs),
  new Option('--integrate', 'then merge the branches and check again, as `integrate` does'),
  new Option('--max-iterations, --iterations <count>', 'agent turns, for all goals together').argParser(whole(1)),
  new Option('--max-time, --time <duration>', 'time on the clock, such as 8h').argParser(duration),
  new Option('--max-tokens, --tokens <count>', 'tokens, for all goals together').argParser(whole(1)),
  new Option('--max-usd, --usd <amount>', 'US dollars, for all goals together').argParser(number),
].map((option) => option.helpGroup('With --all:'));

/** Leaves out what was not given, so that it cannot overwrite a default. */
export function given<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<Values>;
}
