import type { Body, Wire } from './wire.ts';

/** OpenAI's Chat Completions API, which pi, OpenCode and Copilot CLI speak. All three call their shell tool `bash`. */
export const completions: Wire = {
  path: '/v1/chat/completions',

  toolResults: (body) =>
    body.messages
      .filter(({ role }: Body) => role === 'tool')
      .map(({ content }: Body) => (typeof content === 'string' ? content : JSON.stringify(content))),

  events({ say, shell, tool }, { id, body, usage }) {
    const call = tool ?? (shell && { name: 'bash', input: { command: shell, description: 'Run it' } });
    const chunk = (rest: object) => ({ id: `chat_${id}`, object: 'chat.completion.chunk', model: body.model, ...rest });
    const delta = {
      role: 'assistant',
      content: say,
      tool_calls: call
        ? [
            {
              index: 0,
              id: `call_${id}`,
              type: 'function',
              function: { name: call.name, arguments: JSON.stringify(call.input) },
            },
          ]
        : undefined,
    };
    const counts = {
      prompt_tokens: usage.fresh + usage.cached,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
      total_tokens: usage.fresh + usage.cached + usage.output,
    };
    return [
      chunk({ choices: [{ index: 0, delta, finish_reason: null }] }),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }], usage: counts }),
    ];
  },
};
