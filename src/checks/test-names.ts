import { oneLine } from '../goal/text.ts';
import type { TestResult } from './reports/report.ts';

const MOST_NAMED = 8;

export function labelOf({ file, name }: Pick<TestResult, 'file' | 'name'>): string {
  return file ? `${file}: ${name}` : name;
}

/** A goal names a flaky test by its own name, its full name, its file, or its label. */
export function isFlaky(test: Pick<TestResult, 'file' | 'name'>, flaky: readonly string[]): boolean {
  const { file, name } = test;
  return flaky.some((named) => [name, file, labelOf(test)].includes(named) || name.endsWith(` > ${named}`));
}

/** Few and short enough to travel in a goal's state. */
export function firstFew(labels: readonly string[]): string[] {
  return labels.slice(0, MOST_NAMED).map((label) => oneLine(label, 160));
}
