import type { Body, Wire } from './wire.ts';

/** Google's Gemini API. Gemini CLI streams its turns, and asks for summaries and side judgements in one piece. */
export const gemini: Wire = {
  path: /^\/v1beta\/models\/(?<model>[^:]+):(?:streamGenerateContent|(?<whole>generateContent))$/,

  toolResults: (body) =>
    body.contents
      .flatMap(({ parts }: Body) => parts)
      .flatMap(({ functionResponse }: Body) => functionResponse?.response ?? [])
      .map(({ output, error, content }: Body) => output ?? error ?? content),

  events({ say, shell, tool = shell ? { name: 'run_shell_command', input: { command: shell } } : undefined }, call) {
    const { fresh, cached, output } = call.usage;
    const parts = [
      ...(say ? [{ text: say }] : []),
      ...(tool ? [{ functionCall: { name: tool.name, args: tool.input } }] : []),
    ];
    return [
      {
        responseId: `response_${call.id}`,
        candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
        usageMetadata: {
          promptTokenCount: fresh + cached,
          cachedContentTokenCount: cached,
          candidatesTokenCount: output,
          totalTokenCount: fresh + cached + output,
        },
      },
    ];
  },
};
