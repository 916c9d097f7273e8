import { onTestFinished } from 'vitest';
import { sourcesSchema } from '../../src/goal/contract/sources.ts';
import { Database } from '../../src/ledger/database.ts';
import { admit, signalsOf } from '../../src/ledger/signals.ts';
import { runProcess } from '../../src/process/run-process.ts';
import { observe } from '../../src/sources/observe.ts';
import { project } from '../support/project.ts';
import type { Files } from '../support/scratch.ts';

/** A project whose sources can be observed again and again, as the loop does it. */
export function watched(files: Files = {}) {
  const scratch = project(files);
  const database = new Database(scratch.env.GOALSEAL_HOME as string);
  onTestFinished(() => database.close());
  const { root, env } = scratch;
  const run = (command, options) => runProcess({ command, cwd: root, env, ...options });
  const context = { root, env, answers: {}, run, signal: undefined as AbortSignal | undefined };
  let batches = 0;
  async function look(...sources: object[]) {
    const named = sourcesSchema.parse(sources.map((source, index) => ({ id: 'abcdef'[index], ...source })));
    const { readings, gaps } = await observe(named, context);
    const batch = `batch-${++batches}`;
    const { fresh } = admit(database, 'goal', batch, readings);
    const signals = signalsOf(database, batch);
    const [titles, problems] = [signals.map(({ title }) => title), gaps.map(({ problem }) => problem)];
    return { fresh, signals, gaps, readings, titles, problems };
  }
  return { scratch, database, context, look };
}

export const rss = (...items: string[]) =>
  `<?xml version="1.0"?>\n<rss version="2.0"><channel><title>News</title>\n${items.join('\n')}\n</channel></rss>`;

export const item = (title: string, more = '') => `<item><title>${title}</title>${more}</item>`;

export const mail = (subject: string, body = 'Hello.', headers = '') =>
  `From: Desk <desk@example.com>\nSubject: ${subject}\nDate: Tue, 1 Dec 2026 10:00:00 +0100\n${headers}\n${body}\n`;

export const mbox = (...messages: string[]) =>
  messages.map((message) => `From desk@example.com Tue Dec  1 10:00:00 2026\n${message}\n`).join('');
