import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { oneLine, plain } from '../../goal/text.ts';
import type { TestReport, TestResult } from './report.ts';

const MAX_MESSAGE_BYTES = 300;

/** Makes a report the same wherever the project lies, and whichever of several runners finished first. */
export function tidy({ tests, unloadable }: TestReport, root: string): TestReport {
  const url = `${pathToFileURL(root).href}/`;
  const relocate = (text: string): string =>
    text
      .replaceAll(url, '')
      .replaceAll(root + sep, '')
      .replaceAll(root, '.');
  const tidied = tests.map(({ file, name, outcome, message }): TestResult => {
    const test = { file, name: relocate(name), outcome };
    if (outcome !== 'failed' || !message) return test;
    return { ...test, message: oneLine(plain(relocate(message)), MAX_MESSAGE_BYTES) };
  });
  return { tests: tidied.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file)), unloadable };
}
