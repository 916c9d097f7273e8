import type { Finding } from './evidence.ts';

/** The best seen so far. Progress has to beat it, so going back and forth between two states is a stall. */
export interface Progress {
  mostMet: number;
  marks: Mark[];
  /** Iterations in a row that beat nothing. */
  idle: number;
}

interface Mark {
  criterion: string;
  /** Failing tests, or the distance from a bound: lower is better. */
  distance: number;
  /** The most tests seen. */
  tests: number;
}

export const NO_PROGRESS: Progress = { mostMet: 0, marks: [], idle: 0 };

export function advance(best: Progress, findings: readonly Finding[], countsAsIteration: boolean): Progress {
  const met = findings.filter(({ verdict }) => verdict === 'met').length;
  let improved = met > best.mostMet || met === findings.length;
  const marks = findings.flatMap((finding): Mark[] => {
    const old = best.marks.find(({ criterion }) => criterion === finding.criterion);
    const distance = finding.number?.gap ?? finding.tests?.failing;
    if (distance === undefined) return old ? [old] : [];
    const tests = finding.tests?.total ?? 0;
    if (old && distance < old.distance && tests >= old.tests) improved = true;
    // More tests run once a broken file loads; its failures set a new mark. Fewer tests can set none.
    const replaces = !old || tests > old.tests || (tests === old.tests && distance < old.distance);
    return [replaces ? { criterion: finding.criterion, distance, tests } : old];
  });
  return { mostMet: Math.max(met, best.mostMet), marks, idle: improved ? 0 : best.idle + Number(countsAsIteration) };
}
