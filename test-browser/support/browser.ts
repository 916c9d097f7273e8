import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import which from 'which';
import type { Scratch } from '../../test/support/scratch.ts';
import { until } from '../../test/support/waiting.ts';

export function launchChromium() {
  const names = [process.env.CHROMIUM ?? 'chromium', 'chromium-browser', 'google-chrome'];
  const executablePath = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error('Install Chromium (apt-get install chromium), or name it in CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Starts the built `goalseal ui`. */
export async function startUi(scratch: Scratch) {
  const { child, seen } = scratch.launch(['ui', '--json']);
  await until(() => seen.stdout || child.exitCode !== null);
  const { url } = JSON.parse(seen.stdout);
  if (!url) throw new Error(seen.stderr);
  return { url: url as string, child };
}

/** A tab with a profile of its own. `faults` gathers what should never happen in it. */
export async function openTab(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, locale: 'en-GB', ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('dialog', (dialog) => faults.push(`A script opened a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => {
    if (new URL(request.url()).host !== new URL(url).host) faults.push(`It asked for ${request.url()}`);
  });
  await page.goto(url);
  return { page, faults };
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole('button', { name, exact: true });
}

export async function openGoal(page: Page, title: string | RegExp) {
  await page.getByRole('link', { name: 'Goals' }).click();
  await page.getByRole('link', { name: title }).click();
  await page.getByRole('region', { name: 'Done when' }).waitFor();
}

/** What axe finds wrong, in light and dark at a desk's and a phone's width, and whether the page scrolls sideways. */
export async function barriersIn(page: Page) {
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  const barriers: string[] = [];
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1200],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations }: axe.AxeResults = await page.evaluate(
      'axe.run({ rules: { "target-size": { enabled: true } } })',
    );
    barriers.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`)));
    if (await page.evaluate('document.documentElement.scrollWidth > innerWidth'))
      barriers.push(`wider than ${width}px`);
  }
  return barriers;
}

export function region(page: Page, name: string | RegExp) {
  return page.getByRole('region', { name, exact: true });
}

/** Presses a button that asks a question, and gives the dialog once it shows. */
export async function ask(page: Page, name: string | RegExp) {
  await button(page, name).click();
  const dialog = page.getByRole('dialog');
  await dialog.waitFor();
  await dialog.locator('.loading').waitFor({ state: 'detached' });
  return dialog;
}
