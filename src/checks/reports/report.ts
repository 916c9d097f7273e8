export interface TestResult {
  /** Relative to the project root, with forward slashes; the package where a runner gives no file; '' if unknown. */
  file: string;
  /** Suites joined by ' > '. Never holds a timing or the project's absolute path. */
  name: string;
  /** Todo and expected failures are skipped. */
  outcome: 'passed' | 'failed' | 'skipped';
  /** Short, and for failures only. */
  message?: string;
}

export interface TestReport {
  /** Leaves only. Namesakes repeat. */
  tests: TestResult[];
  /** The `file` of each test file or package that could not load or compile, or whose process ended mid-run. */
  unloadable: string[];
}

/** What a reader keeps at most, so that a runaway check can't exhaust memory. */
export const MAX_REPORT_BYTES = 32 * 1024 * 1024;

/** Null if there is nothing to merge. */
export function mergeReports(reports: readonly (TestReport | null)[]): TestReport | null {
  const present = reports.filter((report) => report !== null);
  if (present.length === 0) return null;
  return {
    tests: present.flatMap(({ tests }) => tests),
    unloadable: [...new Set(present.flatMap(({ unloadable }) => unloadable))].sort(),
  };
}
