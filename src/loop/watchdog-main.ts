import { createInterface } from 'node:readline';
import { tryToEndTree } from '../process/end-tree.ts';
import { SILENCE_LIMIT_MS } from '../process/identity.ts';
import { type OpenTurn, TurnLog } from './attribution/turn-log.ts';

// The runner holds the other end of stdin, and the system closes it however the runner dies.
const mark = process.argv[2];
if (!mark) throw new Error('The watchdog needs the mark of the processes to watch.');

let leaders: number[] = [];
let openTurns: OpenTurn[] = [];
// Nobody reads this process's output. Recovery finds a survivor again, and reports it.
const endChildren = (): Promise<unknown> => tryToEndTree({ mark, leaders });
const silence = setTimeout(endChildren, SILENCE_LIMIT_MS).unref();

function logForOpenTurns(type: 'runner_died' | 'agent_ended'): void {
  for (const { home, entry, turnId } of openTurns) new TurnLog(home, entry.id).append({ type, turnId, at: Date.now() });
}

/** Whatever changes once the agent's processes have ended is the user's work. */
async function closeOpenTurns(): Promise<void> {
  logForOpenTurns('runner_died');
  await endChildren();
  if (openTurns.length === 0) return;
  logForOpenTurns('agent_ended');
  const { takeClosingSnapshot } = await import('./attribution/close-turn.ts');
  await Promise.allSettled(openTurns.map(takeClosingSnapshot));
}

createInterface({ input: process.stdin })
  .on('line', (line) => {
    ({ leaders, openTurns } = JSON.parse(line));
    silence.refresh();
  })
  .on('close', closeOpenTurns);
