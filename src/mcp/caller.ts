import { randomUUID } from 'node:crypto';
import { announcedBy } from '../operations/session/tools/host-tools.ts';
import type { Visit } from '../operations/session/visit.ts';

/** Where a host says nothing of its conversations, one connection counts as one. */
const CONNECTION = randomUUID();

/** The conversation that a call comes from. Null if that is unclear. */
export function visitOf(
  { home, cwd }: { home: string; cwd: string },
  tool: string,
  input: unknown,
  meta: Record<string, unknown> = {},
): Visit | null {
  const text = (key: string): string | undefined => (typeof meta[key] === 'string' && meta[key]) || undefined;
  // Claude Code gives the id of the call. Codex gives that of the conversation, which its subagents share.
  const [callId, conversation] = [text('claudecode/toolUseId'), text('sessionId')];
  const announced = announcedBy(home, { tool, input, callId }, { cwd, conversation });
  if (announced !== undefined) return announced;
  return { host: conversation ? 'codex' : 'mcp', id: conversation ?? CONNECTION, cwd, unhooked: true };
}
