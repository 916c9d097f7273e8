import assert from 'node:assert/strict';
import { ExcludedFileTracker } from '../src/workspace/excluded/tracker.ts';
import { Snapshots } from '../src/workspace/snapshots.ts';
import { purgeSecrets } from '../src/workspace/vault/purge.ts';
import { Scratch } from '../test/support/scratch.ts';
import { makeLarge } from './large-project.ts';
import { type Row, race, ratioRow } from './measure.ts';

const ROUND_COUNT = 15;
const POSITION = { seq: 0, iteration: 0 };

export default async function measure(): Promise<Row[]> {
  return [...(await measureWith(0)), ...(await measureWith(1000))];
}

/** On 10,000 source files, an ignored .env, a node_modules of 2,000 files and `dataFileCount` other ignored files. */
async function measureWith(dataFileCount: number): Promise<Row[]> {
  const scratch = new Scratch({ '.gitignore': '.env\ndata\nnode_modules\n' });
  try {
    makeLarge(scratch);
    scratch.write({ '.env': 'A=1' });
    for (let index = 0; index < 2000; index++) scratch.write({ [`node_modules/a/${index}.js`]: '' });
    for (let index = 0; index < dataFileCount; index++)
      scratch.write({ [`data/${index}.csv`]: `${index}\n`.repeat(500) });
    const home = scratch.env.GOALSEAL_HOME ?? '';
    const snapshots = new Snapshots(home, 'goal', scratch.root, []);
    const { snapshot } = await snapshots.takeForSigning();
    const tracker = new ExcludedFileTracker(snapshots, { home, allowsHardLinks: true, lock: (work) => work() });
    const firstMs = await measureOnce(() => tracker.scanBeforeTurn(snapshot, POSITION));
    assert.equal(tracker.manifest.read().files.length, dataFileCount + 2);
    const times = await race(ROUND_COUNT, {
      floor: () => scratch.git('status', '--porcelain'),
      async iteration() {
        await tracker.scanBeforeTurn(snapshot, POSITION);
        await tracker.scanAfterTurn([], { author: 'agent', ...POSITION });
        tracker.scan({ author: 'check', ...POSITION });
      },
    });
    const floor: [string, number] = ['`git status`', times.floor];
    const files = dataFileCount > 0 ? '1,000 more ignored files' : '`.env` and `node_modules`';
    const rows = [
      ratioRow(`The first backup, with ${files}`, firstMs, floor),
      ratioRow(`Tracking for each iteration, with ${files}`, times.iteration, floor),
    ];
    if (dataFileCount === 0) return rows;
    return [
      ...rows,
      ratioRow(
        "A project's first search for secret files",
        await measureOnce(() => purgeSecrets(snapshots.store)),
        floor,
      ),
    ];
  } finally {
    scratch.remove();
  }
}

async function measureOnce(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
