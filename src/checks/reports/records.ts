import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readBounded } from './files.ts';
import { MAX_REPORT_BYTES, mergeReports, type TestReport } from './report.ts';
import { projectFile, type ReportRequest } from './request.ts';

/** Reads what injected code wrote: one file of JSON lines for each process that ran tests. */
export async function readRecords({ scratch, root }: ReportRequest): Promise<TestReport | null> {
  const names = readdirSync(scratch).filter((name) => name.endsWith('.jsonl'));
  if (names.length === 0) return null;
  const { parseRecords } = await import('./parse-records.ts');
  let room = 4 * MAX_REPORT_BYTES;
  const reports = names.sort().map((name) => {
    const text = (room > 0 && readBounded(join(scratch, name))) || '';
    room -= text.length;
    return parseRecords(text, (file) => projectFile(root, file));
  });
  return mergeReports(reports);
}
