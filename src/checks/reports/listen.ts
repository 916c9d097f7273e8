import type { Stream } from '../../process/run-process.ts';
import { Injection } from './injection.ts';
import { watchJunit } from './junit-files.ts';
import { LineSieve } from './line-sieve.ts';
import { type Overruling, readOverrulings } from './overrulings.ts';
import { readRecords } from './records.ts';
import { mergeReports, type TestReport } from './report.ts';
import { projectFile, type ReportRequest } from './request.ts';
import { RUNNERS } from './runners.ts';
import { readTap, TAP_LINE } from './tap.ts';
import { tidy } from './tidy.ts';

export type { ReportRequest };

export interface ReportListener {
  /** The environment to run the command in. */
  env: NodeJS.ProcessEnv;
  onOutput(chunk: Buffer, stream: Stream): void;
  /** Call it once the command has ended. Null: no runner reported at all. */
  finish(): Promise<TestReport | null>;
  overrulings(): Overruling[];
}

/** Learns which tests a command runs, and how each ends, without changing the command. */
export function listenForTests(request: ReportRequest): ReportListener {
  const runners = RUNNERS.filter(({ tools }) =>
    request.tools.some((tool) => tool === 'unknown' || tools.includes(tool)),
  );
  const injection = new Injection(request.scratch, request.env);
  for (const runner of runners) runner.inject(injection);

  const tap = new LineSieve('stdout', TAP_LINE);
  const builds = runners.flatMap(({ build }) =>
    build ? { build, sieve: new LineSieve(build.stream, build.line) } : [],
  );
  const sieves = [tap, ...builds.map(({ sieve }) => sieve)];
  const readJunit = watchJunit(request);

  async function readAll(): Promise<TestReport | null> {
    const unbuilt = await Promise.all(builds.map(({ build, sieve }) => build.unloadable(sieve.end(), request)));
    const unloadable = unbuilt.flat().map((file) => projectFile(request.root, file));
    const heard = mergeReports([
      runners.length > 0 ? await readRecords(request) : null,
      unloadable.length > 0 ? { tests: [], unloadable } : null,
    ]);
    // Beside a runner that we heard directly, TAP and unnamed XML are its echo, or something that its tests printed.
    if (heard) return mergeReports([heard, request.junit ? await readJunit() : null]);
    return (await readJunit()) ?? (await readTap(tap.end()));
  }

  return {
    env: injection.env,
    overrulings: () => readOverrulings(request),
    onOutput(chunk: Buffer, stream: Stream): void {
      for (const sieve of sieves) sieve.add(chunk, stream);
    },
    async finish(): Promise<TestReport | null> {
      const report = await readAll();
      return report && tidy(report, request.root);
    },
  };
}
