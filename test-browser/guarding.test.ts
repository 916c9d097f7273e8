import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { direct } from '../test/support/direct.ts';
import { goalFile } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';
import { CLI } from '../test/support/scratch.ts';
import { until } from '../test/support/waiting.ts';
import { ask, barriersIn, button, openGoal, region } from './support/browser.ts';
import { useBrowser } from './support/setting.ts';

const { dashboard, visit } = useBrowser();

const MARKUP = '</script><img src=x onerror=alert(1)><b>bold</b>';

test("on a terminal the browser's arguments open nothing, and the code that is printed does", async () => {
  const scratch = project({ ...goalFile(), '../bin/xdg-open': '#!/bin/sh\necho "$@" > ../a; mv ../a ../arguments\n' });
  chmodSync(scratch.path('../bin/xdg-open'), 0o755);
  const terminal = spawn(which.sync('script'), ['-qc', `node '${CLI}' ui`, '/dev/null'], {
    cwd: scratch.root,
    env: { ...scratch.env, NO_COLOR: '1' },
  });
  onTestFinished(() => void terminal.stdin.end('\x03'));
  let printed = '';
  terminal.stdout.on('data', (text) => {
    printed += text;
  });
  const codes = () => printed.match(/(?<=code )\d{6}/g) ?? [];
  await until(() => scratch.has('../arguments'));
  const address = scratch.read('../arguments').trim();
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);

  const page = await visit(address);
  await page.getByLabel('Type the code').press('1');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText('That is not the code.').waitFor();
  terminal.stdin.write('\n');
  await until(() => codes().length === 2);
  await page.keyboard.type(`${codes()[1]}\n`);
  await region(page, 'Needs you').waitFor();
  await page.reload();
  await region(page, 'Needs you').waitFor();
});

test('the page survives a reload and opens in a second tab, stores no secret, and its link is spent', async () => {
  const { page, url } = await dashboard(project(goalFile({}, 'größe')));
  await openGoal(page, 'Make it so.');
  const sent = page.waitForRequest(/api\/show/);
  await page.reload();
  const secret = (await sent).headers().authorization.replace('Bearer ', '');
  await region(page, 'Done when').waitFor();
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await region(tab, 'Done when').waitFor();

  const kept = await page.evaluate(() =>
    JSON.stringify([localStorage, sessionStorage, document.cookie, location.hash]),
  );
  expect(secret).toHaveLength(32);
  expect(JSON.parse(kept)).toEqual([{}, {}, '', expect.stringMatching(/^#\/goal\/\w+\/gr/)]);

  const stranger = await visit(url);
  expect(await stranger.getByRole('alert').innerText()).toMatch(/used already[\s\S]*Press Enter/);
  expect(await barriersIn(stranger)).toEqual([]);
});

test('markup from an objective, an agent, a check and a file stays text, in the page and in a report', async () => {
  const objective = `${MARKUP} ${'unbroken'.repeat(30)}`;
  const goal = await direct({
    objective,
    criteria: [{ id: 'done', run: 'cat "<b>.txt"; false' }],
    budget: { iterations: 1 },
  });
  await goal.run(`printf '${MARKUP}\\n\u202eturned\\n' > '<b>.txt'; cat '<b>.txt'`);
  const { page } = await dashboard(goal.scratch);
  await openGoal(page, /bold/);
  const { file } = await goal.scratch.json('report');
  for (const shown of [page, await visit(pathToFileURL(file).href)]) {
    await button(shown, 'Iteration 1').click();
    expect(await shown.getByRole('heading', { level: 1 }).innerText()).toContain(MARKUP);
    const patch = await region(shown, 'Iteration 1').locator('details').innerText();
    for (const text of ['<b>.txt', `+${MARKUP}`, '+\\u202eturned']) expect(patch).toContain(text);
    expect(await barriersIn(shown)).toEqual([]);
    expect(await (await ask(shown, 'Evidence for done')).innerText()).toContain(MARKUP);
    expect(await shown.locator('img, b').count()).toBe(0);
  }
});
