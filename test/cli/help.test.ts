import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { program } from '../../src/cli/program.ts';
import { goalFile } from '../support/goals.ts';
import { project } from '../support/project.ts';
import { CLI } from '../support/scratch.ts';

test('help fits one screen, and names every command', () => {
  const rows = program.helpInformation().trimEnd().split('\n');
  expect(rows.length).toBeLessThanOrEqual(26);
  expect(rows.filter(({ length }) => length > 100)).toEqual([]);
  const words = rows.join(' ').split(' ');
  expect(program.commands.map((command) => command.name()).filter((name) => !words.includes(name))).toEqual([]);
});

test("bash completes commands, goals and a flag's choices", () => {
  const scratch = project({ ...goalFile({}, 'fares'), ...goalFile({}, 'notes') });
  const script = `goalseal() { node "$CLI" "$@"; }; eval "$(goalseal completion bash)"
    try() { COMP_WORDS=(goalseal "$@"); COMP_CWORD=$#; _goalseal; echo "\${COMPREPLY[*]}"; }
    try rew; try run f; try export-trace --format l`;
  const printed = execFileSync('bash', ['-c', script], { cwd: scratch.root, env: { ...scratch.env, CLI } });
  expect(String(printed)).toBe('rewind\nfares\nlangfuse\n');
});
