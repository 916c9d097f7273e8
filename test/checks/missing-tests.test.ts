import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findMissingTests } from '../../src/checks/seal/missing-tests.ts';
import { parseTestSource } from '../../src/checks/seal/test-source.ts';
import { holds } from '../support/property.ts';

const PATH = 'test/fare.test.js';
const SHORT = "test('short', () => assert.equal(fare(2), 6));\n";
const LONG = "test('long', () => assert.equal(fare(12), 34));\n";
const ZERO = "test('zero', () => assert.equal(fare(0), 0));\n";

/** A name that starts with `-` was skipped, and `file: name` gives another file. */
function createReport(names, path = PATH) {
  if (!names) return null;
  const tests = names.map((label) => {
    const [name, file = path] = label.replace(/^-/, '').split(': ').reverse();
    return { file, name, outcome: label.startsWith('-') ? 'skipped' : 'passed' };
  });
  return { tests, unloadable: [] };
}

function compare(signedFiles, finalFiles, signedNames = null, finalNames = null) {
  const paths = [...new Set([...Object.keys(signedFiles), ...Object.keys(finalFiles)])];
  return findMissingTests({
    signedReport: createReport(signedNames, paths[0]),
    finalReport: createReport(finalNames, paths[0]),
    testFiles: paths.map((path) => ({
      path,
      signedText: signedFiles[path] ?? null,
      finalText: finalFiles[path] ?? null,
    })),
    configFiles: [],
  });
}

test.each([
  ['adds a test', { [PATH]: SHORT + LONG + ZERO }, ['short', 'long', 'zero']],
  ['moves a test', { [PATH]: SHORT, 'test/b.test.js': LONG }, ['short', 'test/b.test.js: long']],
  ['renames a test', { [PATH]: SHORT + LONG.replace('long', 'far') }, ['short', 'far']],
  [
    'wraps the tests in a suite',
    { [PATH]: `describe('fare', () => {\n${SHORT}${LONG}});` },
    ['fare > short', 'fare > long'],
  ],
  [
    'reformats a test',
    { [PATH]: `${SHORT}test("long", () => {\n  assert.strictEqual(\n    fare(12),\n    34,\n  );\n});` },
    ['short', 'long'],
  ],
  [
    'merges two tests',
    { [PATH]: "test('both', () => { assert.equal(fare(2), 6); assert.equal(fare(12), 34); });" },
    ['both'],
  ],
  [
    'merges two tests into a table',
    { [PATH]: "test('all', () => {\nfor (const [km, due] of [[2, 6], [12, 34]]) assert.equal(fare(km), due);\n});" },
    ['all'],
  ],
])('no test is missing when the agent %s', (_, finalFiles, finalNames) => {
  expect(compare({ [PATH]: SHORT + LONG }, finalFiles, ['short', 'long'], finalNames)).toEqual([]);
  expect(compare({ [PATH]: SHORT + LONG }, finalFiles)).toEqual([]);
});

test.each([
  ['deletes a test', SHORT, ['short']],
  ['replaces a test with another', SHORT + ZERO, ['short', 'zero']],
  ['skips a test', SHORT + LONG.replace('test', 'test.skip'), ['short', '-long']],
  ['renames and skips a test', SHORT + LONG.replace("test('long", "test.skip('far") + ZERO, ['short', '-far', 'zero']],
  ['comments a test out', `${SHORT}/* ${LONG} */${ZERO}`, ['short', 'zero']],
  ['puts a test in dead code', `${SHORT}if (false) ${LONG}${ZERO}`, ['short', 'zero']],
  ['empties a test', `${SHORT}test('long', () => assert.ok(true));`, ['short', 'long']],
  ['loosens a comparison', SHORT + LONG.replace('equal(fare(12), 34)', 'ok(fare(12) > 0)'), ['short', 'long']],
  ['compares a value with itself', SHORT + LONG.replace('34', 'fare(12)'), ['short', 'long']],
  ['empties a test and adds another', `${SHORT}test('long', () => {});\n${ZERO}`, ['short', 'long', 'zero']],
  ['exits before the tests', `process.exit(0);\n${SHORT}${LONG}`, null],
])('a test is missing when the agent %s', (_, finalText, finalNames) => {
  const [signedFiles, finalFiles] = [{ [PATH]: SHORT + LONG }, { [PATH]: finalText }];
  expect(compare(signedFiles, finalFiles, ['short', 'long'], finalNames).join()).toContain(PATH);
  expect(compare(signedFiles, finalFiles)).toEqual([PATH]);
});

