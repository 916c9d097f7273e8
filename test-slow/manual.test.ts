import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { goalFile } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';
import { CLI, type Files } from '../test/support/scratch.ts';

/** The first example in a page that holds `words`. */
function example(page: string, words: string, language = 'sh') {
  const blocks = readFileSync(page, 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms);
  const found = [...blocks].find(([, kind, text]) => kind === language && text.includes(words));
  if (!found) throw new Error(`${page} has no example with ${words}`);
  return found[2];
}

/** A reader of the manual, in a copy of the fares project. They agree to every prompt, and `agent` is the one that is found. */
function reader(files: Files = {}, agent = 'node "$HOME/../stand-in.mjs"') {
  const scratch = project({
    ...files,
    '../bin/goalseal': `#!/bin/sh
      case $1 in start|run) set -- "$@" --agent-cmd "$AGENT";; esac
      exec node '${CLI}' --yes "$@"`,
  });
  chmodSync(scratch.path('../bin/goalseal'), 0o755);
  cpSync('examples/hello-loop/project', scratch.root, { recursive: true });
  cpSync('examples/hello-loop/stand-in.mjs', scratch.path('../stand-in.mjs'));
  const type = (script: string) => {
    const env = { ...scratch.env, AGENT: agent };
    const { status, stdout } = spawnSync('sh', ['-ec', `exec 2>&1\n${script}`], {
      cwd: scratch.root,
      env,
      encoding: 'utf8',
    });
    expect(status, stdout).toBe(0);
    return stdout;
  };
  return { scratch, type };
}

test("the README's demo prints what the README shows", () => {
  expect(reader().type('goalseal demo')).toContain(example('README.md', 'Iteration 1', 'text'));
});

test('the first five minutes end with a done goal, whose work can be seen, verified and taken back', () => {
  const { scratch, type } = reader();
  const before = scratch.read('src/fare.js');
  expect(example('README.md', 'goalseal start')).toBe(example('docs/guide.md', 'goalseal start'));
  expect(type(example('docs/guide.md', 'goalseal start'))).toMatch(
    /Protected +test\/fare\.test\.js[\s\S]*masked[\s\S]*: done/,
  );
  expect(type(example('docs/guide.md', 'goalseal diff'))).toMatch(
    /\+.*Math\.min[\s\S]*: verified[\s\S]*Rewound 1 file/,
  );
  expect(scratch.read('src/fare.js')).toBe(before);
  type('goalseal rewind --undo');
  expect(type(example('docs/running.md', 'goalseal rewind'))).toMatch(/\+.*75[\s\S]*to the start[\s\S]*iteration 2/);
  expect(type(example('docs/dashboard.md', 'goalseal report').replace(/.*\n/, '').replace('SLUG', ''))).toContain(
    'report.html',
  );
});

test('an agent that reports itself blocked gets the answer', async () => {
  const { scratch, type } = reader(goalFile());
  const agent = scratch.agent(example('docs/running.md', 'GOALSEAL_REPORT'), 'touch done.txt');
  type('goalseal sign');
  expect(await scratch.json('run', '--agent-cmd', agent)).toMatchObject({ reason: 'blocked' });
  expect(type('goalseal resume --note "Euros."')).toContain(': done');
  expect(scratch.briefings[1]).toContain('Euros.');
});

test('a horizon hands off', () => {
  const { type } = reader({ 'goals/billing/goal.yaml': example('docs/horizons.md', 'milestones', 'yaml') });
  expect(type(example('docs/horizons.md', 'check-in'))).toMatch(/0\/3 milestones[\s\S]*Next: Start on refunds\./);
});

test('goals run in worktrees, and are integrated', () => {
  const own = (slug: string) => goalFile({ criteria: [{ id: 'made', file: `${slug}.txt` }] }, slug);
  const { scratch, type } = reader(
    { ...own('cheaper-fares'), ...own('other') },
    `echo 1 > $GOALSEAL_GOAL.txt; echo '{"usd": 1}' > "$GOALSEAL_REPORT"`,
  );
  type(
    'git init -q; git config user.name tester; git config user.email tester@example.com; git add .; git commit -qm Begin',
  );
  type(
    `goalseal sign cheaper-fares; goalseal sign other\n${example('docs/parallel.md', '--worktree')}git merge goalseal-integration`,
  );
  expect([scratch.has('cheaper-fares.txt'), scratch.has('other.txt')]).toEqual([true, true]);
});
