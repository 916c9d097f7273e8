import assert from 'node:assert/strict';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { commands } from '../test/support/story.ts';
import { goalWithHistory, projectIn, tell } from './history.ts';
import { execute, type Row, race, ratioRow } from './measure.ts';

const GOALS = 100;
const EVENTS = 100_000;

export default async function measure(): Promise<Row[]> {
  const scratch = new Scratch();
  try {
    const project = projectIn(scratch);
    for (let number = 1; number <= GOALS; number++) {
      tell(goalWithHistory(scratch, project, `goal-${number}`, EVENTS / GOALS), commands.endRun());
    }
    project.database.close();

    const node = (...args: string[]) => execute([process.execPath, ...args], { cwd: scratch.root, env: scratch.env });
    assert.equal(JSON.parse(node(CLI, 'list', '--json')).length, GOALS);
    const { floor, status, list } = await race(60, {
      floor: () => node('-e', '0'),
      status: () => node(CLI, 'status', 'goal-50'),
      list: () => node(CLI, 'list'),
    });
    return [
      ratioRow('`status`, with 100 goals and 100,000 events', status, ['`node -e 0`', floor], 2),
      ratioRow('`list`, the same', list, ['`node -e 0`', floor], 2),
    ];
  } finally {
    scratch.remove();
  }
}
