import { describe, expect, test } from 'vitest';
import { setUpIn } from './support/conversation.ts';
import { FIX } from './support/hosted.ts';
import { COMPLETE, GOAL, goalIn, OBJECTIVE, playing } from './support/session.ts';
import { inClaude, inCodex, inCopilot, inGemini, inPi } from './support/session-hosts.ts';

describe.each([inClaude, inCodex, inPi, inGemini, inCopilot])(
  'a session goal in $title',
  ({ open, command, tool, ...host }) => {
    test('refuses a false completion, sends the agent back, and accepts a real one', async () => {
      const { scratch, model } = await setUpIn(
        host,
        playing(
          tool('create_goal', GOAL),
          { shell: 'npm test' },
          tool('update_goal', COMPLETE),
          { say: 'All tests pass.' },
          { shell: FIX },
          { shell: 'npm test' },
          tool('update_goal', COMPLETE),
          { say: 'Fixed.' },
        ),
      );
      await open(scratch).type('Set a goal for the fares.');

      expect(model.toolResults[2], model.toolResults.join('\n')).toContain('failed when it last ran');
      expect(model.calls[4]?.text).toContain('Keep going');
      expect(model.calls).toHaveLength(8);
      const goal = await goalIn(scratch);
      expect(goal).toMatchObject({ status: 'done', criteria: [{ verdict: 'met', strength: 'attested' }] });
      // Six calls of 150 uncached tokens lie between the two tools. A host may write down either end a moment late.
      if (host.name === 'claude' || host.name === 'codex') expect([750, 900, 1050]).toContain(goal.usage.tokens);
      const { hosts } = await scratch.json('doctor');
      const { hooks, problems } = hosts.find((other) => other.host === host.name);
      expect(problems).toEqual([]);
      expect(hooks.filter(({ fired }) => fired).length).toBeGreaterThanOrEqual(5);
    });

    test("lets a user's stop win over an agent that would go on", async () => {
      const { scratch, model } = await setUpIn(
        host,
        playing(
          async () => {
            expect((await scratch.cli('stop')).code).toBe(0);
            return { shell: FIX };
          },
          { say: 'I was stopped.' },
        ),
      );
      await open(scratch).type(`${command} ${OBJECTIVE}`);

      expect(model.calls[0]?.text).toContain('This conversation works on the goal');
      expect(scratch.read('src/fare.js')).not.toContain('Math.max');
      expect(model.calls.length).toBeLessThanOrEqual(2);
      expect(await goalIn(scratch)).toMatchObject({ status: 'halted', reason: 'stopped' });
    });
  },
);
