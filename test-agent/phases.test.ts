import { expect, test } from 'vitest';
import { openProject } from '../src/library/open-project.ts';
import { MODELS, scripted, use } from '../test/agents/scripted-model.ts';

const GOAL = { criteria: [{ id: 'made', run: 'test -f a' }], critic: true, budget: { tokens: 500_000 } };

const review = (verdict: string) => ({
  verdicts: [
    { criterion: 'made', verdict: 'met', reason: 'It passes.', evidence: ['check:made'] },
    { criterion: 'critic:diff', verdict, reason: 'The file says too little.', evidence: ['file:a'] },
  ],
  next: verdict === 'met' ? 'close' : 'continue',
  reason: 'So it is.',
});

test('the built-in agent does the work, and as the critic sends it back once and then passes it', async () => {
  const write = (text: string) => [use('write', { path: 'a', text }), { say: 'Written.' }];
  const judge = (verdict: string) => use('report', { json: JSON.stringify(review(verdict)) });
  const note = use('memory', { command: 'create', path: 'a.md', file_text: 'Pass it.' });
  const script = [use('get_goal'), ...write('x'), note, judge('not_met'), ...write('much more'), judge('met')];
  const { scratch, server } = await scripted(script);
  await scratch.sign(GOAL);
  const ending = await scratch.json('run', '--agent', 'api', '--model', MODELS.google, '--bypass');

  expect(ending).toMatchObject({ status: 'done', usage: { iterations: 2, tokens: server.tokens } });
  expect(server.calls[1]?.toolResults[0]).toContain('- made: not_met');
  expect(server.calls[4]?.toolResults[0]).toContain('Memory cannot be changed');
  expect(server.calls[5]?.text).toContain('The file says too little.');
});

test("a program's own function can be the critic too", async () => {
  const { scratch } = await scripted([]);
  await scratch.sign(GOAL);
  const ending = await openProject(scratch.root, { env: scratch.env }).run('goal', {
    agent({ phase }) {
      if (phase === 'act') scratch.write({ a: '' });
      return { tokens: 10, document: phase === 'review' ? review('met') : undefined };
    },
  });
  expect(ending).toMatchObject({ status: 'done', usage: { tokens: 20 } });
});
