import { button, launchChromium, openGoal, openTab, region, startUi } from './support/browser.ts';
import { showcase } from './support/showcase.ts';

// Retakes the pictures of the manual, from real runs of scripted agents.
const [scratch, browser] = await Promise.all([showcase(), launchChromium()]);
try {
  const { page } = await openTab(browser, (await startUi(scratch)).url, { deviceScaleFactor: 1.5 });
  const shoot = async (name: string, last: string) => {
    const { y = 0, height = 0 } = (await region(page, last).boundingBox()) ?? {};
    const clip = { x: 0, y: 0, width: 1200, height: y + height + 28 };
    await page.mouse.move(0, 0);
    await page.screenshot({ path: `docs/images/${name}.png`, fullPage: true, clip });
  };
  await shoot('overview', 'Done');
  await openGoal(page, /Past ten km/);
  await button(page, 'Iteration 2').click();
  await page.getByText('Masked: did not count').waitFor();
  await page.evaluate('scrollTo(0, 0)');
  await shoot('goal', 'Iteration 2');
} finally {
  await browser.close();
  scratch.remove();
}
