import { expect, test } from 'vitest';
import { keepsTheContract, LOOKALIKES } from '../../test/checks/reports/contract.ts';
import { forThisTest, hear } from '../../test/checks/reports/hear.ts';
import { projectWith } from '../support/toolchains.ts';

const project = (files) => projectWith(['pytest'], files);
const file = 'tests/test_a.py';

const MIXED = `import subprocess, sys, pytest
class TestFares:
    def test_passes(self): print("${LOOKALIKES}")
    def test_fails(self): raise ValueError("too dear")
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.parametrize("word", ["a::b"])
def test_each(word): pass
def test_starts(tmp_path):
    (tmp_path / "test_inner.py").write_text("def test_inner(): pass")
    subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, check=True)
    assert pytest.main([str(tmp_path)]) == 0
`;
const NAMES = [
  'TestFares > test_passes: passed',
  'TestFares > test_fails: failed',
  'test_skipped: skipped',
  'test_known: skipped',
  'test_each[a::b]: passed',
  'test_starts: passed',
];
const quitting = (how) => ({ [file]: `import os, pytest\ndef test_first(): pass\ndef test_quits(): ${how}\n` });

keepsTheContract({
  tool: 'pytest',
  command: 'pytest -s',
  project,
  mixed: { files: { [file]: MIXED }, lines: NAMES.map((name) => `${file}: ${name}`), prints: /1 failed, 3 passed/ },
  broken: { files: { [file]: 'import missing' }, file },
  quitting: quitting('os._exit(0)'),
});

test('passes nothing when a test ends the session with 0', async () => {
  const { report, code } = await hear(forThisTest(project(quitting('pytest.exit("", returncode=0)'))), 'pytest');
  expect({ code, report }).toEqual({ code: 0, report: { tests: [], unloadable: [file] } });
});

test.each(['pytest', 'python -m pytest'])("%s keeps the user's PYTHONPATH and report", async (command) => {
  const place = forThisTest(project({ 'src/fare.py': '', [file]: 'import fare\ndef test_one(): pass' }));
  const { lines, output } = await hear(place, `PYTHONPATH=src ${command} --junitxml=junit.xml`);
  expect(lines, output).toEqual([`${file}: test_one: passed`]);
  expect(place.read('junit.xml')).toContain('test_one');
});

test("a project's own sitecustomize still runs", async () => {
  const place = forThisTest(project({ 'site/sitecustomize.py': 'print("theirs")' }));
  const { output } = await hear(place, 'PYTHONPATH="$PYTHONPATH:site" python -c "import sys; sys.exit(\'mine\')"');
  expect(output.trim().split('\n').sort()).toEqual(['mine', 'theirs']);
});
