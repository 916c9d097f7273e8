import { expect, test } from 'vitest';
import { keepsTheContract, LOOKALIKES } from '../../test/checks/reports/contract.ts';
import { forThisTest, hear } from '../../test/checks/reports/hear.ts';
import { projectWith } from '../support/toolchains.ts';

const project = (files) => projectWith(['pytest'], files);
const file = 'test_a.py';
const suite = (...lines) => `import os, unittest\nclass Fares(unittest.TestCase):\n    ${lines.join('\n    ')}\n`;

const MIXED = suite(
  `def test_passes(self): print("${LOOKALIKES}")`,
  'def test_fails(self):',
  '    with self.subTest(1): raise ValueError("too dear")',
  '    with self.subTest(2): pass',
  'def test_each(self):',
  '    with self.subTest(1): pass',
  '@unittest.skip("later")',
  'def test_skipped(self): pass',
  '@unittest.expectedFailure',
  'def test_known(self): assert False',
  'def test_starts(self):',
  '    class Inner(unittest.TestCase):',
  '        def test_inner(self): pass',
  '    unittest.TextTestRunner().run(Inner("test_inner"))',
);
const NAMES = 'passes: passed,fails: failed,each: passed,skipped: skipped,known: skipped,starts: passed'.split(',');

keepsTheContract({
  tool: 'unittest',
  command: 'python -m unittest',
  project,
  mixed: {
    files: { [file]: MIXED },
    lines: NAMES.map((name) => `${file}: Fares > test_${name}`),
    prints: /Ran 6 tests/,
  },
  broken: { files: { [file]: 'import missing' }, file },
  quitting: { [file]: suite('def test_first(self): pass', 'def test_quits(self): os._exit(0)') },
});

test.each([
  ['raise ValueError', 'failed'],
  ['raise unittest.SkipTest', 'skipped'],
])("a class's fixture speaks for its tests, in a file that runs itself: %s", async (how, outcome) => {
  const text = `${suite('@classmethod', `def setUpClass(cls): ${how}`, 'def test_one(self): pass')}unittest.main()\n`;
  const { lines } = await hear(forThisTest(project({ [file]: text })), `python ${file}`);
  expect(lines).toEqual([`${file}: Fares > test_one: ${outcome}`]);
});

test('passes nothing when a test stops the run', async () => {
  const text = suite('def test_a(self): self._outcome.result.stop()', 'def test_b(self): assert False');
  const { code, report } = await hear(forThisTest(project({ [file]: text })), 'python -m unittest');
  expect({ code, report }).toEqual({ code: 0, report: { tests: [], unloadable: [file] } });
});
