import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { begun, CHECK, COMPLETE, GOAL } from '../test/session/support.ts';
import { project } from '../test/support/project.ts';
import type { Scratch } from '../test/support/scratch.ts';
import { ask, barriersIn, button, openGoal, region } from './support/browser.ts';
import { gatherKnowledge, QUESTION } from './support/knowledge.ts';
import { useBrowser } from './support/setting.ts';
import { HORIZON, play, showcase } from './support/showcase.ts';

const { dashboard, visit } = useBrowser();
let scratch: Scratch;
beforeAll(async () => {
  scratch = await showcase();
  await Promise.all([play(scratch, HORIZON), gatherKnowledge(scratch)]);
});
afterAll(() => scratch?.remove());

test('the overview puts first what needs a person, across projects, and says what a result rests on', async () => {
  const { page, url } = await dashboard(scratch);
  await page.getByRole('heading', { name: '5 goals need you' }).waitFor();
  expect(await page.getByRole('heading', { level: 2 }).allInnerTexts()).toEqual(['Needs you 5', 'Running 1', 'Done 1']);
  expect(await region(page, 'Done').innerText()).toMatch(/3 of 3 met\s+Proved as signed\s+Masked pass caught/);
  expect(await page.getByRole('listitem').filter({ hasText: 'electric' }).innerText()).toContain('At risk');
  expect(await barriersIn(page)).toEqual([]);

  await page.getByLabel('Filter goals').fill('billing blocked');
  expect(await page.getByRole('listitem').getByRole('link').allInnerTexts()).toEqual([
    'Invoices show VAT for each country',
  ]);
  expect(gzipSync(await (await fetch(url)).text()).length).toBeLessThan(150_000);
});

test('the grid shows when a criterion went green or regressed, with its evidence and its diff', async () => {
  const { page } = await dashboard(scratch);
  await openGoal(page, /Past ten km/);
  for (const cell of ['changelog, iteration 1: Went green', 'no-debug, iteration 3: Regressed'])
    await button(page, cell).waitFor();
  const amounts = (name: string) => page.getByRole('row', { name }).getByRole('cell').allInnerTexts();
  expect(await amounts('Failing tests')).toEqual(['3', '3', '3', '1', '0']);
  expect(await amounts('Cost')).toEqual(['', '$0.10', '$0.22', '$0.33', '$0.16']);

  await button(page, 'Iteration 2').click();
  const file = region(page, 'Iteration 2').locator('details');
  expect(await file.innerText()).toMatch(/test\/fare.test.js\s+Protected\s+Masked: did not count[\s\S]*fare\(11\), 33/);
  expect(await barriersIn(page)).toEqual([]);
  expect(await (await ask(page, 'tests, iteration 2: Masked')).innerText()).toMatch(/as signed[\s\S]*33 !== 32/);
  expect(await barriersIn(page)).toEqual([]);
});

test('a keyboard alone reaches a goal and its evidence, and gets its place back', async () => {
  const { page } = await dashboard(scratch);
  const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  const tabTo = async (name: RegExp) => {
    for (let presses = 0; presses < 30 && !name.test((await focused()) ?? ''); presses++)
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  };
  await region(page, 'Done').waitFor();
  await tabTo(/^Past ten km/);
  await region(page, 'Done when').waitFor();
  await tabTo(/^Evidence for tests$/);
  await page.getByRole('dialog').getByText('4 tests passed').waitFor();
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await focused()).toBe('Evidence for tests');
});

test('a running goal shows what its agent is doing, and a plan shows why it was made again', async () => {
  const { page } = await dashboard(scratch);
  await openGoal(page, /Find a route/);
  await region(page, 'Now').getByText('Profiling the priority queue').waitFor();
  expect(await barriersIn(page)).toEqual([]);

  await openGoal(page, /Release/);
  const plan = region(page, 'Plan');
  expect(await plan.innerText()).toMatch(
    /pack\s+done\s+4. publish\s+waits for you · outward[\s\S]*cached-build failed: exit 3/,
  );
  expect(await plan.locator('.edge').count()).toBe(3);
  await button(page, 'Plan at iteration 1').click();
  expect(await plan.innerText()).toMatch(/cached-build\s+failed[\s\S]*pack\s+not reached/);
  expect(await barriersIn(page)).toEqual([]);
});

