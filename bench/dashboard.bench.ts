import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { Project } from '../src/operations/project.ts';
import { Scratch } from '../test/support/scratch.ts';
import { commands, contractOf, finding, iteration } from '../test/support/story.ts';
import { launchChromium, startUi } from '../test-browser/support/browser.ts';
import { ENDLESS, goalWithHistory, tell } from './history.ts';
import { limitRow, median, type Row } from './measure.ts';

const [PROJECTS, GOALS, EVENTS] = [50, 1000, 100_000];
const ROUNDS = 7;

/** The page's own clock at the first frame that holds `text`, so that driving the browser costs nothing. */
function whenShown(page: Page, text: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector('main')?.textContent.includes(${JSON.stringify(text)})) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(Date.now()));
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    look();
  })`);
}

export default async function measure(): Promise<Row[]> {
  const scratch = new Scratch();
  const browser = await launchChromium();
  try {
    // Half of the events are in one goal, whose page is then opened.
    await scratch.sign(contractOf({ ...ENDLESS, criteria: [{ id: 'tests', run: 'false' }] }), 'long');
    const here = new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' });
    const long = here.enrol('long');
    const { snapshot } = long.state;
    const turn = (summary: string) => iteration({ snapshot }, [finding('not_met', { summary })]);
    here.database.transaction(() => {
      for (let number = 1; number < GOALS; number++) {
        const folder = `../project-${number % PROJECTS}`;
        scratch.write({ [`${folder}/package.json`]: '{}' });
        const project = new Project({ ...here.caller, cwd: scratch.path(folder) }, here.database);
        tell(goalWithHistory(scratch, project, `goal-${number}`, EVENTS / 2 / GOALS), commands.endRun());
      }
      tell(long, commands.beginRun());
      while (long.head().seq < EVENTS / 2) tell(long, ...turn('exit 1'));
    });

    const times = { start: [] as number[], overview: [] as number[], goal: [] as number[], event: [] as number[] };
    let size = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const began = performance.now();
      const { url, child } = await startUi(scratch);
      times.start.push(performance.now() - began);
      const page = await browser.newPage();
      await page.goto(url, { waitUntil: 'commit' });
      const shown = await whenShown(page, `of ${GOALS} goals`);
      times.overview.push(shown - (await page.evaluate<number>('performance.timeOrigin')));

      await page.getByLabel('Filter goals').fill('long');
      const opened = whenShown(page, 'Done when');
      const clicked = await page.evaluate<number>("document.querySelector('.row a').click(), Date.now()");
      times.goal.push((await opened) - clicked);

      await page.locator('.loading').waitFor({ state: 'detached' });
      assert.equal(await page.getByRole('alert').count(), 0);
      const updated = whenShown(page, `news ${round}`);
      await page.evaluate('0'); // The watch is in place before the event is written.
      here.database.transaction(() => tell(long, ...turn(`news ${round}`)));
      const written = Date.now();
      times.event.push((await updated) - written);

      size = gzipSync(await (await fetch(url)).text()).length;
      await page.close();
      child.kill();
    }
    return [
      limitRow('The page, gzipped', size / 1000, 150, 'KB'),
      limitRow('From `goalseal ui` to its link', median(times.start), 1000, 'ms'),
      limitRow('From opening the link to the overview', median(times.overview), 1000, 'ms'),
      limitRow('From a click to the page of a goal with 50,000 events', median(times.goal), 1000, 'ms'),
      limitRow('From a new event in the ledger to that page', median(times.event), 250, 'ms'),
    ];
  } finally {
    await browser.close();
    scratch.remove();
  }
}
