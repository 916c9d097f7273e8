import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { look, readBounded } from './files.ts';
import { MAX_REPORT_BYTES, mergeReports, type TestReport } from './report.ts';
import type { ReportRequest } from './request.ts';

/** Where runners usually write: files at the top, and folders by the name that they have there. */
const USUAL_FILE = /^(?:junit.*|TEST-.*|(?:test[-_]?)?(?:results?|reports?))\.xml$/i;
const USUAL_FOLDERS = [
  'test-results',
  'test-reports',
  'reports',
  'build/test-results',
  'target/surefire-reports',
].concat('target/failsafe-reports', 'target/nextest');

/** Call it before the command starts. The function that it returns reads the reports written since. */
export function watchJunit({ folder, root, scratch, junit }: ReportRequest): () => Promise<TestReport | null> {
  // File times come from a clock that lags Date.now() by a tick, so the start is read from that same clock.
  utimesSync(scratch, new Date(), new Date());
  const began = statSync(scratch).ctimeMs;
  return async () => {
    const patterns = junit ? [junit] : usualPlaces(folder);
    if (patterns.length === 0) return null;
    const { glob } = await import('tinyglobby');
    const paths = await glob(patterns, { cwd: folder, absolute: true, dot: true, followSymbolicLinks: false });
    const fresh = paths.sort().filter((path) => writtenAt(path) > began);
    if (fresh.length === 0) return null;
    const { parseJunit } = await import('./junit.ts');
    let room = 4 * MAX_REPORT_BYTES;
    return mergeReports(
      fresh.map((path) => {
        const xml = (room > 0 && readBounded(path)) || '';
        room -= xml.length;
        return parseJunit(xml, root);
      }),
    );
  };
}

/** Either time alone misleads: the first can be set ahead, and the second moves when a file is linked. */
function writtenAt(path: string): number {
  const stats = look(path);
  return stats ? Math.min(stats.mtimeMs, stats.ctimeMs) : 0;
}

function usualPlaces(folder: string): string[] {
  const names = look(folder) ? readdirSync(folder) : [];
  const folders = USUAL_FOLDERS.filter((path) => names.includes(path.split('/')[0] ?? '') && look(join(folder, path)));
  return [...names.filter((name) => USUAL_FILE.test(name)), ...folders.map((path) => `${path}/**/*.xml`)];
}
