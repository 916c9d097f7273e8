import { expect, test, vi } from 'vitest';
import { Goal } from '../../src/loop/goal.ts';
import { storiesOf } from '../../src/loop/history/story.ts';
import { findStory } from '../../src/operations/inspecting/trace.ts';
import { turnOf } from '../../src/operations/inspecting/turn.ts';
import { direct } from '../support/direct.ts';
import { actorFor, commands, iteration } from '../support/story.ts';

test('an old iteration is found without reading all that came after it', async () => {
  const budget = { iterations: 1e6, time: '1000h' };
  const { here, scratch } = await direct({ criteria: [{ id: 'tests', run: 'false' }], budget, 'stall-after': 1e6 });
  const chain = here.enrol('goal');
  const turns = Array.from({ length: 1000 }, (_, at) => iteration({ snapshot: `after ${at + 1}` }));
  here.database.transaction(() => {
    for (const command of [commands.beginRun(), ...turns.flat()])
      chain.execute(command, actorFor(chain.state, command));
  });
  const goal = new Goal(chain, scratch.env);
  const stories = [...storiesOf(goal)].reverse();
  const reads = vi.spyOn(here.database, 'all');
  for (const number of [1, 2, 17, 499, 500, 999, 1000]) {
    reads.mockClear();
    expect(turnOf(goal, number).to).toBe(`after ${number}`);
    expect(findStory(goal, number)).toEqual(stories[number - 1]);
    expect(reads.mock.results.flatMap(({ value }) => value).length).toBeLessThan(400);
  }
  for (const number of [0, 1001]) {
    expect(() => turnOf(goal, number)).toThrow('has no iteration');
    expect(() => findStory(goal, number)).toThrow(expect.objectContaining({ next: 'Choose from 1 to 1000.' }));
  }
});
