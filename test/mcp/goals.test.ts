import { expect, test } from 'vitest';
import { leaveTicket } from '../../src/ledger/tickets.ts';
import { GOAL_TOOLS } from '../../src/operations/session/tools/goal-tools.ts';
import { definitionOf } from '../../src/operations/tools/tools.ts';
import { answerProject, COMPLETE, GOAL, statusOf, Talk } from '../session/support.ts';
import { connect } from '../support/mcp.ts';

test('the goal tools keep to their share of the list', () => {
  expect(Buffer.byteLength(JSON.stringify(GOAL_TOOLS.map(definitionOf)))).toBeLessThanOrEqual(2600);
});

test('a host without hooks can keep a goal, but its word completes nothing', async () => {
  const scratch = answerProject();
  const [one, two] = await Promise.all([connect(scratch), connect(scratch)]);
  expect((await one.call('create_goal', GOAL)).text).toContain('hooks do not run');
  expect((await two.call('get_goal')).text).toContain('no goal');

  expect(await one.call('update_goal', { status: 'complete' })).toMatchObject({ isError: true });
  expect(await one.call('update_goal', { ask_user: 'sign' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('terminal'),
  });
  expect(await one.call('update_goal', COMPLETE)).toMatchObject({ isError: true });
  expect(await statusOf(scratch)).toMatchObject({ reason: 'confirmation', criteria: [{ verdict: 'unverified' }] });

  // Claude Code names each of its calls, so what it announces is never taken for one that has no name.
  await Promise.all(['a', 'b'].map((id) => new Talk(scratch, id).announce('get_goal', {})));
  expect((await two.call('get_goal')).text).toContain('no goal');

  // Two conversations announce the same call, and the host does not say whose arrives.
  for (const id of ['c', 'd']) {
    const visit = { host: 'gemini', id, cwd: scratch.root };
    leaveTicket(scratch.env.GOALSEAL_HOME as string, { tool: 'get_goal', input: {} }, visit);
  }
  expect((await two.call('get_goal')).text).toContain('cannot tell which conversation');
});
