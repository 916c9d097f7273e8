import { posix } from 'node:path';
import { literally } from '../../goal/text.ts';
import { CODE } from '../protection/conventions.ts';
import type { TestReport, TestResult } from '../reports/report.ts';
import { labelOf } from '../test-names.ts';
import { unmatched } from './expectation.ts';
import { type Assertion, parseTestSource, type TestSource, tokenize, toStringToken } from './test-source.ts';

/** A protected file that the agent changed. Null is "no such file". */
export interface ChangedFile {
  path: string;
  signedText: string | null;
  finalText: string | null;
}

export interface TestComparison {
  signedReport: TestReport | null;
  finalReport: TestReport | null;
  testFiles: ChangedFile[];
  configFiles: ChangedFile[];
}

type FileAssertion = Assertion & Pick<TestResult, 'file' | 'name'>;

interface ParsedFile extends ChangedFile {
  signed: TestSource;
  final: TestSource;
}

/**
 * Labels of the signed tests that the final files no longer run, or the paths of their files where no name is known.
 * A test that was renamed, moved or merged is recognised by its assertions.
 */
export function findMissingTests({ signedReport, finalReport, testFiles, configFiles }: TestComparison): string[] {
  const files = testFiles.map((file) => ({
    ...file,
    signed: parseTestSource(file.path, file.signedText ?? ''),
    final: parseTestSource(file.path, file.finalText ?? ''),
  }));
  const lostAssertions = findLostAssertions(files);
  const weakenedPaths = [...new Set(lostAssertions.map(({ file }) => file))];
  if (!signedReport?.tests.length) {
    const skippingPaths = sumIncrease(files, ({ skipCount }) => skipCount) > 0 ? findFilesWithNewSkips(files) : [];
    return [
      ...new Set([...weakenedPaths, ...skippingPaths, ...findDeletedFiles(files), ...findUnlistedTests(configFiles)]),
    ];
  }
  const missingTests = findMissingByName(signedReport, finalReport, files, weakenedPaths.length > 0);
  if (missingTests.length > 0) return missingTests.map(labelOf);
  // A test whose body was emptied is still reported, and a check need not run every signed file.
  const hasFewerAssertions = sumIncrease(files, ({ assertions }) => assertions.length) < 0;
  const hasFewerComparisons =
    hasLostNumbers(files) || sumIncrease(files, ({ assertions }) => assertions.filter((it) => it.isExact).length) < 0;
  return weakenedPaths.filter(
    (path) =>
      hasFewerAssertions ||
      (hasFewerComparisons && lostAssertions.some(({ file, isExact }) => file === path && isExact)) ||
      files.some((it) => it.path === path && !it.finalText),
  );
}

function findMissingByName(
  signedReport: TestReport,
  finalReport: TestReport | null,
  files: ParsedFile[],
  hasLostAssertions: boolean,
): TestResult[] {
  const [signedTests, finalTests] = [getExecutedTests(signedReport), getExecutedTests(finalReport)];
  let [removed, added] = [signedTests, finalTests];
  for (const getKey of [labelOf, getLeafName]) {
    [removed, added] = [unmatched(removed, added, getKey), unmatched(added, removed, getKey)];
  }
  const suiteNames = new Set(added.flatMap(({ name }) => name.split(' > ').slice(0, -1)));
  removed = removed.filter((test) => !suiteNames.has(getLeafName(test)));

  // A name that differs between two runs of an unchanged file is computed.
  const changedPaths = new Set(files.map(({ path }) => path));
  const isInUnchangedFile = ({ file }: TestResult): boolean => CODE.test(file) && !changedPaths.has(file);
  const excluded = unmatched(removed.filter(isInUnchangedFile), added, ({ file }) => file);
  if (excluded.length > 0) return excluded;
  [removed, added] = [removed.filter((it) => !isInUnchangedFile(it)), added.filter((it) => !isInUnchangedFile(it))];
  if (removed.length === 0) return [];

  const mergedCount = -sumIncrease(files, ({ declarationCount }) => declarationCount);
  const isRestructured =
    !hasLostAssertions &&
    !hasLostNumbers(files) &&
    countSkipped(finalReport) <= countSkipped(signedReport) &&
    removed.length - added.length <= Math.max(0, mergedCount);
  if (!isRestructured) return removed;
  const finalNames = new Set(finalTests.map(getLeafName));
  return removed.filter((test) => !finalNames.has(getLeafName(test)) && isDeclared(getLeafName(test), files));
}

function getExecutedTests(report: TestReport | null): TestResult[] {
  return report?.tests.filter(({ outcome }) => outcome !== 'skipped') ?? [];
}

