import * as z from 'zod/mini';
import { type AgentTool, agentTool } from '../../toolbox.ts';
import { type Crew, LEAD, MAX_AGENTS, MAX_WRITERS } from '../crew.ts';

export function spawnTool(crew: Crew): AgentTool {
  return agentTool({
    name: 'spawn_agent',
    description:
      `Start a sub-agent that knows only task, and spends your budget. It only reads, unless write lists files or folders ` +
      `that are then its alone. At most ${MAX_AGENTS} at once, ${MAX_WRITERS} writing. model: another of your provider's. ` +
      'Its summary comes as a message; to wait for it, answer without calling a tool.',
    input: z.object({ task: z.string(), write: z.optional(z.array(z.string())), model: z.optional(z.string()) }),
    run: async (order) => `Started ${await crew.spawn(order)}.`,
  });
}

export function tellTool(crew: Crew, from: string): AgentTool {
  return agentTool({
    name: 'tell_agent',
    description: `Leave a message that an agent reads before its next step. The one that starts the others is "${LEAD}".`,
    input: z.object({ agent: z.string(), message: z.string().check(z.maxLength(4000)) }),
    async run({ agent, message }): Promise<string> {
      crew.tell(from, agent, message);
      return `Left for ${agent}.`;
    },
  });
}
