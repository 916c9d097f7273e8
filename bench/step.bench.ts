import assert from 'node:assert/strict';
import { closeSync, fdatasyncSync, openSync, writeSync } from 'node:fs';
import type { Chain } from '../src/ledger/chain.ts';
import { Scratch } from '../test/support/scratch.ts';
import { commands, finding } from '../test/support/story.ts';
import { goalWithHistory, projectIn, tell } from './history.ts';
import { langGraphStep } from './langgraph.ts';
import { type Row, race, ratioRow } from './measure.ts';

const ROUNDS = 1000;
const RECORD = Buffer.alloc(500, '.');

/** Two commits, each on disk before it returns. */
function step(chain: Chain): void {
  tell(chain, commands.beginTurn());
  assert.equal(chain.state.effects.length, 1);
  tell(chain, commands.finishTurn());
}

export default async function measure(): Promise<Row[]> {
  const [small, large] = [new Scratch(), new Scratch()];
  const log = openSync(small.path('log'), 'a');
  try {
    const project = projectIn(small);
    const young = Array.from({ length: ROUNDS + 1 }, (_, at) => goalWithHistory(small, project, `goal-${at}`, 10));
    const old = goalWithHistory(large, projectIn(large), 'goal', 100_000);
    const { floor, early, late } = await race(
      ROUNDS,
      {
        floor() {
          writeSync(log, RECORD);
          fdatasyncSync(log);
        },
        early: () => step(young.pop() as Chain),
        late: () => step(old),
      },
      () => tell(old, commands.check(finding('not_met'))),
    );
    const peer = process.env.BENCH_LANGGRAPH;
    if (!peer) console.error('LangGraph is left out. docs/performance.md says how to add it.');
    return [
      ratioRow('A durable intent and result, after 10 events', early, ['one write and `fdatasync`', floor], 4),
      ratioRow('The same, after 100,000 events', late, ['one write and `fdatasync`', floor], 4),
      ...(peer ? [ratioRow('The same, beside a peer', late, await langGraphStep(peer, small.base), 0.5)] : []),
    ];
  } finally {
    closeSync(log);
    small.remove();
    large.remove();
  }
}