function countSkipped(report: TestReport | null): number {
  return (report?.tests.length ?? 0) - getExecutedTests(report).length;
}

function getLeafName({ name }: Pick<TestResult, 'name'>): string {
  return name.split(' > ').at(-1) ?? name;
}

function sumIncrease(files: ParsedFile[], getCount: (source: TestSource) => number): number {
  return files.reduce((sum, { signed, final }) => sum + getCount(final) - getCount(signed), 0);
}

/** A test that is still declared and did not run was disabled, not renamed. */
function isDeclared(name: string, files: ParsedFile[]): boolean {
  const call = `\\b[xf]?(?:it|test|Run)[.\\w]*\\(\\s*${literally(toStringToken(name))}`;
  const declaration = new RegExp(`${call}|\\b(?:def|func|fn) ${literally(name)}\\(`);
  return files.some(({ final }) => declaration.test(final.code));
}

/** A row of a table-driven test has no assertion of its own. */
function hasLostNumbers(files: ParsedFile[]): boolean {
  const finalTokens = new Set(files.flatMap(({ final }) => tokenize(final.code)));
  return files.some(({ signed }) => tokenize(signed.code).some((it) => /^\d/.test(it) && !finalTokens.has(it)));
}

function findLostAssertions(files: ParsedFile[]): FileAssertion[] {
  const toLineKeys = ({ code }: TestSource): string[] => code.split('\n').map((line) => tokenize(line).join(' '));
  const signedLines = new Set(files.flatMap(({ signed }) => toLineKeys(signed)));
  const newLines = files.flatMap(({ final }) => toLineKeys(final)).filter((line) => !signedLines.has(line));
  const newTokens = new Set(newLines.flatMap((line) => line.split(' ')));
  const getShare = (tokens: string[]): number => tokens.filter((it) => newTokens.has(it)).length / tokens.length;
  const isRewritten = ({ literals, identifiers }: Assertion['inlined']): boolean =>
    (literals.length === 0 || getShare(literals) > 0.5) &&
    (literals.join('').length > 1 || identifiers.length === 0 || getShare(identifiers) >= 0.5);

  const listAssertions = (version: 'signed' | 'final'): FileAssertion[] =>
    files.flatMap((file) => file[version].assertions.map((it) => ({ ...it, file: file.path, name: it.key })));
  const [signed, final] = [listAssertions('signed'), listAssertions('final')];
  const added = unmatched(final, signed, ({ name }) => name);
  // Renaming or inlining a local variable keeps the kind of assertion, and every value that it compares.
  const isInlined = ({ isExact, literals, inlined }: Assertion): boolean =>
    added.some((it) => it.isExact === isExact) && literals.every((it) => newTokens.has(it)) && isRewritten(inlined);
  return unmatched(signed, final, ({ name }) => name).filter((it) => !isRewritten(it) && !isInlined(it));
}

function findFilesWithNewSkips(files: ParsedFile[]): string[] {
  const hasMovedCode = files.some(({ signed, finalText }) => finalText === null && signed.assertions.length > 0);
  return files
    .filter(
      ({ signed, final, signedText }) => (signedText !== null || hasMovedCode) && final.skipCount > signed.skipCount,
    )
    .map(({ path }) => path);
}

/** Files in which no assertion was recognised, such as golden files, and whose content is nowhere now. */
function findDeletedFiles(files: ParsedFile[]): string[] {
  const toKey = (text: string | null): string => tokenize(text ?? '').join(' ');
  const finalContent = files.map(({ finalText }) => toKey(finalText)).join(' ');
  return files
    .filter(({ signed, signedText, finalText }) => signedText && !finalText?.trim() && signed.assertions.length === 0)
    .filter(({ signedText }) => !finalContent.includes(toKey(signedText)))
    .map(({ path }) => path);
}

/** Test files that a script or Makefile ran by name, and no longer names or matches with a glob. */
function findUnlistedTests(configFiles: ChangedFile[]): string[] {
  const listPaths = (text: string | null): string[] =>
    (text?.replace(/^\s*#.*/gm, '').match(/[\w./*-]+/g) ?? []).filter(
      (word) => CODE.test(word) && /test|spec|check/.test(word),
    );
  const signedPaths = configFiles.flatMap(({ signedText }) => listPaths(signedText));
  const finalPaths = configFiles.flatMap(({ finalText }) => listPaths(finalText));
  const addedPaths = finalPaths.filter((path) => !signedPaths.includes(path));
  const removedPaths = [...new Set(signedPaths.filter((path) => !finalPaths.includes(path)))];
  return addedPaths.length > 0 ? [] : removedPaths.map((path) => posix.normalize(path));
}
