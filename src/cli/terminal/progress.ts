import type { Watcher } from '../../loop/happenings.ts';
import { happeningView } from '../views/happening.ts';
import { canRedraw, say } from './output.ts';

/** Shows `work` as it goes: a live view on a terminal, plain lines in a pipe. */
export async function watching<Result>(work: (watch: Watcher) => Promise<Result>): Promise<Result> {
  const live = canRedraw() ? new (await import('./live-view.ts')).LiveView() : null;
  let hasSpoken = false;
  try {
    return await work((happening) => {
      const text = happeningView(happening);
      hasSpoken ||= text !== '';
      if (live) live.show(happening, text);
      else say(text);
    });
  } finally {
    live?.close();
    if (hasSpoken) process.stderr.write('\n');
  }
}
