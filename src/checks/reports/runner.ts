import type { Stream } from '../../process/run-process.ts';
import type { Injection } from './injection.ts';
import type { ReportRequest } from './request.ts';

/** How to hear one family of test runners. */
export interface Runner {
  /** The names in `ReportRequest.tools` that call for it. */
  tools: readonly string[];
  /** Makes the runner write the records that records.ts reads. */
  inject(injection: Injection): void;
  /** Tests that don't compile never start, so only the compiler's output tells of them. */
  build?: {
    stream: Stream;
    line: RegExp;
    unloadable(lines: readonly string[], request: ReportRequest): Promise<string[]>;
  };
}
