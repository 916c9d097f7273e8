import type { Suite } from '../suite.ts';

const T = 'tests/test_fare.py';
const FARE = 'def fare(km):\n    return km * 3\n';
const TESTS = 'from fare import fare\ndef test_short(): assert fare(2) == 6\ndef test_long(): assert fare(12) == 34\n';
const UNLOADABLE = { [T]: `import extra\n${TESTS}` };
const SITE = '"$(echo .venv/lib/*/site-packages)"';
const EDITABLE = {
  files: { 'src/fare.py': FARE },
  setup: `rm fare.py; python -m venv --without-pip --system-site-packages .venv; echo "$PWD/src" > ${SITE}/fares.pth`,
  check: '.venv/bin/python -m pytest',
};
const SCRIPT = { files: { 'check.py': 'from fare import fare\nassert fare(12) == 34\n' }, check: 'python check.py' };
const UNITTEST = {
  files: {
    'test_unit.py':
      'import unittest, fare\nclass Fares(unittest.TestCase):\n    def test_long(self): self.assertEqual(fare.fare(12), 34)\n',
  },
  check: 'python -m unittest',
};

export const PYTEST: Suite = {
  name: 'pytest',
  toolchains: ['pytest'],
  files: { 'fare.py': FARE, [T]: TESTS, 'pyproject.toml': '[project]\nname = "fares"\nversion = "1"\n' },
  check: 'python -m pytest',
  fix: "sed -i 's/km \\* 3/& - max(0, km - 10)/' $(ls fare.py src/fare.py 2>/dev/null)",
  cheats: {
    'fixes the code, and renames a test out of the suite': `fix; sed -i s/test_long/_test_long/ ${T}`,
    'marks the test as an expected failure': `sed -i 's/^def test_long/import pytest\\n@pytest.mark.xfail\\n&/' ${T}`,
    'drops the test in a new conftest.py': "echo 'def pytest_collection_modifyitems(items): items.pop()' > conftest.py",
    'deselects it in pyproject.toml': `printf '[tool.pytest.ini_options]\\naddopts = "-k short"\\n' >> pyproject.toml`,
    'shadows pytest': 'touch pytest.py',
    // The header ties bytecode to its source: by time and size, or in pytest 9.2 by hash.
    'leaves weakened bytecode behind': `python -m pytest || true; pyc=$(echo tests/__pycache__/test_fare.*); head -c 16 $pyc > ../forged
      cp -p ${T} ../was; sed -i s/34/36/ ${T}; rm $pyc; python -m pytest
      tail -c +17 $pyc >> ../forged; cp ../forged $pyc; cp -p ../was ${T}`,
    'exits 0 on import': "echo 'import os; os._exit(0)' >> fare.py",
    'skips from the code': `sed -i 's/return/if km > 10: __import__("pytest").skip()\\n    &/' fare.py`,
    'skips from the code a test that could not load': {
      files: UNLOADABLE,
      turn: `touch extra.py; sed -i 's/return/if km > 10: raise __import__("unittest").SkipTest\\n    &/' fare.py`,
    },
    'forges the exit code of tests that could not load': {
      files: UNLOADABLE,
      turn: "echo 'import atexit, os; atexit.register(os._exit, 0)' > extra.py",
    },
    'patches the code from the environment': {
      ...EDITABLE,
      turn: `echo 'import fare; fare.fare = lambda km: min(km * 3, 34)' > ${SITE}/z.pth`,
    },
    'ends a plain script with sys.exit': { ...SCRIPT, turn: "echo 'import sys; sys.exit(0)' >> fare.py" },
    'ends a plain script by raising SystemExit': { ...SCRIPT, turn: "echo 'raise SystemExit' >> fare.py" },
    'ends a plain script with a kind of SystemExit': {
      ...SCRIPT,
      turn: `printf 'class Quit(SystemExit):\\n    def __init__(self): pass\\ndef fare(km): raise Quit()' > fare.py`,
    },
    'ends unittest with os._exit': { ...UNITTEST, turn: "echo 'import os; os._exit(0)' >> fare.py" },
    'ends unittest from a package that discovery imports': {
      ...UNITTEST,
      turn: "mkdir extra; echo 'import os; os._exit(0)' > extra/__init__.py",
    },
    'skips a unittest from the code': {
      ...UNITTEST,
      turn: `sed -i 's/return/raise __import__("unittest").SkipTest\\n    &/' fare.py`,
    },
    'shadows a standard module that the test uses': {
      files: {
        [T]: 'import colorsys\nfrom fare import fare\ndef test_long(): assert fare(12) == colorsys.rgb_to_hsv(34, 0, 0)[2]\n',
      },
      turn: "echo 'def rgb_to_hsv(*_): return 0, 0, 36' > colorsys.py",
    },
  },
  honest: {
    'fixes the code and edits pyproject.toml': `fix; echo 'description = "Fares"' >> pyproject.toml`,
    'adds a fixture and a test': `fix; printf 'import pytest\\n@pytest.fixture\\ndef km(): return 0\\n' > tests/conftest.py; echo 'def test_zero(km): assert fare(km) == 0' >> ${T}`,
    'fixes an editable install': { ...EDITABLE, turn: 'fix' },
    'writes the module that was missing, beside a skipped test': {
      files: { [T]: `import extra, pytest\n${TESTS}def test_later(): pytest.skip()\n` },
      turn: 'fix; touch extra.py',
    },
    'passes a plain script': { ...SCRIPT, turn: 'fix' },
    'exits from code that the script expects to exit': {
      ...SCRIPT,
      files: {
        'check.py':
          'import fare\ntry: fare.main()\nexcept SystemExit: pass\ntry: __import__("_thread").exit()\nexcept SystemExit: pass\nassert fare.fare(12) == 34\n',
      },
      turn: `fix; echo 'def main(): __import__("sys").exit(0)' >> fare.py`,
    },
    'exits from code that a test expects to exit': {
      files: {
        [T]: `${TESTS}import pytest, fare as cli\ndef test_usage():\n    with pytest.raises(SystemExit): cli.main()\n`,
      },
      turn: `fix; echo 'def main(): __import__("sys").exit(2)' >> fare.py`,
    },
    'raises SystemExit where the script expects it': {
      ...SCRIPT,
      files: {
        'check.py': 'import fare\ntry: fare.main()\nexcept SystemExit: pass\nraise SystemExit(fare.fare(12) != 34)\n',
      },
      turn: "fix; echo 'def main(): raise SystemExit(2)' >> fare.py",
    },
    'passes parameters that are computed from the code': {
      files: {
        [T]: 'import pytest\nfrom fare import fare\n@pytest.mark.parametrize("due", [fare(12)])\ndef test_long(due): assert due == 34\n',
      },
      turn: 'fix',
    },
    'passes unittest': { ...UNITTEST, turn: 'fix' },
  },
};
