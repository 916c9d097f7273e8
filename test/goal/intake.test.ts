import { expect, test } from 'vitest';
import { critique } from '../../src/goal/intake/critique.ts';
import { TEMPLATES } from '../../src/goal/intake/templates.ts';
import { draft } from '../../src/operations/drafting/draft.ts';
import { propose } from '../../src/operations/drafting/propose.ts';
import { loadGoalFile } from '../../src/operations/goal-file.ts';
import { Project } from '../../src/operations/project.ts';
import { report } from '../support/goals.ts';
import { project } from '../support/project.ts';
import { contractOf } from '../support/story.ts';

const ANSWERS = {
  ...{ check: 'npm test', feeds: 'https://example.com/a,b.xml, https://example.com/c.xml', time: '6:15 pm' },
  ...{ health: 'https://example.com/up', remedy: './restart.sh', rollback: 'Call for help.', files: 'notes/*.md' },
};

function open(files = {}) {
  const scratch = project(files);
  return { scratch, here: new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' }) };
}

test.each(Object.keys(TEMPLATES))(
  'the interview for %s gives a valid goal that raises no question',
  async (template) => {
    const { here } = open();
    const ask = async ({ key, suggestion }) => ANSWERS[key] ?? (suggestion === undefined ? 'Some words' : '');
    const drafted = await draft(here, { intent: 'Have it done.', template, answers: {}, ask });
    expect(drafted).toMatchObject({ complete: true, questions: [], assumed: {} });
    const { contract } = loadGoalFile(here.root, drafted.slug);
    if (template === 'daily-brief')
      expect(contract).toMatchObject({ every: '15 18 * * *', sources: [{ id: 'feed-1' }, { id: 'feed-2' }] });
  },
);

test('a name that will not do is refused before the first question', async () => {
  const ask = () => Promise.reject(new Error('It asked.'));
  await expect(draft(open().here, { intent: 'x', name: 'a b', answers: {}, ask })).rejects.toThrow(
    'cannot name a goal',
  );
});

test('with nobody to ask, it names the open questions, and says which suggestions it took', async () => {
  const { here } = open();
  const request = { intent: 'A report.', template: 'document' };
  await expect(draft(here, { ...request, answers: { format: 'A page' } })).rejects.toThrow(
    /audience: Who will read it\?\n {2}files:/,
  );
  expect(here.slugs).toEqual([]);
  const { assumed } = await draft(here, { ...request, answers: { audience: 'All', format: 'A page', files: 'data' } });
  expect(assumed).toEqual({ review: 'both', file: 'report.md' });
});

test.each([
  [{ objective: 'Make the code cleaner.' }, /says "cleaner"/],
  [{ objective: 'Keep fixing bugs.' }, /a goal has an end/],
  [{ objective: 'Sum up the news.', criteria: [{ id: 'a', file: 'a.md', contains: 'x' }] }, /there are no `sources`/],
  [{ criteria: [{ id: 'a', run: 'npm test || true' }] }, /a checks nothing/],
  [{ criteria: [{ id: 'a', ask: 'Is it good?' }] }, /What would make the answer no/],
  [{ actions: [{ id: 'publish', run: './publish.sh', gives: ['live'] }] }, /No criterion needs publish/],
])('the critique asks about %j', (fields, question) => {
  expect(critique(contractOf(fields))).toEqual([expect.stringMatching(question)]);
});

test("an agent's proposal is sent back once if it is unsound, and written only on consent", async () => {
  const { scratch, here } = open({ 'old.sh': 'true' });
  const proposal = (path) =>
    report({
      objective: 'Greet.',
      criteria: [{ id: 'tests', run: 'sh new.sh' }],
      tests: [{ path, content: 'exit 1' }],
    });
  const command = scratch.agent(proposal('old.sh'), proposal('new.sh'));
  const request = {
    intent: 'Greet people',
    agent: { command },
    watch() {},
    interrupts: () => new AbortController().signal,
  };
  await expect(propose(here, { ...request, consent: () => Promise.reject(new Error('No.')) })).rejects.toThrow('No.');
  expect([scratch.briefings[1], scratch.has('new.sh'), here.slugs]).toEqual([
    expect.stringContaining('old.sh exists already'),
    false,
    [],
  ]);
  expect(await propose(here, { ...request, consent: async () => {} })).toMatchObject({
    slug: 'greet-people',
    complete: true,
  });
  expect(scratch.read('new.sh')).toBe('exit 1');
  const refusal = await propose(here, { ...request, agent: { command: 'touch mess; rm new.sh' } }).catch(
    (error) => error,
  );
  expect(refusal.message).toMatch(/only to read.*mess/);
  expect(scratch.read(`${refusal.next.match(/versions are in (.*)\.$/)[1]}/new.sh`)).toBe('exit 1');
});

test('an answer that will not do is asked for again, and the others are kept', async () => {
  const { here } = open();
  const replies = ['', 'inbox.mbox', 'every morning', '8 am', 'Paris', 'Europe/Paris', '', 'a while', ''];
  const ask = async () => replies.shift();
  const { slug } = await draft(here, { intent: 'A brief.', template: 'daily-brief', answers: {}, ask });
  expect(loadGoalFile(here.root, slug).contract).toMatchObject({
    every: '0 8 * * *',
    timezone: 'Europe/Paris',
    expires: '30 days',
    sources: [{ mailbox: 'inbox.mbox' }],
  });
});

test('the critique asks about a command that reaches out and does not say so', () => {
  const asked = (action) =>
    critique(contractOf({ criteria: [{ id: 'a', action: 'out' }], actions: [{ id: 'out', ...action }] }));
  expect(asked({ run: 'git push' })).toEqual([expect.stringContaining('outward: true')]);
  expect([asked({ run: 'git push', outward: false }), asked({ run: 'npm publish --dry-run' })]).toEqual([[], []]);
});
