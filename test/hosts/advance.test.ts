import { expect, test } from 'vitest';
import { answerProject, CHECK, statusOf, Talk } from '../session/support.ts';

const CRITERIA = [{ id: 'answer', run: CHECK }];
const OPTION = { title: 'Write 42.', rationale: 'The note says so.', confidence: 0.9, reversible: true };

async function signed(contract: object) {
  const scratch = answerProject({ 'notes/one.md': 'The answer is 42.' });
  await scratch.sign({ criteria: CRITERIA, ...contract });
  const talk = new Talk(scratch);
  const advance = async (phase: string, document?: object, by = talk) =>
    (await by.tool('advance_goal', { phase, document })).text;
  return { scratch, talk, advance, status: () => statusOf(scratch, 'goal') };
}

test("a host's model does each phase, is held to the record, and cannot review its way out", async () => {
  const { scratch, talk, advance, status } = await signed({ sources: [{ id: 'notes', files: 'notes' }] });
  const [, signal] = (await advance('observe')).match(/^\[(\S+)\] .*one\.md/m) ?? [];
  const claim = (cite?: string) => ({ summary: 'It is known.', claims: [{ text: 'It is 42.', cites: [cite] }] });

  expect(await advance('orient', claim('invented'))).toContain('nothing recorded is named invented');
  expect(await advance('orient', claim(signal))).toBe('Recorded orient. goal is ready.');
  expect(await advance('decide')).toContain('1. It is 42.');
  await advance('decide', { options: [{ ...OPTION, claims: [1] }] });
  expect(await advance('act')).toContain('Write 42. Why: The note says so.');
  expect(await advance('observe', undefined, new Talk(scratch, 'other'))).toContain('Another conversation holds');

  expect(await advance('review')).toContain('wrong answer');
  const verdict = { criterion: 'answer', reason: 'Seen.', evidence: ['check:answer'] };
  const review = (given: string, next: string) => ({ verdicts: [{ ...verdict, verdict: given }], next, reason: 'So.' });
  expect(await advance('review', review('met', 'close'))).toContain('no review can change that');
  expect(await advance('review', review('not_met', 'continue'))).toContain('Recorded review');
  expect(await talk.stop()).toMatchObject({ decision: 'block' });

  await talk.shell('echo 42 > answer.txt');
  expect(await advance('review')).toContain('goal is done');
  expect(await status()).toMatchObject({ status: 'done', criteria: [{ strength: 'proved' }] });
});

test('an outward action that the model chooses waits for a person', async () => {
  const actions = [{ id: 'send', run: 'echo 42 > answer.txt', gives: ['answer'], outward: true, undo: 'true' }];
  const { scratch, advance, status } = await signed({ actions });
  expect(await advance('act')).toContain('Submit decide first');
  await advance('decide', { options: [{ ...OPTION, action: 'send' }] });

  expect(await advance('act')).toContain('goalseal approve');
  expect(await status()).toMatchObject({ status: 'waiting', reason: 'approval' });
  expect(await advance('act')).toContain('cannot be advanced');
  expect(scratch.read('answer.txt')).toBe('41\n');
});

test("a gated turn and a rubric are left to goalseal's own agent", async () => {
  const { advance, status } = await signed({ gate: 'always', criteria: [{ id: 'good', rubric: 'It reads well.' }] });

  expect(await advance('act')).toContain('goalseal act goal');
  expect(await advance('review')).toContain('goalseal review goal');
  expect(await status()).toMatchObject({ status: 'ready', usage: { iterations: 0 } });
});

test('show_goals gives each view, and none shows what a held-out check printed', async () => {
  const scratch = answerProject({ '../secret/check.sh': 'echo the hidden words; exit 1' });
  await scratch.sign({ criteria: [{ id: 'unseen', run: 'sh holdout/check.sh', holdout: '../secret' }] });
  await scratch.cli('run', '--once', '--agent-cmd', 'echo 43 > answer.txt');
  const talk = new Talk(scratch);
  const expected = {
    status: '"verdict":"not_met"',
    list: '"slug":"goal"',
    brief: 'What was done',
    trace: 'answer.txt',
    plan: '"steps"',
  };

  for (const [view, part] of Object.entries(expected)) {
    const { text } = await talk.tool('show_goals', { view });
    expect(text).toContain(part);
    expect(text).not.toContain('hidden words');
  }
});
