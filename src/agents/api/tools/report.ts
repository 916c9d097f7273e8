import { basename, dirname } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, Refusal } from '../../../goal/refusal.ts';
import { oneLine } from '../../../goal/text.ts';
import { writeUnder } from '../../../workspace/no-links.ts';
import { type AgentTool, agentTool } from '../../toolbox.ts';

/** The document is a string, since each phase has its own shape and not every provider takes an open object. */
export function reportTool(path: string): AgentTool {
  return agentTool({
    name: 'report',
    description: 'Write the JSON object that your task asks for in its report file, and end your turn.',
    input: z.object({ json: z.string() }),
    async run({ json }): Promise<string> {
      const problem = problemWith(json);
      if (problem)
        throw new Refusal('bad_input', `That is not a JSON object: ${problem}.`, 'Correct it and call again.');
      writeUnder(dirname(path), basename(path), json);
      return 'Reported.';
    },
  });
}

function problemWith(json: string): string | null {
  try {
    JSON.parse(json);
    return json.trimStart().startsWith('{') ? null : 'it does not start with {';
  } catch (error) {
    return oneLine(messageOf(error), 200);
  }
}
