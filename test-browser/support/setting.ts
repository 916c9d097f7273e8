import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { Scratch } from '../../test/support/scratch.ts';
import { launchChromium, openTab, startUi } from './browser.ts';

/** One browser for a file of tests. A test fails if its tab throws, breaks the content policy or calls elsewhere. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  const visit = async (url: string) => {
    const { page, faults } = await openTab(browser, url);
    onTestFinished(async () => {
      await page.context().close();
      expect(faults).toEqual([]);
    });
    return page;
  };
  const dashboard = async (scratch: Scratch) => {
    const { url, child } = await startUi(scratch);
    onTestFinished(() => void child.kill());
    return { page: await visit(url), url, child };
  };
  return { visit, dashboard };
}
