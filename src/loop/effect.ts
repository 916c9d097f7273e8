import { randomUUID } from 'node:crypto';
import { readHostConfig } from '../agents/host-config.ts';
import type { TurnIntent, TurnResult } from '../goal/state/turn.ts';
import { oneLine } from '../goal/text.ts';
import { putText } from '../ledger/blobs.ts';
import { redacted } from '../ledger/guard.ts';
import { LONGEST_TIMER_MS } from '../process/run-process.ts';
import { watchTurn } from '../process/watchdog.ts';
import { startTurnLog } from './attribution/attribute-turn.ts';
import type { OpenTurn } from './attribution/turn-log.ts';
import { aftermathOf } from './proof/aftermath.ts';
import { backUpExcludedFiles } from './proof/excluded-files.ts';
import type { Run } from './runner.ts';

export type Purpose = Pick<TurnIntent, 'phase' | 'provider' | 'step'> & {
  snapshot?: string;
  /** The file in which the git processes of the work are traced. */
  gitTrace?: string;
};
export type Outcome = Omit<TurnResult, 'snapshot' | 'changed' | 'excluded' | 'attribution' | 'trespass'>;

/**
 * Every call of an agent and every action goes through here: the gate, a durable intent, the work, the result.
 * `input` is the briefing or the command. Null if the gate held it back.
 */
export async function effect(
  run: Run,
  { gitTrace, ...purpose }: Purpose,
  input: string,
  work: (intent: TurnIntent, timeUp: AbortSignal) => Promise<Outcome>,
): Promise<TurnResult | null> {
  const { goal, runner, watch, keeper } = run;
  const { database, env } = goal;
  const within = keeper ? await runner.admit(keeper) : {};
  if (!within) return null;
  await backUpExcludedFiles(goal, purpose.snapshot ?? goal.state.snapshot);
  const id = randomUUID();
  await startTurnLog(goal, id, purpose.snapshot ?? goal.state.snapshot, gitTrace);
  const hostConfig = readHostConfig(goal.root, env);
  const begun = database.transaction(() => {
    const intent = { id, snapshot: goal.state.snapshot, hostConfig, briefing: putText(database, input), ...purpose };
    return runner.record({ type: 'begin_turn', intent, killSwitch: runner.killSwitch, within });
  });
  const intent = begun.effects.find((open) => open.id === id);
  await keeper?.keep(goal);
  if (!intent) return null;
  watch({ type: 'turn_started', state: begun });

  const stopWatching = watchTurn({ home: database.home, entry: goal.chain.entry, turnId: id } satisfies OpenTurn);
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), Math.min(intent.reserved.ms, LONGEST_TIMER_MS));
  const { said, request, ending, ...outcome } = await work(intent, timeUp.signal).finally(() => clearTimeout(timer));
  // The work may have written an .env file.
  goal.recordSecrets();
  const safe = (text: string): string => redacted(database, text, env);
  const result: TurnResult = {
    ...outcome,
    ending: 'message' in ending ? { ...ending, message: safe(ending.message) } : ending,
    request: request && { ...request, reason: safe(request.reason) },
    said: oneLine(safe(said), 240),
    ...(await aftermathOf(goal, intent)),
  };
  watch({ type: 'turn_finished', state: runner.record({ type: 'finish_turn', id, result }), intent, result });
  stopWatching();
  await keeper?.keep(goal);
  return result;
}
