import { randomUUID } from 'node:crypto';
import {
  acceptedContent,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { oneLine } from '../goal/text.ts';
import { callFrom, type ToolAnswer } from '../operations/session/tools/host-tools.ts';
import { Question, type Seat, type Setting } from '../operations/session/visit.ts';
import { HOST_TOOLS, toolsOffered } from '../operations/tools/tools.ts';
import { visitOf } from './caller.ts';

/** A form with no required field can be accepted with nobody asked, and some hosts preselect the first choice. */
const YES_OR_NO = {
  type: 'object' as const,
  properties: { agree: { type: 'string' as const, title: 'Do you agree?', enum: ['no', 'yes'] } },
  required: ['agree'],
};

const REFUSALS = {
  unclear: 'goalseal cannot tell which conversation made this call. Make it again.',
  declined:
    'The user did not agree, or the host could not ask them. In a terminal they can use `goalseal sign` or `goalseal approve`, or for research `goalseal research allow` or `accept`.',
};

/** Serves the tools on stdio until the host hangs up. The project is where the host works, and never a model's choice. */
export function serve(setting: Setting & { cwd: string }): void {
  /** Questions that are out with the user. The call comes again with the answer, and no hook announces it then. */
  const asked = new Map<string, Seat & Pick<Question, 'onNo'>>();

  async function answer(
    name: string,
    input: unknown,
    { mcpReq }: ServerContext,
    canAsk: boolean,
  ): Promise<CallToolResult | InputRequiredResult> {
    const tool = HOST_TOOLS.find((other) => other.name === name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${oneLine(name, 80)}.`);
    const question = mcpReq.requestState<string>();
    const waiting = question === undefined ? undefined : asked.get(question);
    asked.delete(question ?? '');
    const agree = waiting && acceptedContent(mcpReq.inputResponses, 'consent')?.agree;
    if (agree === 'no') waiting?.onNo?.();
    if (question !== undefined && agree !== 'yes') return resultOf({ text: REFUSALS.declined, isError: true });
    const visit = waiting?.visit ?? visitOf(setting, name, input, mcpReq._meta);
    if (!visit) return resultOf({ text: REFUSALS.unclear, isError: true });
    try {
      return resultOf(await callFrom(waiting ?? { ...setting, visit }, tool, input));
    } catch (error) {
      if (!(error instanceof Question)) throw error;
      if (!canAsk) return resultOf({ text: REFUSALS.declined, isError: true });
      const requestState = randomUUID();
      asked.set(requestState, { ...setting, visit, confirmed: error.code, onNo: error.onNo });
      const consent = inputRequired.elicit({ message: error.message, requestedSchema: YES_OR_NO });
      return inputRequired({ inputRequests: { consent }, requestState });
    }
  }

  function open(): Server {
    const server = new Server({ name: 'goalseal', version }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: toolsOffered(setting.env) }));
    server.setRequestHandler('tools/call', ({ params }, context) => {
      // A client states its capabilities once, or in the newer protocol with each request.
      const envelope: Record<string, ClientCapabilities | undefined> = { ...context.mcpReq.envelope };
      const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
      return answer(params.name, params.arguments ?? {}, context, capabilities?.elicitation !== undefined);
    });
    return server;
  }

  // The library hangs up on a message that is too large. Hosts keep a server's stderr as its log.
  serveStdio(open, { onerror: ({ message }) => process.stderr.write(`goalseal mcp: ${oneLine(message, 300)}\n`) });
}

function resultOf({ text, isError }: ToolAnswer): CallToolResult {
  return { content: [{ type: 'text', text }], ...(isError && { isError }) };
}
