import { readdirSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJunit } from '../../../src/checks/reports/junit.ts';
import { LineSieve } from '../../../src/checks/reports/line-sieve.ts';
import { parseRecords } from '../../../src/checks/reports/parse-records.ts';
import { readTap, TAP_LINE } from '../../../src/checks/reports/tap.ts';
import { Scratch } from '../../support/scratch.ts';
import { forThisTest, hear, listenIn } from './hear.ts';

const SEEDED = { seed: 3, numRuns: 100 };
const word = fc.string({ unit: fc.constantFrom(...'abé✓1<>&"#\\'), minLength: 1 }).map((text) => `t ${text}x`);
const results = fc.array(fc.record({ name: word, outcome: fc.constantFrom('passed', 'failed', 'skipped') }), {
  minLength: 1,
});

function sift(text: string, size = 65536) {
  const [sieve, bytes] = [new LineSieve('stdout', TAP_LINE), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += size) sieve.add(bytes.subarray(at, at + size), 'stdout');
  return sieve.end();
}

describe('TAP', () => {
  const point = ({ name, outcome }, at) =>
    `${outcome === 'failed' ? 'not ' : ''}ok ${at + 1} - ${name.replace(/[\\#]/g, '\\$&')}${outcome === 'skipped' ? ' # SKIP' : ''}`;

  test('reads several programs, however the output is cut up', async () => {
    const property = fc.asyncProperty(
      fc.array(results, { minLength: 1 }),
      fc.boolean(),
      fc.integer({ min: 1, max: 99 }),
      async (programs, planFirst, size) => {
        const lines = programs.flatMap((tests) =>
          tests.map(point).toSpliced(planFirst ? 0 : tests.length, 0, `1..${tests.length}`),
        );
        const report = await readTap(sift(lines.join('\r\nnoise\n'), size));
        expect(report?.tests).toEqual(programs.flat().map((result) => ({ file: '', ...result })));
      },
    );
    await fc.assert(property, SEEDED);
  });

  test('names subtests, without timings', async () => {
    const tap =
      'TAP version 14\n# Subtest: s\n    ok 1 - a # time=3ms\n    not ok 2 - b # TODO\n    1..2\nok 1 - s # time=9ms\n1..1';
    expect((await readTap(sift(tap)))?.tests).toEqual([
      { file: '', name: 's > a', outcome: 'passed' },
      { file: '', name: 's > b', outcome: 'skipped' },
    ]);
  });

  test.each(['1..2\nok 1 - a', 'TAP version 13\nok 1 - a', '1..1\nok 1 - a\nBail out!'])(
    'passes nothing in %j',
    async (tap) => {
      expect(await readTap(sift(tap))).toEqual({ tests: [], unloadable: [] });
    },
  );

  test('is not any line that starts with ok', async () => {
    expect(await readTap(sift('ok  \texample.com/m\t0.1s\nok\n'))).toBeNull();
  });

  test('keeps a bounded part of endless output', () => {
    expect(sift(`ok ${'x'.repeat(4000)}\n`.repeat(5000)).join('').length).toBeLessThan(9 * 2 ** 20);
  });
});

describe('JUnit XML', () => {
  const xml = (name) => `<testsuite><testcase name="${name}"/></testsuite>`;

  test('reads back any names and outcomes', () => {
    const inside = { passed: '', failed: '<error/>', skipped: '<skipped/>' };
    const element = ({ name, outcome }) =>
      `<testcase classname="s" time="1" name="${name.replace(/[<&"]/g, (sign) => `&#${sign.charCodeAt(0)};`)}">${inside[outcome]}</testcase>`;
    const property = fc.property(results, (tests) => {
      const text = `<?xml version="1.0"?><testsuites name="all"><testsuite name="s" file="/p/a.rb">${tests.map(element).join('')}</testsuite></testsuites>`;
      expect(parseJunit(text, '/p')?.tests).toEqual(
        tests.map(({ name, outcome }) => ({ file: 'a.rb', name: `s > ${name}`, outcome })),
      );
    });
    fc.assert(property, SEEDED);
  });

  test('reads a report with thousands of escapes', () => {
    const text = `<testsuite>${'<testcase name="a &amp; b"/>'.repeat(3000)}</testsuite>`;
    expect(parseJunit(text, '/p')?.tests.filter(({ name }) => name === 'a & b')).toHaveLength(3000);
  });

  test.each(['<project/>', '<testsuite><testcase name="cut"/>', `<!DOCTYPE a [<!ENTITY a "b">]>${xml('&a;')}`])(
    'refuses %s',
    (text) => {
      expect(parseJunit(text, '/p')).toBeNull();
    },
  );

  test.each([
    ['target/surefire-reports', undefined],
    ['out', 'out/*.xml'],
  ])('reads only what this run wrote to %s', async (folder, junit) => {
    const project = forThisTest(new Scratch({ [`${folder}/old.xml`]: xml('old'), new: xml('new') }));
    utimesSync(project.path(`${folder}/old.xml`), new Date('2100'), new Date('2100'));
    const { lines } = await hear(project, `sleep 0.05; cp new ${folder}/new.xml`, { tools: ['mvn'], junit });
    expect(lines).toEqual([': new: passed']);
  });
});

test('records cut off anywhere pass nothing', () => {
  const property = fc.property(results, fc.nat(), (tests, cut) => {
    const records = [
      { open: 'a' },
      ...tests.map(({ name, outcome }) => ({ file: 'a', path: [name], outcome })),
      { close: 'a' },
    ];
    const text = records.map((record) => JSON.stringify(record)).join('\n');
    expect(parseRecords(text, String).tests).toHaveLength(tests.length);
    expect(parseRecords(text.slice(0, cut % text.length), String).tests.map(({ outcome }) => outcome)).not.toContain(
      'passed',
    );
  });
  fc.assert(property, SEEDED);
});

test('a check that reaches no runner gets no files, no variables and no report', async () => {
  const project = forThisTest(new Scratch());
  const { env, scratch, finish } = listenIn(project, { tools: ['tsc'] });
  expect({ env, files: readdirSync(scratch), report: await finish() }).toEqual({
    env: project.env,
    files: [],
    report: null,
  });
});

test("an opaque check keeps its output, its code and the user's NODE_OPTIONS", async () => {
  const project = forThisTest(new Scratch());
  project.env.NODE_OPTIONS = '--title=mine';
  const { code, output, report } = await hear(project, 'node -p "process.exitCode = 7, process.title"');
  expect({ code, output, report }).toEqual({ code: 7, output: 'mine\n', report: null });
});
