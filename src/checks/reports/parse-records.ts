import * as z from 'zod/mini';
import type { TestReport, TestResult } from './report.ts';

const RECORD = z.union([
  z.object({ open: z.string() }),
  z.object({ close: z.string() }),
  z.object({
    file: z.string(),
    path: z.array(z.string()),
    outcome: z.enum(['passed', 'failed', 'skipped']),
    message: z.optional(z.string()),
  }),
]);

/** A file that was opened and never closed didn't load, or didn't run to its end. None of its passes count. */
export function parseRecords(text: string, locate: (file: string) => string): TestReport {
  const open = new Set<string>();
  const tests: TestResult[] = [];
  for (const line of text.split('\n')) {
    const record = parseLine(line);
    if (!record) continue;
    if ('open' in record) open.add(locate(record.open));
    else if ('close' in record) open.delete(locate(record.close));
    else {
      const { file, path, ...ending } = record;
      tests.push({ file: locate(file), name: path.join(' > '), ...ending });
    }
  }
  return { tests: tests.filter(({ file, outcome }) => outcome !== 'passed' || !open.has(file)), unloadable: [...open] };
}

function parseLine(line: string): z.infer<typeof RECORD> | undefined {
  try {
    return RECORD.parse(JSON.parse(line));
  } catch {
    // A killed process may leave half a line.
    return undefined;
  }
}
