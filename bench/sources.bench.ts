import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Source } from '../src/goal/contract/sources.ts';
import type { Sighting } from '../src/goal/state/signal.ts';
import { screen } from '../src/guard/screen.ts';
import { redact } from '../src/guard/secrets.ts';
import { Database } from '../src/ledger/database.ts';
import { digestOf } from '../src/ledger/digest.ts';
import { admit } from '../src/ledger/signals.ts';
import { runProcess } from '../src/process/run-process.ts';
import { observe } from '../src/sources/observe.ts';
import type { ObserveContext } from '../src/sources/observer.ts';
import { type Row, race, ratioRow } from './measure.ts';

const DELAY_MS = 1000;

export default async function measure(): Promise<Row[]> {
  const root = mkdtempSync(join(tmpdir(), 'goalseal-bench-'));
  try {
    return [await observing(root), ...(await admitting(root)), ...(await guarding())];
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** Twenty feeds of 20 entries, twenty pages and ten commands, each of which takes a second to answer. */
async function observing(root: string): Promise<Row> {
  const prose = 'Fares rose in the outer zones. '.repeat(20);
  const items = Array.from(
    { length: 20 },
    (_, at) => `<item><title>${at}</title><description>${prose}</description></item>`,
  );
  const [feed, page] = [`<rss><channel>${items.join('')}</channel></rss>`, `<p>${prose}</p>`.repeat(50)];
  const server = createServer(({ url }, response) =>
    setTimeout(() => response.setHeader('content-type', 'text/html').end(url === '/feed' ? feed : page), DELAY_MS),
  );
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const kinds = [
    { feed: `${url}/feed` },
    { url },
    { feed: `${url}/feed` },
    { url },
    { run: `sleep ${DELAY_MS / 1000}` },
  ];
  const sources: Source[] = Array.from({ length: 50 }, (_, at) => ({ id: `source-${at}`, ...kinds[at % 5] }));
  const env = { PATH: process.env.PATH };
  const context: ObserveContext = {
    root,
    env,
    answers: {},
    run: (command, options) => runProcess({ command, cwd: root, env, ...options }),
  };
  const read = (some: Source[]) => async () => {
    const [gap] = (await observe(some, context)).gaps;
    if (gap) throw new Error(gap.problem);
  };
  const { all, ...alone } = await race(3, {
    all: read(sources),
    feed: read(sources.slice(0, 1)),
    page: read(sources.slice(1, 2)),
    command: read(sources.slice(4, 5)),
  }).finally(() => server.close());
  return ratioRow('Observe 50 sources', all, ['the slowest alone', Math.max(...Object.values(alone))], 1.5);
}

/** Half of the readings repeat the other half, from a second source. */
function readings(amount: number, salt: string): Sighting[] {
  return Array.from({ length: amount }, (_, at) => {
    const digest = digestOf(`${salt} ${at >> 1}`);
    const key = digest.slice(0, 32);
    return {
      kind: 'item',
      source: `feed-${at % 2}`,
      key,
      aliases: [key],
      where: key,
      title: key,
      text: digest,
      time: at,
      digest,
    };
  });
}

async function admitting(root: string): Promise<Row[]> {
  let serial = 0;
  const take = (database: Database, some: Sighting[]): void => {
    const { fresh } = admit(database, 'goal', `batch-${serial++}`, some);
    if (fresh !== some.length / 2) throw new Error(`${fresh} of ${some.length} readings were taken for new.`);
  };
  const intoNew = (some: Sighting[]) => (): void => {
    const database = new Database(join(root, `home-${serial}`));
    take(database, some);
    database.close();
  };
  const many = readings(200_000, 'many');
  const size = await race(1, { large: intoNew(many), small: intoNew(many.slice(0, 20_000)) });
  const [old, young] = [new Database(join(root, 'old')), new Database(join(root, 'young'))];
  take(old, many);
  const age = await race(21, {
    old: () => take(old, readings(20, `${serial}`)),
    young: () => take(young, readings(20, `${serial}`)),
  });
  for (const database of [old, young]) database.close();
  return [
    ratioRow('Merge 200,000 readings into 100,000 signals', size.large, ['a tenth as many', size.small], 15),
    ratioRow('Admit 10 signals after 100,000', age.old, ['in a new ledger', age.young], 2),
  ];
}

async function guarding(): Promise<Row[]> {
  const log = Array.from(
    { length: 20_000 },
    (_, at) => `ok ${at} - reads the token of ${digestOf(`${at}`)} (3 ms)\n`,
  ).join('');
  const [large, small] = [
    log.slice(0, 1e6),
    Array.from({ length: 10 }, (_, at) => log.slice(at * 1e5, (at + 1) * 1e5)),
  ];
  const times = await race(21, {
    redactLarge: () => redact(large),
    redactSmall: () => small.map((part) => redact(part)),
    screenLarge: () => screen(large),
    screenSmall: () => small.map((part) => screen(part)),
  });
  return [
    ratioRow('Redact 1 MB of test output', times.redactLarge, ['the same in ten parts', times.redactSmall], 1.5),
    ratioRow('Screen 1 MB of test output', times.screenLarge, ['the same in ten parts', times.screenSmall], 1.5),
  ];
}
