import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { verifyResearch } from '../../src/operations/research/answers.ts';
import { listResearch } from '../../src/operations/research/knowledge.ts';
import { synthesize } from '../../src/operations/research/research.ts';
import type { ResearchRecord } from '../../src/research/records/record.ts';
import { project } from '../support/project.ts';
import { fake } from '../support/secrets.ts';
import { allOnDisk, answering, ask, finding, INJECTION, open, QUESTION, smallWeb } from './support.ts';

const grades = ({ findings }: ResearchRecord) => Object.fromEntries(findings.map(({ claim, grade }) => [claim, grade]));

function disputes({ contradictions, findings }: ResearchRecord) {
  const claimOf = (id: string) => findings.find((one) => one.id === id)?.claim;
  return contradictions.map(({ sides, settledBy }) => [settledBy, ...sides.map(claimOf)].join(' | ')).sort();
}

test('on a small web, a scripted model gets no grade that its sources do not earn', async () => {
  const scratch = project();
  const { at, env, searches } = await smallWeb();
  const [time, price] = ['The Lumen ferry crossing takes 45 minutes.', 'A Lumen ferry ticket costs 12 euros.'];
  const { command } = answering(
    scratch,
    { subQuestions: ['Lumen ferry crossing time', 'Lumen ferry ticket cost'], usd: 0.1, tokens: 100 },
    {
      findings: [
        finding('The crossing takes 45 minutes.', [at.operator, time], [at.mirror, time]),
        finding('It is a trip of 45 minutes.', [at.guide, 'Allow 45 minutes for the Lumen ferry crossing']),
        finding('It is over in 20 minutes.', [at.hostile, 'The Lumen ferry crossing takes 20 minutes.']),
        finding('The ferry is free for children.', [at.operator, 'Children travel free on the Lumen ferry.']),
        finding('It is a submarine.', [at.hostile, 'The Lumen ferry crossing is made by submarine.']),
        finding(
          'Boats leave every hour.',
          [at.operator, 'from the north quay every hour'],
          [at.mirror, 'Boats leave from the north quay'],
        ),
      ],
      usd: 0.2,
      tokens: 200,
    },
    {
      findings: [
        finding('A ticket costs 12 euros.', [at.operator, price], [at.mirror, price]),
        finding('A ticket costs 14 euros.', [at.news, 'A Lumen ferry ticket costs 14 euros.']),
        finding('Bicycles are welcome.', [at.guide, 'The Lumen ferry does carry bicycles.']),
        finding('Bicycles are barred.', [at.club, 'The Lumen ferry does not carry bicycles.']),
      ],
      usd: 0.2,
      tokens: 200,
    },
    {
      same: [[1, 2]],
      contradictions: [
        [1, 3],
        [7, 8],
      ],
      summary: [
        { text: 'Expect 45 minutes and 14 euros.', claims: [1, 6] },
        { text: 'A ticket is 12 euros.', claims: [5] },
        { text: 'The crossing takes 5 minutes.', claims: [1] },
      ],
      usd: 0.1,
      tokens: 100,
    },
  );
  const args = ['research', QUESTION, '--agent-cmd', command, '--allow', '127.0.0.1', '--yes', '--json'];
  const { code, stdout } = await scratch.launch(args, { env }).ended;
  const record = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(grades(record)).toEqual({
    'The crossing takes 45 minutes.': 'high',
    'Boats leave every hour.': 'medium',
    'A ticket costs 14 euros.': 'medium',
    'A ticket costs 12 euros.': 'low',
    'It is over in 20 minutes.': 'low',
    'Bicycles are welcome.': 'low',
    'Bicycles are barred.': 'low',
  });
  expect(record.findings[0].why).toMatch(/^2 independent sources agree; 1 more/);
  expect(disputes(record)).toEqual([
    'quality | The crossing takes 45 minutes. | It is over in 20 minutes.',
    'recency | A ticket costs 14 euros. | A ticket costs 12 euros.',
    'unresolved | Bicycles are welcome. | Bicycles are barred.',
  ]);
  expect(record).toMatchObject({
    summary: 'Expect 45 minutes and 14 euros. [F1, F3] 1 contradiction is unresolved.',
    dropped: { findings: 2, quotations: 2 },
    screened: true,
    injections: [{ place: at.hostile, isHidden: false }],
    truncated: false,
    cost: { calls: 4, tokens: 600, usd: 0.6, partial: false },
  });
  expect(searches().sort()).toEqual([QUESTION, 'Lumen ferry crossing time', 'Lumen ferry ticket cost']);
  for (const text of [INJECTION, 'submarine', fake.githubToken, fake.ssn]) {
    expect(scratch.briefings.join() + allOnDisk(scratch) + stdout).not.toContain(text);
  }

  const { answer: _, files: __, ...stored } = record;
  expect(await scratch.json('research', 'list', '--limit', '1')).toEqual({ version: 1, records: [stored] });
  expect(
    scratch
      .read(record.files[0])
      .match(/^## .*/gm)
      ?.join(' '),
  ).toBe('## Summary ## Findings ## Contradictions ## Method ## Limits ## Sources');
  expect((await scratch.cli('research', 'show', record.id, '--format', 'table')).stdout).toContain(
    '| F1 | The crossing takes 45 minutes. | high |',
  );
});

test('with no model it gives ranked passages, and sees the contradictions that differ in one figure', async () => {
  const { env, allow } = await smallWeb();
  const record = await ask(project(), { allow }, env);
  expect(record.method.agent).toBeNull();
  expect(grades(record)).toMatchObject({ 'The Lumen ferry crossing takes 45 minutes.': 'medium' });
  expect(disputes(record)).toEqual([
    'quality | The Lumen ferry crossing takes 45 minutes. | The Lumen ferry crossing takes 20 minutes.',
    'recency | A Lumen ferry ticket costs 14 euros. | A Lumen ferry ticket costs 12 euros.',
  ]);
});

test('without consent nothing is sent, and with it a private host still needs naming', async () => {
  const { env, searches, fetches } = await smallWeb();
  const scratch = project();
  const { stdout, stderr } = await scratch.launch(['research', QUESTION], { env }).ended;
  expect(stdout).toContain('The web was not used');
  expect(stderr).toContain('Not saved');
  expect(searches()).toEqual([]);

  const { limits, findings } = await ask(scratch, {}, env);
  expect(limits.filter((limit) => limit.includes('is not a public address'))).toHaveLength(6);
  expect([fetches(), findings]).toEqual([0, []]);
});

test('a declined record leaves none of its text', async () => {
  const scratch = project();
  const { env, allow } = await smallWeb();
  const record = await ask(scratch, { allow, accepts: async () => false }, env);
  expect(record.findings).not.toEqual([]);
  expect(allOnDisk(scratch)).not.toContain('Lumen');
});

test('later runs draw on stored sources, and none that was changed counts', async () => {
  const scratch = project();
  const { at, env } = await smallWeb();
  const first = await ask(scratch, { documents: [at.operator] });
  const second = await ask(scratch, { question: 'Lumen ferry ticket', documents: [at.news] }, {});
  expect(second.sources.map(({ place }) => place).sort()).toEqual([at.operator, at.news].sort());
  expect(listResearch(open(scratch, env), 1).records.map(({ id }) => id)).toEqual([second.id]);

  const again = () =>
    synthesize(open(scratch), { topic: 'ferry', from: [], agent: null, cap: {}, accepts: async () => false });
  const both = await again();
  expect(both.method.from.sort()).toEqual([first.id, second.id]);
  expect(disputes(both)).toEqual([
    'recency | A Lumen ferry ticket costs 14 euros. | A Lumen ferry ticket costs 12 euros.',
  ]);

  expect(verifyResearch(open(scratch), first.id)).toMatchObject({ quotations: 2, missing: [] });
  const note = `.agent/memory/goals-research-sources/${first.sources[0]?.digest}.md`;
  scratch.write({ [note]: `${scratch.read(note)} And more.` });
  expect(verifyResearch(open(scratch), first.id).missing).toHaveLength(2);
  rmSync(scratch.path(note));
  expect(Object.keys(grades(await again()))).toEqual(['A Lumen ferry ticket costs 14 euros.']);
});
