import { oneLine } from '../../goal/text.ts';
import { callFrom } from '../../operations/session/tools/host-tools.ts';
import { Question, type Seat } from '../../operations/session/visit.ts';
import { HOST_TOOLS, toolsOffered } from '../../operations/tools/tools.ts';
import type { PiReply } from './events.ts';
import { type Payload, text } from './translation.ts';

/** What the MCP server is to other hosts. */
export async function piTools(seat: Seat, { event, tool: name, input = {} }: Payload): Promise<PiReply> {
  if (event === 'list_tools') return { tools: toolsOffered(seat.env) };
  const tool = HOST_TOOLS.find((other) => other.name === name);
  if (!tool) return { result: { text: `There is no tool ${oneLine(text(name), 80)}.`, is_error: true } };
  try {
    const answer = await callFrom(seat, tool, input);
    return { result: { text: answer.text, is_error: answer.isError } };
  } catch (error) {
    if (!(error instanceof Question)) throw error;
    const { message, code } = error;
    return { confirm: { message, code }, result: { text: 'The user did not agree.', is_error: true } };
  }
}
