import { describe, expect, test } from 'vitest';
import { getCommandAfterTests } from '../../../src/checks/protection/test-step.ts';
import { createProjectFiles } from './project.ts';

const FILES = createProjectFiles({
  'package.json': {
    scripts: {
      test: 'node --test',
      lint: 'eslint .',
      build: 'node build.js',
      both: 'node --test && eslint .',
      'lint-first': 'eslint . && node --test',
      hooked: 'jest',
      posthooked: 'eslint .',
      parallel: 'run-p lint test',
    },
  },
  Makefile: 'check: test\n\truff check\ntest:\n\tpytest\n',
  'tap.sh': 'for file in test/*; do sh "$file" && echo ok || echo "not ok"; done',
  'all.sh': 'set -e\nnode tap.js\nnode lint.js',
});

describe('getCommandAfterTests', () => {
  test.each([
    'npm test',
    'npm run build && npm test',
    'cd . && go test ./... && echo done',
    'npm run lint-first',
    'make test',
    'sh tap.sh',
    'node tap.js',
    'cargo test --no-fail-fast',
  ])('finds nothing after the tests of %j', async (command) => {
    expect(await getCommandAfterTests(command, FILES)).toBe('');
  });

  test.each([
    ['npm test && npm run lint', 'true && npm run lint'],
    ['export CI=1\nnpm run build && npm test\nnpm run lint', 'export CI=1\nnpm run build && true\nnpm run lint'],
    ['sh tap.sh && test -f done', 'true && test -f done'],
  ])('replaces the test step of %j', async (command, expected) => {
    expect(await getCommandAfterTests(command, FILES)).toBe(expected);
  });

  test.each([
    'npm run both',
    'npm run hooked',
    'npm run parallel',
    'make check',
    'sh all.sh',
    'npm test && pytest',
    'pytest -x',
    'pytest --cov=app',
    'npx c8 node --test',
    'cargo test',
  ])('returns null where a failing test can hide another step, as in %j', async (command) => {
    expect(await getCommandAfterTests(command, FILES)).toBeNull();
  });
});
