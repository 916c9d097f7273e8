import { XMLParser } from 'fast-xml-parser';
import type { TestReport, TestResult } from './report.ts';
import { projectFile } from './request.ts';

interface Element {
  '@name'?: string;
  '@classname'?: string;
  '@file'?: string;
  '@message'?: string;
  '@status'?: string;
  '#text'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  parseTagValue: false,
  alwaysCreateTextNode: true,
  // Also turns on numeric references such as &#10;.
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute): boolean => !isAttribute,
});

/** Null for anything but well-formed JUnit XML. No report needs entities of its own, so one that has them is refused. */
export function parseJunit(xml: string, root: string): TestReport | null {
  const document = xml.includes('<!ENTITY') ? null : parseXml(xml);
  if (!document?.testsuites && !document?.testsuite) return null;
  const tests = (document.testsuites ?? [document]).flatMap((top) => casesIn(top, [], ''));
  return { tests: tests.map((test) => ({ ...test, file: projectFile(root, test.file) })), unloadable: [] };
}

function parseXml(xml: string): Element | null {
  try {
    return parser.parse(xml, true);
  } catch {
    return null;
  }
}

function casesIn(suite: Element, path: readonly string[], outerFile: string): TestResult[] {
  const file = suite['@file'] ?? outerFile;
  return [
    ...(suite.testcase ?? []).map((test) => readCase(test, path, file)),
    ...(suite.testsuite ?? []).flatMap((inner) => casesIn(inner, [...path, inner['@name'] ?? ''], file)),
  ];
}

function readCase(test: Element, path: readonly string[], file: string): TestResult {
  const problem = test.failure?.[0] ?? test.error?.[0];
  const skipped = test.skipped || /^(?:notrun|disabled|skipped)$/.test(test['@status'] ?? '');
  // Dialects repeat the suite as the class, or the class as the name.
  const parts = new Set([...path, test['@classname'], test['@name']].filter(Boolean));
  return {
    file: test['@file'] ?? file,
    name: [...parts].join(' > '),
    outcome: skipped ? 'skipped' : problem ? 'failed' : 'passed',
    message: problem?.['@message'] || problem?.['#text'] || undefined,
  };
}
