import { expect, test } from 'vitest';
import { suggestChecks } from '../../src/workspace/stack.ts';
import { project } from '../support/project.ts';

test.each([
  [{ 'package.json': '\ufeff{"scripts":{"test":"vitest"}}', 'pnpm-lock.yaml': '' }, ['pnpm test']],
  [{ 'package.json': '{"scripts":{"test":"echo Error: no test specified"}}' }, []],
  [{ 'package.json': '{', 'Cargo.toml': '' }, ['cargo test']],
  [{ 'pyproject.toml': '', 'uv.lock': 'pytest' }, ['uv run pytest']],
  [{ Makefile: 'all:\n' }, []],
])('%j suggests %j', (files, commands) => {
  expect(suggestChecks(project(files).root).map(({ run }) => run)).toEqual(commands);
});
