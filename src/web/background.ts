import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { Refusal, type RefusalCode } from '../goal/refusal.ts';
import type { Project } from '../operations/project.ts';

export interface Job {
  command: 'run' | 'resume';
  slug: string;
  seen: string;
  note?: string;
}

export type JobNews = { done: string } | { refusal: [RefusalCode, string, string] };

/** A run gets a process of its own, as it does from a terminal, and outlives the dashboard. It returns once the run has begun. */
export function runInBackground({ root, caller }: Project, job: Job): Promise<string> {
  const child = spawn(process.execPath, [createRequire(import.meta.url).resolve('#web-runner')], {
    cwd: root,
    env: caller.env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  child.unref();
  return new Promise((resolve, reject) => {
    child.on('message', (news: JobNews) => {
      if ('done' in news) resolve(news.done);
      else reject(new Refusal(...news.refusal));
      child.disconnect();
    });
    child.on('error', reject).on('disconnect', () => {
      reject(
        new Refusal(
          'unavailable',
          'The run ended before it began.',
          `Run \`goalseal ${job.command} ${job.slug}\` to see why.`,
        ),
      );
    });
    child.send(job);
  });
}
