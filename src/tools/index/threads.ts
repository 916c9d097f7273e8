import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type Described, type Job, type StaleFile, workOn } from './describe.ts';

/** A thread loads grammars of its own, and less work than this does not repay that. */
const BYTES_PER_THREAD = 4 * 1024 * 1024;
const MAX_THREADS = 8;

/** Reads and parses the files on as many cores as they can keep busy. */
export async function describeAll(root: string, files: StaleFile[]): Promise<Described[]> {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const threads = Math.min(Math.ceil(bytes / BYTES_PER_THREAD), availableParallelism(), MAX_THREADS);
  const job: Job = { root, files, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const helpers = Array.from({ length: threads - 1 }, async (): Promise<Described[]> => {
    const worker = new Worker(createRequire(import.meta.url).resolve('#index-worker'), { workerData: job });
    const [described] = await once(worker, 'message');
    return described;
  });
  return (await Promise.all([...helpers, workOn(job)])).flat();
}
