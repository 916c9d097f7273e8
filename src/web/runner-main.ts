import { asRefusal } from '../goal/refusal.ts';
import { nameOf } from '../goal/state/standing.ts';
import type { Happening } from '../loop/happenings.ts';
import { requireUnchanged } from '../operations/dashboard/goal-page.ts';
import { Project } from '../operations/project.ts';
import { resume } from '../operations/running/resume.ts';
import { run } from '../operations/running/run.ts';
import type { Job, JobNews } from './background.ts';

// The process behind the page's Run and Resume. Only its first news is heard; the ledger tells the rest.
function tell(news: JobNews): void {
  if (process.connected) process.send?.(news, () => {});
}

function interrupts(): AbortSignal {
  const controller = new AbortController();
  process.on('SIGTERM', () => controller.abort('Stopped by SIGTERM.'));
  return controller.signal;
}

async function carryOut({ command, slug, seen, note }: Job): Promise<void> {
  const project = new Project({ cwd: process.cwd(), env: process.env, channel: 'web' });
  requireUnchanged(project, slug, seen);
  const watch = ({ type }: Happening): void => {
    if (type === 'run_started') tell({ done: 'The run has begun.' });
  };
  const request = { slug, note, agent: {}, wait: true, watch, interrupts };
  const ending = await (command === 'run' ? run : resume)(project, request);
  const standing = `${slug} is ${nameOf(ending)}. ${ending.detail}`;
  // An unsigned goal is resumed without a run: its conversation takes it up.
  tell(
    ending.status === 'ready' && !ending.signed
      ? { done: standing }
      : { refusal: ['wrong_status', standing, ending.next ?? ''] },
  );
}

process.on('message', (job: Job) =>
  carryOut(job).catch((error) => {
    const { code, message, next } = asRefusal(error);
    tell({ refusal: [code, message, next] });
  }),
);
