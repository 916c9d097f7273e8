import type { Body, Wire } from './wire.ts';

/** Anthropic's Messages API, which Claude Code speaks. */
export const messages: Wire = {
  path: '/v1/messages',

  toolResults: (body) =>
    body.messages
      .flatMap(({ content }: Body) => content)
      .filter(({ type }: Body) => type === 'tool_result')
      .map(({ content }: Body) => (typeof content === 'string' ? content : JSON.stringify(content))),

  events(
    {
      say,
      think,
      also = [],
      stopReason,
      shell,
      tool = shell ? { name: 'Bash', input: { command: shell } } : undefined,
    },
    { id, body, usage },
  ) {
    const blocks = [];
    if (think)
      blocks.push({ start: { type: 'thinking', thinking: '' }, delta: { type: 'signature_delta', signature: think } });
    if (say) blocks.push({ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: say } });
    for (const [at, { name, input }] of (tool ? [tool, ...also] : []).entries()) {
      blocks.push({
        start: { type: 'tool_use', id: `toolu_${id}${at ? `_${at}` : ''}`, name, input: {} },
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      });
    }
    const atStart = { input_tokens: usage.fresh, cache_read_input_tokens: usage.cached, output_tokens: 1 };
    return [
      {
        type: 'message_start',
        message: {
          id: `msg_${id}`,
          type: 'message',
          role: 'assistant',
          model: body.model,
          content: [],
          usage: atStart,
        },
      },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: 'content_block_start', index, content_block: start },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: stopReason ?? (tool ? 'tool_use' : 'end_turn') },
        usage: { output_tokens: usage.output },
      },
      { type: 'message_stop' },
    ];
  },
};
