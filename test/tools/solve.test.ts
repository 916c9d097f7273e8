import { expect, test } from 'vitest';
import { solveTool } from '../../src/tools/solve/tool.ts';
import { withTool } from './support.ts';

test('the solve tool answers with a plan, and names what is wrong with a task', async () => {
  const { call } = withTool(solveTool);
  const build = { id: 'build', gives: ['built'] };
  const answer = await call({ want: ['live'], actions: [{ id: 'ship', needs: ['built'], gives: ['live'] }, build] });
  expect(JSON.parse(answer)).toEqual({ outcome: 'planned', cost: 2, steps: ['build', 'ship'], optimal: true });
  await expect(call({ want: [], actions: [build, build] })).rejects.toMatchObject({ code: 'bad_input' });
  await expect(call({ want: [], actions: [{ id: 'a', need: ['x'] }] })).rejects.toThrow('"need"');
});
