import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { race } from './measure.ts';

const STEPS = 200;

/** The name and milliseconds of one step of a LangGraph loop whose checkpoint is on disk before the next begins. */
export async function langGraphStep(installedIn: string, folder: string): Promise<[string, number]> {
  const load = createRequire(resolve(installedIn, 'package.json'));
  const { Annotation, END, START, StateGraph } = load('@langchain/langgraph');
  const checkpointer = load('@langchain/langgraph-checkpoint-sqlite').SqliteSaver.fromConnString(join(folder, 'peer'));
  // Its SQLite does not sync a write-ahead log on commit unless it is told to.
  checkpointer.db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  const graph = new StateGraph(Annotation.Root({ count: Annotation }))
    .addNode('step', ({ count }: { count: number }) => ({ count: count + 1 }))
    .addEdge(START, 'step')
    .addConditionalEdges('step', ({ count }: { count: number }) => (count < STEPS ? 'step' : END))
    .compile({ checkpointer });

  let thread = 0;
  const { loop } = await race(7, {
    async loop() {
      const options = { configurable: { thread_id: `${++thread}` }, durability: 'sync', recursionLimit: STEPS + 1 };
      assert.equal((await graph.invoke({ count: 0 }, options)).count, STEPS);
    },
  });
  checkpointer.db.close();
  return [`LangGraph ${load('@langchain/langgraph/package.json').version} on synced SQLite`, loop / STEPS];
}
