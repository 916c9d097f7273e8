import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Board } from '../../operations/dashboard/board.ts';
import { writeReport } from '../../operations/dashboard/report.ts';
import { pageDocument } from '../../web/document.ts';
import { serve } from '../../web/server.ts';
import { caller, project } from '../caller.ts';
import { mode } from '../mode.ts';
import { consentTo } from '../terminal/consent.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { paint, print, result, say } from '../terminal/output.ts';

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export async function uiCommand(port: number, opens: boolean): Promise<void> {
  const dashboard = await serve(new Board({ ...caller(), channel: 'web' }), port);
  const ended = once(interrupts(), 'abort');
  // Any process can read the arguments that a browser is started with, so it gets no link, and asks for a code.
  const usesCode = opens && process.stdout.isTTY && !mode.json;
  const invite = (): void =>
    usesCode
      ? print(`Type the code ${paint('bold', dashboard.newCode())} at ${dashboard.address}`)
      : result({ url: dashboard.newLink() }, ({ url }) => url);
  invite();
  const key = usesCode ? 'code' : 'link';
  say(`Each ${key} opens the dashboard once. Press Enter for another, or Ctrl-C to end it; runs go on without it.`);
  if (usesCode) openInBrowser(dashboard.address);
  createInterface({ input: process.stdin }).on('line', invite);
  await ended;
  dashboard.close();
  // A signature's checks may still be running. The watchdog ends them.
  process.exit();
}

// Where no browser starts, the address that was printed serves.
function openInBrowser(url: string): void {
  const [program, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(program, [...args, url], { stdio: 'ignore', detached: true, windowsHide: true })
    .on('error', () => {})
    .unref();
}

export async function reportCommand(slug: string | undefined, out: string | undefined): Promise<void> {
  const consent = consentTo<{ file: string }>(
    'Overwrite it?',
    ({ file }) => `${file} exists, and is not a goalseal report. Its content would be lost.`,
  );
  const written = await writeReport(project(), { slug, out, consent, render: (report) => pageDocument(report).html });
  result(
    written,
    ({ file }) => `Wrote ${file}. It holds the diffs and the checks' output, so look before you share it.`,
  );
}
