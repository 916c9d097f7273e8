import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import type { Outline } from '../src/library/api.ts';
import { openProject, Refusal } from '../src/library/open-project.ts';
import { goalFile } from './support/goals.ts';
import { project } from './support/project.ts';

async function signed(budget?: Outline['budget']) {
  const scratch = project();
  const opened = openProject(scratch.root, { env: scratch.env });
  await opened.sign(await opened.draft({ objective: 'Make a', checks: ['test -f a'], budget }));
  return { scratch, opened };
}

test("the manual's example runs on the built package, which require can load too", async () => {
  const { env } = project();
  const node = async (...args: string[]) => (await promisify(execFile)(process.execPath, args, { env })).stdout;
  expect(await node('examples/library.mjs')).toMatch(/^done after 2 turns\n1 signed\n/);
  expect(await node('-p', "Object.keys(require('goalseal')).sort().join()")).toBe('Refusal,openProject\n');
  const [example] = readFileSync('docs/library.md', 'utf8').match(/(?<=```js\n).*?(?=```)/s) ?? [];
  expect(readFileSync('examples/library.mjs', 'utf8')).toContain(example);
});

test('nothing runs unless it is agreed to, and an agent cannot sign', async () => {
  const scratch = project();
  const opened = openProject(scratch.root, { env: scratch.env });
  await opened.draft({ objective: 'Make a', checks: ['touch ran; false'] });
  const refused = await opened
    .sign(undefined, { agree: ({ contract }) => !contract.criteria[0]?.run })
    .catch((error) => error);
  expect([refused instanceof Refusal, refused.code, scratch.has('ran')]).toEqual([true, 'declined', false]);
  const inside = openProject(scratch.root, { env: { ...scratch.env, AI_AGENT: '1' } });
  await expect(inside.sign()).rejects.toMatchObject({ code: 'person_only' });
});

test("a function's report and spend count, its throw halts the goal, and events come in pages", async () => {
  const { scratch, opened } = await signed({ usd: 1 });
  const blocked = await opened.run(undefined, { agent: () => ({ status: 'blocked', reason: 'Which a?', usd: 0.25 }) });
  expect(blocked).toMatchObject({ reason: 'blocked', usage: { usd: 0.25, tokens: null } });
  await expect(opened.resume()).rejects.toThrow('is a function in a program');

  const failed = await opened.resume(undefined, {
    note: 'The first.',
    agent: ({ briefing, allowance }) =>
      Promise.reject(new Error(`${briefing.includes('The first.')} ${allowance.usd}`)),
  });
  expect(failed).toMatchObject({ reason: 'agent_failed', detail: 'The agent function threw: true 0.75' });
  expect((await opened.resume(undefined, { agent: { command: 'touch a' } })).status).toBe('done');
  expect([scratch.has('a'), (await opened.list()).length]).toEqual([true, 1]);

  const all = await opened.events();
  expect(all[0]).toMatchObject({ seq: 1, actor: { kind: 'person', channel: 'library' } });
  expect(await opened.events(undefined, { after: 2, limit: 3 })).toEqual(all.slice(2, 5));
  expect(await opened.events(undefined, { after: all.length - 1 })).toEqual(all.slice(-1));
  await expect(opened.events(undefined, { limit: -1 })).rejects.toThrow('There is no page');
});

test('a stop ends the run even if the function never returns, and a cap ends a turn', async () => {
  const { opened } = await signed({ tokens: 100 });
  const stop = new AbortController();
  const deaf = () => new Promise<void>(() => stop.abort('Enough.'));
  expect(await opened.run(undefined, { signal: stop.signal, agent: deaf })).toMatchObject({ reason: 'stopped' });

  const spent = await opened.resume(undefined, {
    agent({ spent, signal }) {
      spent({ tokens: 150 });
      signal.throwIfAborted();
    },
  });
  expect(spent).toMatchObject({ reason: 'budget', usage: { atLeast: { tokens: 150 } } });
});

test('the function also reasons in the phases that the goal gives to its agent, and is the critic', async () => {
  const scratch = project(goalFile({ critic: true, phases: { orient: {} } }));
  const opened = openProject(scratch.root, { env: scratch.env });
  await opened.sign();
  const met = (criterion: string) => ({ criterion, verdict: 'met', reason: 'It is.', evidence: ['check:done'] });
  const documents = {
    orient: { summary: 'Not yet.', claims: [{ text: 'The file is missing.', cites: ['check:done'] }] },
    review: { verdicts: [met('done'), met('critic:diff')], next: 'close', reason: 'So.' },
  };
  const calls = [];
  const ending = await opened.run(undefined, {
    agent({ phase, briefing }) {
      calls.push([phase, briefing.includes('+A new file.')]);
      if (phase === 'act') scratch.write({ 'done.txt': 'A new file.\n' });
      return { document: documents[phase], tokens: 10 };
    },
  });
  expect(calls).toEqual([
    ['orient', false],
    ['act', false],
    ['review', true],
  ]);
  expect(ending).toMatchObject({ status: 'done', usage: { tokens: 30 } });
});
