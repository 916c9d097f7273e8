import type { Scratch } from '../../test/support/scratch.ts';
import type { Reply } from '../model/wire.ts';
import {
  type Conversation,
  claudeConversation,
  codexConversation,
  copilotConversation,
  geminiConversation,
  PiConversation,
} from './conversation.ts';
import { claude, codex, type Host } from './hosts.ts';
import { copilot, gemini, pi } from './more-hosts.ts';

/** How a person types goalseal's goal command in a host, and how its model calls goalseal's tools. */
function withGoals(
  host: Host,
  open: (scratch: Scratch) => Conversation,
  command: string,
  prefix: string,
  namespace?: string,
) {
  const tool = (name: string, input: object): Reply => ({ tool: { name: prefix + name, namespace, input } });
  return { ...host, open, command, tool };
}

export const inClaude = withGoals(claude, claudeConversation, '/goalseal:goal', 'mcp__plugin_goalseal_goalseal__');
export const inCodex = withGoals(codex, codexConversation, '$goalseal:goal', '', 'mcp__goalseal');
export const inPi = withGoals(pi, (scratch) => new PiConversation(scratch), '/goal', '');
export const inGemini = withGoals(gemini, geminiConversation, '/goalseal:goal', 'mcp_goalseal_');
export const inCopilot = withGoals(copilot, copilotConversation, '/goalseal-goal', 'goalseal-');