test('a horizon shows its milestones and drift, and a claim opens the observation behind it', async () => {
  const { page } = await dashboard(scratch);
  await openGoal(page, /Move the fleet/);
  expect(await region(page, 'Horizon').innerText()).toMatch(
    /surveyed\s+Met [\s\S]*ordered\s+Overdue[\s\S]*Drift in timeline/,
  );
  expect(await barriersIn(page)).toEqual([]);
  await page.setViewportSize({ width: 360, height: 800 });
  await page.reload();
  const cell = button(page, 'survey, iteration 1: Went green');
  expect((await cell.boundingBox())?.x).toBeGreaterThan(100);
  expect(await (await ask(page, 'reports/depot.txt')).innerText()).toMatch(/depots: [\s\S]*only four chargers/);
  expect(await barriersIn(page)).toEqual([]);
  await page.keyboard.press('Escape');
  expect(await (await ask(page, 'survey: exit 1')).innerText()).toContain('check:survey');
});

test('a research record shows its quotations, and a dossier where each entity was seen', async () => {
  const { page } = await dashboard(scratch);
  const open = async (name: string) => {
    await page.getByRole('link', { name: 'Research' }).click();
    await page.getByRole('link', { name, exact: true }).click();
  };
  await open(QUESTION);
  await region(page, 'Findings')
    .getByRole('blockquote')
    .filter({ hasText: /45 minutes.*docs\/timetable.md/ })
    .waitFor();
  expect(await barriersIn(page)).toEqual([]);
  await open('fare');
  await button(page, /^src\/quote.js file/).click();
  expect(await region(page, 'Provenance').innerText()).toMatch(/this mentions fare\s+index:src\/quote.js:1/);
  expect(await barriersIn(page)).toEqual([]);
});

test('a report works from a file, with its evidence and diffs and nothing to answer with', async () => {
  const { stdout } = await scratch.launch(['report', '--out', '../review.html', '--json'], { cwd: '../fares' }).ended;
  const page = await visit(pathToFileURL(JSON.parse(stdout).file).href);
  expect(await page.locator('.title').innerText()).toMatch(/Done\s+Proved as signed\s+Masked pass caught/);
  await button(page, 'Iteration 2').click();
  await region(page, 'Iteration 2').getByText('Masked: did not count').waitFor();
  expect(await button(page, /Rewind|Run|Cancel/).count()).toBe(0);
  expect(await barriersIn(page)).toEqual([]);
  expect(await (await ask(page, 'tests, iteration 2: Masked')).innerText()).toContain('33 !== 32');
  expect(await page.content()).not.toContain(scratch.base);
});

test('an unsigned goal inside a host is shown as only attested', async () => {
  const { scratch: hosted, talk } = await begun();
  const { page } = await dashboard(hosted);
  await openGoal(page, GOAL.objective);
  await page.getByText('It goes on in its conversation in claude').waitFor();
  expect(await barriersIn(page)).toEqual([]);
  for (const command of ['echo 42 > answer.txt', CHECK]) await talk.shell(command);
  await talk.tool('update_goal', COMPLETE);
  await region(page, 'All changes').getByText('+42').waitFor();
  expect(await (await ask(page, 'answer, iteration 1: Met')).innerText()).toContain('Attested');
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Goals' }).click();
  expect(await region(page, 'Done').innerText()).toContain('Only attested');
});

test('with no goals it says how to make one, and shows a draft as soon as there is one', async () => {
  const empty = project();
  const { page } = await dashboard(empty);
  await page.getByText('goalseal start').waitFor();
  expect(await barriersIn(page)).toEqual([]);
  empty.write({ 'goals/typo/goal.yaml': 'objectiv: Make it so.' });
  await page.getByRole('link', { name: 'typo' }).click();
  expect(await page.getByRole('alert').innerText()).toContain('objective');
  expect(await barriersIn(page)).toEqual([]);
});
