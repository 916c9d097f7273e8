import { delimiter, dirname } from 'node:path';
import { CARGO } from './cargo.ts';
import { GO } from './go.ts';
import assertions from './injected/assertions.text.cjs';
import endings from './injected/endings.text.cjs';
import jest from './injected/jest.text.cjs';
import nodeTest from './injected/node-test.text.cjs';
import preload from './injected/preload.text.cjs';
import plugin from './injected/pytest.text.py';
import sitecustomize from './injected/sitecustomize.text.py';
import unittest from './injected/unittest.text.py';
import vitest from './injected/vitest.text.cjs';
import type { Runner } from './runner.ts';

const NODE: Runner = {
  tools: ['node', 'node:test', 'vitest', 'jest'],
  inject(injection): void {
    for (const [name, text] of Object.entries({ 'node-test': nodeTest, vitest, jest, endings, assertions }))
      injection.writeScript(name, text);
    const option = `--require ${JSON.stringify(injection.writeScript('preload', preload))}`;
    injection.appendFirmly('NODE_OPTIONS', option, ' ', ['node']);
  },
};

const PYTHON: Runner = {
  tools: ['pytest', 'unittest', 'python'],
  inject(injection): void {
    // Found by entry point: a plugin named in PYTEST_PLUGINS would break the run whenever PYTHONPATH is lost.
    const info = 'python/goalseal_tests-0.dist-info';
    injection.write(`${info}/METADATA`, 'Metadata-Version: 2.1\nName: goalseal-tests\nVersion: 0\n');
    injection.write(`${info}/entry_points.txt`, '[pytest11]\ngoalseal_tests = goalseal_tests\n');
    injection.write('python/sitecustomize.py', sitecustomize);
    injection.write('python/goalseal_unittest.py', unittest);
    const folder = dirname(injection.write('python/goalseal_tests.py', plugin));
    injection.appendFirmly('PYTHONPATH', folder, delimiter, ['pytest', 'python', 'python3']);
  },
};

export const RUNNERS: readonly Runner[] = [NODE, PYTHON, GO, CARGO];
