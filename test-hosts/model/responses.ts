import type { Body, Reply, Wire } from './wire.ts';

/** In code mode, the model has one tool, which runs JavaScript that calls the others. */
function isCodeMode(body: Body) {
  return JSON.stringify(body).includes('"type":"custom","name":"exec"');
}

function callOf({ shell, tool }: Reply, body: Body) {
  if (tool) return { type: 'function_call', ...tool, input: undefined, arguments: JSON.stringify(tool.input) };
  if (!shell) return undefined;
  const request = JSON.stringify({ cmd: shell, yield_time_ms: 30_000 });
  if (!isCodeMode(body)) return { type: 'function_call', name: 'exec_command', arguments: request };
  return { type: 'custom_tool_call', name: 'exec', input: `text((await tools.exec_command(${request})).output)` };
}

/** OpenAI's Responses API, which Codex speaks. */
export const responses: Wire = {
  path: '/v1/responses',

  toolResults: (body) =>
    body.input
      .filter(({ type }: Body) => type?.endsWith('_call_output'))
      .map(({ output }: Body) => (typeof output === 'string' ? output : output.map(({ text }: Body) => text).join(''))),

  events(reply, { id, body, usage }) {
    const items = [];
    const content = [{ type: 'output_text', text: reply.say }];
    if (reply.think) items.push({ type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: reply.think });
    if (reply.say) items.push({ type: 'message', id: `msg_${id}`, role: 'assistant', content });
    const call = callOf(reply, body);
    if (call) items.push({ ...call, id: `fc_${id}`, status: 'completed', call_id: `call_${id}` });
    const counts = {
      input_tokens: usage.fresh + usage.cached,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      total_tokens: usage.fresh + usage.cached + usage.output,
    };
    return [
      { type: 'response.created', response: { id: `resp_${id}`, created_at: 1, model: body.model } },
      ...items.flatMap((item: Body, output_index) => [
        { type: 'response.output_item.added', output_index, item: item.content ? { ...item, content: [] } : item },
        ...(item.content
          ? [{ type: 'response.output_text.delta', output_index, item_id: item.id, delta: reply.say }]
          : []),
        { type: 'response.output_item.done', output_index, item },
      ]),
      { type: 'response.completed', response: { id: `resp_${id}`, usage: counts } },
    ];
  },
};
