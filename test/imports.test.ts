import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support/project.ts';

test('the import rules refuse an import from above or next door, a cycle and an impure core', () => {
  const { root } = project({
    'src/goal/a.js': "import 'node:fs'; import '../cli/a.js';",
    'src/cli/a.js': "import '../goal/a.js';",
    'src/ledger/a.js': "import '../process/a.js';",
    'src/process/a.js': '',
    'src/utils/a.js': "import '../goal/a.js';",
  });
  const args = [resolve('node_modules/.bin/depcruise'), '--config', resolve('.dependency-cruiser.cjs'), 'src'];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });

  expect(status).toBe(5);
  for (const rule of ['floor-goal', 'floor-ledger', 'no-cycles', 'core-is-pure', 'every-folder-has-a-floor']) {
    expect(stdout).toContain(rule);
  }
});
