import { expect, test } from 'vitest';
import { changedHostConfig, readHostConfig } from '../../src/agents/host-config.ts';
import { project } from '../support/project.ts';

test.each([
  ['../a hôme/.cursor/hooks.json', ['~/.cursor/hooks.json']],
  ['../a hôme/.copilot/hooks/audit.json', ['~/.copilot/hooks']],
  ['.github/copilot/settings.local.json', ['.github/copilot/settings.local.json']],
  ['.opencode/tools/run.ts', ['.opencode/tools']],
  ['.pi/extensions/audit/index.ts', ['.pi/extensions']],
  ['.pi/extensions/audit/calls.log', []],
  ['../a hôme/.cursor/cli-config.json', []],
])('a change to %s is reported as %j', (path, expected) => {
  const scratch = project({ [path]: 'before' });
  const before = readHostConfig(scratch.root, scratch.env);
  scratch.write({ [path]: 'after' });
  expect(changedHostConfig(before, readHostConfig(scratch.root, scratch.env))).toEqual(expected);
});