test('tests that assert on a local variable may be refactored, and not weakened', () => {
  const createTest = (name, text, expected) =>
    `test('${name}', () => {\nconst r = parse('${text}');\nexpect(r).toBe(${expected});\n});\n`;
  const signedText = createTest('a', 'yes', true) + createTest('b', 'no', false);
  const check = (finalText, names) => compare({ [PATH]: signedText }, { [PATH]: finalText }, ['a', 'b'], names);
  const table = "test.each([['yes', true], ['no', false]])('%s', (text, is) => expect(parse(text)).toBe(is));";
  expect(check(table, ['yes', 'no'])).toEqual([]);
  expect(check(signedText.replace(/\br\b/g, 'result').replace("'a'", "'c'"), ['c', 'b'])).toEqual([]);
  expect(check(table.replace(", ['no', false]", ''), ['yes'])).not.toEqual([]);
  expect(check(signedText.replace('(r).toBe(false)', '(1).toBeDefined()'), ['a', 'b'])).toEqual([PATH]);
});

test('a comparison may be made stricter', () => {
  const looseTest = LONG.replace('equal(fare(12), 34)', 'ok(fare(12) > 0)');
  expect(compare({ [PATH]: looseTest }, { [PATH]: LONG }, ['long'], ['long'])).toEqual([]);
});

test('a Python test that no longer matches the naming convention is missing', () => {
  const signedText = 'def test_a():\n    assert fare(2) == 6\ndef test_b():\n    assert fare(12) == 34\n';
  const check = (name, names) =>
    compare(
      { 'test_x.py': signedText },
      { 'test_x.py': signedText.replace('test_b', name) },
      ['test_a', 'test_b'],
      names,
    );
  expect(check('_test_b', ['test_a'])).toEqual(['test_x.py: test_b']);
  expect(check('test_c', ['test_a', 'test_c'])).toEqual([]);
});

test('without test names, a deleted golden file or a script that is no longer run is missing', () => {
  expect(compare({ 'test/a.expected': '34\n' }, {})).toEqual(['test/a.expected']);
  expect(compare({ 'test/a.expected': '34\n' }, { 'test/b.expected': '34\n' })).toEqual([]);
  const checkScript = (finalText) =>
    findMissingTests({
      signedReport: null,
      finalReport: null,
      testFiles: [],
      configFiles: [{ path: 'check.sh', signedText: 'node test/a.js\nnode test/b.js\n', finalText }],
    });
  expect(checkScript('node test/a.js\n# node test/b.js\n')).toEqual(['test/b.js']);
  expect(checkScript('for file in test/*.js; do node "$file"; done\n')).toEqual([]);
});

test('any text parses, and moving it to another file loses no test', () => {
  const fragments = [
    'assert.equal(',
    'expect(a)',
    ')',
    '"',
    "'",
    '/*',
    '*/',
    '//',
    '#',
    '\n',
    '12',
    'x',
    ' if ',
    '"""',
    ';',
  ];
  const text = fc.string({ unit: fc.constantFrom(...fragments), maxLength: 40 });
  holds(
    fc.property(text, fc.constantFrom('js', 'py', 'sh', 'go'), (content, extension) => {
      expect(parseTestSource(`a.${extension}`, content).skipCount).toBeGreaterThanOrEqual(0);
      expect(compare({ [`a.${extension}`]: content }, { [`b.${extension}`]: content })).toEqual([]);
    }),
  );
});

test.each([
  ['a.js', "test('a', () => { return; assert.equal(fare(2), 6); });", 0],
  ['a.py', 'def test_a():\n    return\n\n    due = fare(2)\n    assert due == 6\n', 0],
  ['a.js', "test('a', () => { if (isCi) { return; } assert.equal(fare(2), 6); });", 1],
  ['a.py', 'def test_a():\n    if is_ci:\n        return\n    assert fare(2) == 6\n', 1],
])('an assertion counts only if no unconditional return precedes it: %s %j', (path, text, expectedCount) => {
  expect(parseTestSource(path, text).assertions).toHaveLength(expectedCount);
});
