import { TYPED_COMMANDS } from '../hooks/events.ts';
import type { Content, Context, Message, Pi } from './api.ts';
import { ask } from './ask.ts';

const DESCRIPTIONS = {
  goal: 'Set or show a goal: /goal OBJECTIVE, or pause, resume, clear',
  'set-goal': 'Take up a goal from session-goals/: /set-goal SLUG, or --clear',
};

/** goalseal inside pi. Every decision is made by `goalseal hook pi`: this only carries events there and replies back. */
export default function goalseal(pi: Pi): void {
  let ownTools: string[] = [];
  pi.on('session_start', async (_, context) => {
    [ownTools] = await Promise.all([registerTools(pi, context), attach(pi, context, 'session_start')]);
  });
  pi.on('session_compact', (_, context) => attach(pi, context, 'session_compact'));

  pi.on('before_agent_start', async ({ prompt }, context) => {
    if (prompt === undefined) return undefined;
    const reply = await ask(context, { event: 'before_agent_start', prompt });
    return reply.context ? { message: messageOf(reply.context) } : undefined;
  });

  pi.on('tool_call', async ({ toolName: tool, toolCallId: call_id, input }, context) => {
    const { deny } = await ask(context, { event: 'tool_call', tool, input, call_id });
    return deny ? { block: true, reason: deny } : undefined;
  });

  pi.on('tool_result', async ({ toolName: tool, toolCallId: call_id, input, isError: is_error, content }, context) => {
    // A note that the agent has left in goalseal's memory is no evidence.
    if (ownTools.includes(tool)) return undefined;
    const reply = await ask(context, { event: 'tool_result', tool, input, call_id, is_error });
    return reply.context ? { content: [...content, { type: 'text', text: reply.context }] } : undefined;
  });

  pi.on('agent_before_settle', async ({ outcome, entries }, context) => {
    const last = context.sessionManager.getEntries().findLast(({ message }) => message?.role === 'assistant');
    const reply = await ask(context, { event: 'agent_before_settle', outcome, said: textOf(last?.message?.content) });
    if (!reply.continue) return undefined;
    return { continue: true, entries: [...entries, { type: 'custom_message', ...messageOf(reply.continue, true) }] };
  });

  // An interrupted run skips the event above.
  pi.on('agent_settled', async ({ aborted }, context) => {
    if (aborted) await ask(context, { event: 'agent_before_settle', outcome: 'aborted', said: '' });
  });

  for (const name of TYPED_COMMANDS) {
    pi.registerCommand(name, {
      description: DESCRIPTIONS[name],
      async handler(args: string, context: Context): Promise<void> {
        const reply = await ask(context, { event: 'command', name, args });
        if (!reply.context) return;
        pi.sendMessage(messageOf(reply.context, true), { triggerTurn: true });
        // With no terminal, pi exits as soon as a command returns.
        if (!context.hasUI) await context.waitForIdle?.();
      },
    });
  }
}

async function attach(pi: Pi, context: Context, event: 'session_start' | 'session_compact'): Promise<void> {
  const reply = await ask(context, { event });
  if (reply.context) pi.sendMessage(messageOf(reply.context));
}

/** Gives their names. */
async function registerTools(pi: Pi, context: Context): Promise<string[]> {
  const { tools = [] } = await ask(context, { event: 'list_tools' });
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: inputSchema,
      async execute(
        _id: string,
        input: unknown,
        _signal: unknown,
        _onUpdate: unknown,
        during: Context,
      ): Promise<object> {
        const { result, message } = await ask(during, { event: 'call_tool', tool: name, input });
        if (!result || result.is_error) throw new Error(result?.text ?? message ?? 'goalseal did not answer.');
        return { content: [{ type: 'text', text: result.text }], details: {} };
      },
    });
  }
  return tools.map(({ name }) => name);
}

function messageOf(content: string, display = false): Message {
  return { customType: 'goalseal', content, display };
}

function textOf(content: Content | string = ''): string {
  return typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('');
}
