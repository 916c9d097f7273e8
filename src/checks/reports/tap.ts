import type { FinalResults, Parser, Result } from 'tap-parser';
import { mergeReports, type TestReport, type TestResult } from './report.ts';

export const TAP_LINE = /^(?: {4}){0,20}(?:(?:not )?ok(?: |\r?$)|1\.\.\d|# Subtest|TAP version \d|Bail out!)/m;
const PLAN = /^1\.\.\d/;
const POINT = /^(?:not )?ok/;

/** Reads the TAP among a command's lines. Only a plan or a version makes TAP of lines that start with "ok". */
export async function readTap(lines: readonly string[]): Promise<TestReport | null> {
  const documents = splitDocuments(lines).filter((document) => document.some((line) => /^(?:1\.\.|TAP)/.test(line)));
  if (documents.length === 0) return null;
  const { Parser } = await import('tap-parser');
  return mergeReports(documents.map((document) => readDocument(new Parser(), document)));
}

/** One command may run several programs, each with its own plan, which comes first or last. */
function splitDocuments(lines: readonly string[]): string[][] {
  const documents: string[][] = [[]];
  let [planned, begun, ended] = [false, false, false];
  for (const line of lines) {
    if (ended || line.startsWith('TAP') || (planned && (PLAN.test(line) || (begun && /^(?:not )?ok 1\b/.test(line))))) {
      documents.push([]);
      [planned, begun] = [false, false];
    }
    documents.at(-1)?.push(line);
    ended = begun && PLAN.test(line);
    planned ||= PLAN.test(line);
    begun ||= POINT.test(line);
  }
  return documents;
}

function readDocument(parser: Parser, lines: readonly string[]): TestReport {
  const tests = collectLeaves(parser);
  let complete = false;
  parser.on('complete', ({ plan, count, bailout }: FinalResults) => {
    complete = !bailout && plan.end === count;
  });
  parser.end(`${lines.join('\n')}\n`);
  // A program that stopped short of its plan proves nothing by what it passed on the way.
  return { tests: tests.filter(({ outcome }) => complete || outcome !== 'passed'), unloadable: [] };
}

/** The list fills as the parser reads. Subtests come before the point that names their parent. */
function collectLeaves(parser: Parser): TestResult[] {
  const leaves: TestResult[] = [];
  let children: TestResult[] = [];
  parser.on('child', (child: Parser) => {
    children = collectLeaves(child);
  });
  parser.on('assert', ({ name, id, ok, skip, todo }: Result) => {
    const title = name || `test ${id}`;
    const outcome = skip || todo ? 'skipped' : ok ? 'passed' : 'failed';
    if (children.length === 0) leaves.push({ file: '', name: title, outcome });
    for (const child of children) leaves.push({ ...child, name: `${title} > ${child.name}` });
    children = [];
  });
  return leaves;
}
