import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { listenForTests, type ReportRequest } from '../../../src/checks/reports/listen.ts';
import type { Scratch } from '../../support/scratch.ts';

export function forThisTest(project: Scratch) {
  onTestFinished(() => project.remove());
  return project;
}

export function listenIn({ root, base, env }: Scratch, request: Partial<ReportRequest> = {}) {
  const scratch = mkdtempSync(join(base, 'scrätch '));
  return { scratch, ...listenForTests({ tools: ['unknown'], root, folder: root, scratch, env, ...request }) };
}

/** Runs a command under a listener. `lines` has one sorted entry for each test. */
export async function hear(project: Scratch, command: string, request: Partial<ReportRequest> = {}) {
  const listener = listenIn(project, request);
  const child = spawn(command, {
    shell: true,
    cwd: project.root,
    env: listener.env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const chunks: Buffer[] = [];
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].on('data', (chunk) => {
      chunks.push(chunk);
      listener.onOutput(chunk, stream);
    });
  }
  const [code] = await once(child, 'close');
  const report = await listener.finish();
  const lines = report?.tests.map(({ file, name, outcome }) => `${file}: ${name}: ${outcome}`).sort();
  return { code, output: Buffer.concat(chunks).toString(), report, lines };
}
