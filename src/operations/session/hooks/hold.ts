import { authoritiesFor, heldStep } from '../../../goal/session/held.ts';
import { putText } from '../../../ledger/blobs.ts';
import { digestOf } from '../../../ledger/digest.ts';
import { redactSecrets } from '../../../ledger/redaction.ts';
import { heldDigest } from '../../../loop/session/held.ts';
import { agentAt, hostedAt } from '../seat.ts';
import type { Reply, Seat, ToolCall } from '../visit.ts';

const UNPARSED =
  '[goalseal] This command cannot be read without running it. Correct it, spell it out, or split it into simpler ones.';

/** Lets an outward or destructive command through on an approval or a grant, and otherwise makes the goal wait for one. */
export async function hold(seat: Seat, kinds: string[], { command = '', folder }: ToolCall): Promise<Reply> {
  if (kinds.includes('unparsed')) return { deny: UNPARSED };
  const hosted = await hostedAt(seat);
  if (!hosted) return {};
  const { goal, files } = hosted;
  if (files.turn) await hosted.book();
  const key = digestOf(JSON.stringify([command, seat.visit.cwd, folder]));
  const snapshot = files.turn ? hosted.state.snapshot : await goal.snapshots.take();
  const step = heldStep(kinds, snapshot, heldDigest(key, snapshot));
  const isAllowed = goal.database.transaction(() => {
    const authorities = authoritiesFor(hosted.state.gate, step, Date.now());
    const held = { key, command: putText(goal.database, redactSecrets(command, seat.env)) };
    hosted.execute({ type: 'gate_session_command', step, held }, agentAt(seat));
    return authorities !== null;
  });
  if (isAllowed) return {};
  const way =
    hosted.state.gate.request?.digest === step.digest
      ? `Call update_goal with ask_user "approve", or end your turn and ask the user to run \`goalseal approve ${goal.slug}\`. Then run exactly the same command.`
      : 'The goal is not being worked on now, so end your turn and tell the user. `/goalseal:goal` shows them what it waits for.';
  return {
    deny: `[goalseal] This command is held for the user's approval (${step.action}). ${way} Do not look for another way.`,
  };
}
