import { expect, test } from 'vitest';
import { acceptResearch, allowWeb, declineResearch } from '../../src/operations/research/answers.ts';
import { listResearch } from '../../src/operations/research/knowledge.ts';
import { RESEARCH_TOOLS } from '../../src/operations/research/tools.ts';
import { definitionOf } from '../../src/operations/tools/tools.ts';
import { connect } from '../support/mcp.ts';
import { project } from '../support/project.ts';
import { fake } from '../support/secrets.ts';
import { web } from '../support/web.ts';
import { allOnDisk, INJECTION, open, QUESTION, smallWeb } from './support.ts';

const idIn = ({ text }: { text: string }) => /^id: ([\w-]+)/m.exec(text)?.[1];
const agree = async () => {};

test('the three tools take at most 1,400 bytes of the tool list', () => {
  expect(Buffer.byteLength(JSON.stringify(RESEARCH_TOOLS.map(definitionOf)))).toBeLessThanOrEqual(1400);
});

test("over MCP a host's model proposes, and only a person allows the web and saves", async () => {
  const scratch = project({ '../outside.txt': 'The Lumen ferry crossing takes 99 minutes.' });
  const { at, allow, fetches } = await smallWeb();
  const { call } = await connect(scratch);
  const research = (input: object) => call('research', { ...input });

  const first = await research({ action: 'gather', question: QUESTION, sources: [at.operator, '../outside.txt'] });
  expect(first.text).toContain('goalseal research allow');
  expect([fetches(), first.text.includes('99 minutes')]).toEqual([0, false]);

  const id = idIn(first);
  const asAgent = open(scratch, { AI_AGENT: '1' });
  expect(() => allowWeb(asAgent, { allow })).toThrow('Only a person');
  expect((await scratch.cli('research', 'allow', '--allow', '127.0.0.1')).code).toBe(0);
  const read = await research({ action: 'gather', id, question: 'Lumen crossing', sources: [at.operator, at.hostile] });
  expect(read.text).toContain(`source: ${at.operator}\nThe Lumen ferry crossing takes 45 minutes.`);
  expect(read.text).not.toContain(INJECTION);

  const findings = [
    { claim: 'It takes 45 minutes.', source: at.operator, quote: 'crossing takes 45 minutes' },
    { claim: 'It takes 45 minutes.', source: at.guide, quote: 'Allow 45 minutes for the Lumen ferry' },
    { claim: 'It is over in 20 minutes.', source: at.hostile, quote: 'crossing takes 20 minutes', against: 1 },
    { claim: 'It is free.', source: at.operator, quote: 'The ferry is free of charge.' },
  ];
  const { text } = await research({ action: 'submit', id, findings });
  expect(text).toMatch(/Dropped: your findings 4.*F1, high.*F1, on quality/s);
  expect(text).not.toContain('The web was not used');
  expect(listResearch(open(scratch)).records).toEqual([]);

  // The consent was for that run alone.
  const other = await research({ action: 'gather', question: 'Lumen ticket price', sources: [at.news] });
  expect(other.text).toContain('The web was not used');
  await expect(acceptResearch(asAgent, id, agree)).rejects.toThrow('Only a person');
  await expect(acceptResearch(open(scratch), undefined, agree)).rejects.toThrow('Several are open');
  declineResearch(open(scratch), idIn(other));
  expect(allOnDisk(scratch)).not.toContain('Lumen ticket price');
  expect((await scratch.cli('research', 'accept', '--yes')).code).toBe(0);
  expect(listResearch(open(scratch)).records).toMatchObject([{ id, cost: { usd: null }, injections: { length: 1 } }]);
  expect((await research({ action: 'list' })).text).toContain(QUESTION);

  const synthesis = await research({ action: 'synthesize', question: 'Lumen' });
  expect(synthesis.text).toMatch(/F1, high.*Not saved yet/s);
  const redone = await research({
    action: 'submit',
    id: idIn(synthesis),
    findings: [{ ...findings[0], source: 'S1' }],
  });
  expect(redone.text).toMatch(/F1, medium.*A synthesis of/s);

  expect((await call('dossier', { seed: 'Lumen ferry' })).text).toContain(
    `goals-research/${id}.json mentions concept:lumen ferry`,
  );
  expect(JSON.parse((await call('guard', { text: fake.githubToken })).text)).toMatchObject({ clean: false });
  expect(JSON.parse((await call('guard')).text)).toMatchObject({ guard: true, counts: { withheld: 1 } });
});

test('through a form, a yes opens the web and saves, a no deletes the text, and a closed form does neither', async () => {
  const scratch = project({ 'ferry.md': 'The Lumen ferry crossing takes 45 minutes.' });
  const search = await web({ '/search': JSON.stringify({ results: [] }) });
  scratch.env.SEARXNG_URL = search.url;
  const { client, call } = await connect(scratch, { capabilities: { elicitation: { form: {} } } });
  const forms: string[] = [];
  async function asking(action: string, agree: string | null, id?: string) {
    client.setRequestHandler('elicitation/create', async ({ params }) => {
      forms.push(params.message);
      return agree ? { action: 'accept', content: { agree } } : { action: 'cancel' };
    });
    return (await call('research', { action, id })).isError;
  }
  async function drafted(claim: string) {
    const id = idIn(await call('research', { action: 'gather', question: QUESTION }));
    await call('research', {
      action: 'submit',
      id,
      findings: [{ claim, source: 'ferry.md', quote: 'ferry crossing takes 45 minutes' }],
    });
    return id;
  }

  expect(await asking('ask_web', 'no')).toBe(true);
  const unwanted = await drafted('An unwanted crossing.');
  expect(search.requests).toHaveLength(0);
  await asking('ask_save', null, unwanted);
  expect(allOnDisk(scratch)).toContain('An unwanted crossing.');
  await asking('ask_save', 'no', unwanted);
  expect(allOnDisk(scratch)).not.toContain('An unwanted crossing.');

  expect(await asking('ask_web', 'yes')).toBe(false);
  const id = await drafted('A welcome crossing.');
  expect(search.requests).toHaveLength(1);
  await asking('ask_save', 'yes', id);
  expect(forms.at(-1)).toContain('A welcome crossing.');
  expect(listResearch(open(scratch)).records).toMatchObject([{ id }]);
});
