import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { call } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

/** The steps of docs/examples.md, on a free port. */
async function begin(name: string) {
  const scratch = project();
  cpSync(`examples/${name}/project`, scratch.root, { recursive: true });
  cpSync(`examples/${name}/stand-in.mjs`, scratch.path('../stand-in.mjs'));
  const server = spawn(process.execPath, [`examples/${name}/serve.mjs`], { env: { PORT: '0' } });
  onTestFinished(() => void server.kill());
  const port = String(await once(server.stdout, 'data')).trim();
  const file = `goals/${name}/goal.yaml`;
  scratch.write({ [file]: scratch.read(file).replaceAll('8471', port) });
  const signing = await scratch.cli('sign', '--yes');
  expect([signing.code, signing.text]).toEqual([0, expect.not.stringContaining('Ask yourself')]);
  return { scratch, port, first: await call(scratch, 'run', '--agent-cmd', 'node ../stand-in.mjs') };
}

test('the daily brief merges a story that two feeds carry, and later tells only what is new', async () => {
  const { scratch, first } = await begin('daily-brief');
  expect(first).toMatchObject({ code: 3, reason: 'until' });
  expect(scratch.read('brief.md').match(/^- .*/gm)).toEqual([
    '- The north bridge is closed',
    '- The spring fair opens',
    '- Bus 12 needs a decision today',
  ]);
  expect((await scratch.cli('brief')).stdout).toContain('- The north bridge is closed (city, roads)');
  appendFileSync(
    scratch.path('inbox.mbox'),
    '\nFrom a@example.com Tue Mar  5 06:10:00 2030\nSubject: Fuel is late\n\nBy a day.\n',
  );
  await scratch.cli('resume');
  expect(scratch.read('brief.md').match(/^- .*/gm)).toEqual(['- Fuel is late']);
});

test('incident triage restarts the service once, and only after approval', async () => {
  const { scratch, port, first } = await begin('incident-triage');
  const health = async () => (await fetch(`http://127.0.0.1:${port}/health`)).text();
  expect(first).toMatchObject({ code: 3, reason: 'approval' });
  expect((await scratch.cli('approve', '--yes')).stdout).toMatch(
    /cannot be undone[\s\S]*node restart\.mjs[\s\S]*sell tickets/,
  );
  expect(await health()).toBe('restarts: 0');
  expect(await call(scratch, 'run')).toMatchObject({ code: 0, status: 'done' });
  expect(await health()).toBe('restarts: 1');
  expect((await scratch.cli('trace', '1')).stdout).toMatch(/20 database connections are in use\. ← s\w{8}/);
});

test('the written report is proved to exist, attested by its judge and confirmed by a person', async () => {
  const { scratch, first } = await begin('written-report');
  expect(first).toMatchObject({ code: 3, reason: 'confirmation', iteration: 2 });
  await scratch.cli('approve', '--yes');
  const { status, criteria } = await call(scratch, 'run');
  expect([status, ...criteria.map(({ strength }) => strength)]).toEqual(['done', 'proved', 'attested', 'confirmed']);
  expect(scratch.read('report.md')).toMatch(/1400 rode in March, at a cost of 7,000[\s\S]*Sources:/);
});
