import type { Client } from '@modelcontextprotocol/client';
import { LONG, type Step, TASK, WORD } from './step.ts';

/** `result` is the id of a stored result. The hooks' story has left an edit for each of the two that take one back. */
export function toolSteps(client: Client, result: string): Step[] {
  const evidence = [{ criterion: 'c1', result: 'nothing that was run' }];
  const calls: [tool: string, input: object, isRefused?: boolean][] = [
    ['undo', {}],
    ['rewind_task', {}],
    ['create_goal', { objective: 'Keep at it' }],
    ['get_goal', {}],
    ['update_goal', { status: 'complete', evidence }, true],
    ['advance_goal', { phase: 'observe', goal: 'phased' }],
    ['show_goals', { view: 'brief', goal: LONG }],
    ['plan', {}],
    ['memory', { command: 'search', query: 'fare' }],
    ['index', { action: 'search', query: WORD }],
    ['restore_tool_result', { id: result, query: 'output' }],
    ['research', { action: 'gather', question: `How does it ${WORD} flags?` }],
    ['dossier', { seed: WORD }],
    ['guard', { text: 'Nothing to see' }],
    ['solve', TASK],
    ['horizon', { action: 'status', goal: 'horizon-0' }],
  ];
  return calls.map(([name, input, isRefused = false]) => ({
    name: `The MCP tool \`${name}\``,
    async run(round) {
      const _meta = { sessionId: `tools-${round}` };
      const { isError = false, content } = await client.callTool({ name, arguments: { ...input }, _meta });
      if (isError !== isRefused) throw new Error(`${name}: ${JSON.stringify(content)}`);
    },
  }));
}
