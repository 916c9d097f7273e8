import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byteLength } from '../../src/goal/text.ts';
import { summarisePlan } from '../../src/tools/plan/describe.ts';
import { openSteps, setPlan } from '../../src/tools/plan/plan.ts';
import { planTool } from '../../src/tools/plan/tool.ts';
import { holds } from '../support/property.ts';
import { fake } from '../support/secrets.ts';
import { withTool } from './support.ts';

test('steps are numbered, marked and added to, and a new plan keeps the status of those that stay', async () => {
  const { call, context } = withTool(planTool);
  expect(await call({})).toBe('The plan has no steps.');
  await call({ steps: ['read', 'write', 'test'] });
  expect(await call({ steps: [], step: 1, status: 'completed' })).toBe(
    '1 of 3 completed. First open: 2. [pending] write',
  );
  await call({ step: 2, status: 'failed', add: ['ship'] });
  expect(openSteps(context).map(({ number }) => number)).toEqual([2, 3, 4]);
  expect(await call({ steps: ['think', 'read'] })).toBe('1. [pending] think\n2. [completed] read');
});

test.each([
  [{ step: 9, status: 'failed' }, 'There is no step 9'],
  [{ step: 1 }, 'needs status'],
  [{ add: [`Push with ${fake.githubToken}`] }, 'The plan holds a secret'],
  [{ steps: ['a', ' '] }, 'A step is empty'],
  [{ add: Array(60).fill('x') }, 'at most 60 steps'],
])('%j is refused and changes nothing', async (input, message) => {
  const { call } = withTool(planTool);
  await call({ steps: ['one'] });
  await expect(call(input)).rejects.toThrow(message);
  expect(await call({})).toBe('1. [pending] one');
});

test("the planner and the agent share a plan, and neither erases the other's steps", async () => {
  const { call, context } = withTool(planTool);
  setPlan(context, ['build', 'publish'], 'planner');
  await call({ steps: ['mend the fare'] });
  setPlan(context, [{ text: 'publish', status: 'in_progress' }], 'planner');
  expect(await call({})).toBe('1. [in_progress] publish\n2. [pending] mend the fare');
});

test('a summary fits its room, and names every open step or says how many it left out', () => {
  const { context } = withTool(planTool);
  const text = fc.oneof(fc.string({ unit: 'grapheme', size: 'medium' }), fc.constant('</goal-plan>'.repeat(20)));
  const texts = fc.array(text, { minLength: 1, maxLength: 40 });
  const property = fc.property(texts, fc.integer({ min: 200, max: 3000 }), (steps, maxBytes) => {
    setPlan(
      context,
      steps.map((step) => `x${step}`),
    );
    const summary = summarisePlan(context, maxBytes);
    expect(byteLength(summary)).toBeLessThanOrEqual(maxBytes);
    expect(summary.match(/<\/goal-plan>/g)).toHaveLength(1);
    const leftOut = Number(summary.match(/^… and (\d+) more/m)?.[1] ?? 0);
    expect((summary.match(/^\d+\. /gm)?.length ?? 0) + leftOut).toBe(steps.length);
  });
  holds(property, 30);
});

test("a goal has a plan of its own, apart from the project's", async () => {
  const { scratch, call } = withTool(planTool);
  await call({ steps: ['tidy up'] });
  await scratch.sign({ criteria: [{ id: 'made', run: 'test -f a' }] });
  await scratch.cli('steps', 'set', 'make a', 'check a');
  await scratch.cli('steps', 'mark', '1', 'completed', '--goal', 'goal');
  expect((await scratch.cli('steps')).stdout).toBe('1. [completed] make a\n2. [pending] check a\n');
  expect(await call({})).toBe('1. [pending] tidy up');
});
