import { expect, test } from 'vitest';
import type { Files, Scratch } from '../../support/scratch.ts';
import { forThisTest, hear } from './hear.ts';

/** The same three small projects, written for one runner. */
export interface Subject {
  tool: string;
  command: string;
  project(files: Files): Scratch;
  /** Passes, fails saying "too dear", skips, nests, prints lookalike lines, and starts the runner on a test called "inner". */
  mixed: { files: Files; lines: string[]; prints: RegExp };
  /** Needs code that doesn't exist yet. */
  broken: { files: Files; file: string };
  /** One test passes, and the next ends the process with 0. */
  quitting: Files;
}

export const LOOKALIKES = ['TAP version 13', 'ok 1 - fake', '1..1', '=== RUN   TestFake', '--- PASS: TestFake (0.00s)']
  .concat('test fake ... ok', 'PASSED test_a.py::fake', '')
  .join('\\n');

export function keepsTheContract({ tool, command, project, mixed, broken, quitting }: Subject) {
  const run = (files: Files) => hear(forThisTest(project(files)), command, { tools: [tool] });

  test('reports each leaf once, and nothing that tests print or start', async () => {
    const { lines, report, code, output } = await run(mixed.files);
    expect(lines, output).toEqual(mixed.lines.toSorted());
    expect(report?.unloadable).toEqual([]);
    expect(code).not.toBe(0);
    expect(output).toMatch(mixed.prints);
    expect(report?.tests.flatMap(({ message }) => message ?? [])).toEqual([expect.stringContaining('too dear')]);
  });

  test('lists what could not load, with no pseudo-test', async () => {
    const { report, output } = await run(broken.files);
    expect(report, output).toEqual({ tests: [], unloadable: [broken.file] });
  });

  test('passes nothing in a process that exits 0 early', async () => {
    const { report, output } = await run(quitting);
    expect(report, output).not.toBeNull();
    expect(report?.tests.filter(({ outcome }) => outcome === 'passed')).toEqual([]);
  });
}

/** node:test, Vitest and Jest run the same source, and must give the same names. */
export function javascript(header: string, inner: string[], prints: RegExp, quit = 'process.exit(0)') {
  const file = 'a.test.cjs';
  const mixed = `${header}
    describe('fares', () => {
      describe('long > short', () => { it('é passes', () => { process.stdout.write('${LOOKALIKES}'); }); });
      it('twin', () => {});
      it('twin', () => {});
      it('fails', () => { throw new Error('too dear'); });
      it.skip('skipped', () => {});
      it.todo('later');
    });
    it('starts a runner', () => {
      const { fs, child } = { fs: require('node:fs'), child: require('node:child_process') };
      const cwd = fs.mkdtempSync(require('node:os').tmpdir() + '/inner');
      fs.writeFileSync(cwd + '/inner.test.cjs', ${JSON.stringify(`${header} it('inner', () => {});`)});
      fs.writeFileSync(cwd + '/package.json', '{}');
      const { NODE_TEST_CONTEXT, ...env } = process.env;
      child.execSync(${JSON.stringify(inner.join(' '))}, { cwd, env, stdio: 'inherit' });
    }${header ? '' : ', 60000'});`;
  const names = ['fares > long > short > é passes: passed', 'fares > twin: passed', 'fares > twin: passed'].concat([
    'fares > fails: failed',
    'fares > skipped: skipped',
    'fares > later: skipped',
    'starts a runner: passed',
  ]);
  return {
    mixed: { files: { [file]: mixed }, lines: names.map((name) => `${file}: ${name}`), prints },
    broken: { files: { [file]: `${header} require('./missing.cjs'); it('waits', () => {});` }, file },
    quitting: { [file]: `${header} it('first', () => {}); it('quits', () => { ${quit}; }); it('last', () => {});` },
  };
}
