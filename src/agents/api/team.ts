import { hash } from 'node:crypto';
import type { Access } from '../../process/access.ts';
import type { Sandbox } from '../../process/sandbox.ts';
import type { AgentSetting, Turn } from '../agent.ts';
import type { AgentTool, Toolbox } from '../toolbox.ts';
import { Authority } from './authority.ts';
import { converse, type Role } from './conversation.ts';
import type { Model } from './model.ts';
import type { SecretPlaceholders } from './secret-placeholders.ts';
import { commandEnvironment, getCommandConfinement } from './surroundings.ts';
import { editTools } from './tools/edit.ts';
import { readTool } from './tools/read.ts';
import { searchTool, shellTool } from './tools/shell.ts';
import type { Wallet } from './wallet.ts';
import type { Workbench } from './workbench.ts';

/** What the lead and its sub-agents have in common during one turn. */
export interface Team {
  setting: AgentSetting;
  turn: Turn;
  /** The lead's. */
  model: Model;
  sandbox: Sandbox | null;
  toolbox: Toolbox;
  wallet: Wallet;
  placeholders: SecretPlaceholders;
}

export function workbenchOf(team: Team, rules: () => Access[], signal: AbortSignal): Workbench {
  const { setting, turn, sandbox, toolbox, placeholders } = team;
  return {
    authority: new Authority(setting.root, rules),
    confinement: getCommandConfinement(setting, turn, sandbox),
    env: commandEnvironment(turn),
    placeholders,
    signal,
    recording: toolbox.recording,
  };
}

/** Without a sandbox nothing can confine a shell, so only an agent that may write anywhere gets one. */
export function fileTools(bench: Workbench, writes: 'nowhere' | 'in_part' | 'anywhere'): AgentTool[] {
  const unrecorded: Workbench['recording'] = async (_, work) => ({ result: await work(), changed: [] });
  const shell = shellTool(writes === 'nowhere' ? { ...bench, recording: unrecorded } : bench);
  return [
    readTool(bench),
    searchTool(bench),
    ...(writes === 'nowhere' ? [] : editTools(bench)),
    ...(bench.confinement.sandbox || writes === 'anywhere' ? [shell] : []),
  ];
}

export interface Member {
  model: Model;
  system: string;
  signal: AbortSignal;
  /** Put before what it is doing, in the live view. */
  prefix: string;
}

export function work(
  { setting, turn, wallet, toolbox, placeholders }: Team,
  { prefix, ...member }: Member,
  role: Role,
): Promise<string> {
  const cacheKey = hash('sha256', setting.root + member.system).slice(0, 32);
  const onActivity = (text: string): void => turn.onActivity(prefix + text);
  return converse({ ...member, wallet, cacheKey, onActivity }, role, toolbox, placeholders);
}
