import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { listProcesses } from '../src/process/process-table.ts';
import { until } from '../test/support/waiting.ts';
import { FIX, hosted } from './support/hosted.ts';
import { claude, codex, type Host } from './support/hosts.ts';

const STUBBORN = `node -e 'process.on("SIGTERM", () => {}); fs.writeFileSync("src/began", "x"); setInterval(() => {}, 99)'`;

/** A run whose agent is in the middle of a command that ignores SIGTERM. */
async function midCommand(host: Host) {
  const setup = await hosted(host, [{ shell: STUBBORN }, { shell: FIX }, { say: 'Fixed.' }]);
  const run = setup.launch('--scope', 'src/**');
  await until(() => setup.scratch.has('src/began'));
  // The host and all that it starts inherit this.
  const mark = `GOALSEAL_REPORT=${setup.scratch.base}`;
  const agentProcesses = () => listProcesses().filter((other) => other.hasMark(mark));
  expect(agentProcesses().length).toBeGreaterThan(1);
  const allEnd = () => vi.waitUntil(() => agentProcesses().length === 0, { timeout: 2000, interval: 20 });
  return { ...setup, run, allEnd };
}

describe.each([claude, codex])('$title', (host) => {
  test('and its command end within 2 s of a stop, leaving nothing in the project', async () => {
    const { scratch, run, allEnd, status } = await midCommand(host);
    await Promise.all([scratch.cli('stop'), allEnd()]);

    expect((await run.ended).code).toBe(4);
    expect(await status()).toMatchObject({ status: 'halted', reason: 'stopped' });
    expect((await run.ended).text).toContain('at least 1,000');
    expect(readdirSync(scratch.root).sort()).toEqual(['goals', 'package.json', 'src', 'test']);
  });

  test('and its command end when the runner is killed, and resume finishes the goal', async () => {
    const { scratch, run, allEnd, status } = await midCommand(host);
    run.child.kill('SIGKILL');
    await allEnd();
    expect(await status()).toMatchObject({ status: 'halted', reason: 'interrupted' });

    const resumed = await scratch.cli('resume');
    expect(resumed.code, resumed.text).toBe(0);
  });
});
