import { userInfo } from 'node:os';
import type { Actor } from '../goal/machine/events.ts';
import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';
import { Database } from '../ledger/database.ts';
import { allLeases } from '../ledger/leases.ts';
import { isAlive } from '../loop/liveness.ts';
import { ancestorsOf, MARK_VARIABLE } from '../process/process-table.ts';
import type { Project } from './project.ts';

/** What goalseal and the agent hosts set for the commands that they start. This guards against accidents only. */
const AGENT_VARIABLES = [
  'GOALSEAL_GOAL',
  MARK_VARIABLE,
  'CLAUDECODE',
  'AI_AGENT',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'GEMINI_CLI',
  'CURSOR_AGENT',
  'OPENCODE',
];

export function actorOf(project: Project): Actor {
  const { env, channel, actor } = project.caller;
  if (actor) return actor;
  if (channel === 'demo') return { kind: 'person', name: 'goalseal demo', channel };
  if (channel === 'mcp') return { kind: 'agent', name: 'an MCP client', channel };
  const variable = AGENT_VARIABLES.find((name) => env[name]);
  if (variable) return { kind: 'agent', name: `${variable} is set`, channel };
  const runner = runnerAbove(project);
  if (runner) return { kind: 'agent', name: `started by the run of ${runner}`, channel };
  return { kind: 'person', name: oneLine(env.USER || env.USERNAME || accountName(), 80), channel };
}

export function requirePerson(project: Project, deed: string): void {
  const { kind, name } = actorOf(project);
  if (kind === 'person') return;
  const next = 'Ask the person to run this in a terminal of their own.';
  throw new Refusal('person_only', `Only a person can ${deed}, and this looks like an agent (${name}).`, next);
}

function runnerAbove(project: Project): string | undefined {
  const leases = Database.exists(project.home) ? allLeases(project.database).filter(isAlive) : [];
  const ancestors = leases.length > 0 ? ancestorsOf(process.pid) : [];
  return leases.find(({ holder }) => ancestors.includes(holder.pid))?.slug;
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`; // Containers often run under an id that has no account.
  }
}
