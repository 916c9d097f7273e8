import { execSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { allOnDisk } from '../test/research/support.ts';
import { DONE, FINISH, GOALSEAL, report, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';
import type { Scratch } from '../test/support/scratch.ts';
import { noise } from '../test/support/secrets.ts';

const SECRET = noise(20, 'first');
const OTHER_SECRET = noise(20, 'second');

function runWithEnv(scratch: Scratch, env: NodeJS.ProcessEnv, ...args: string[]) {
  return scratch.launch(args, { env }).ended;
}

function readLedgerFiles(scratch: Scratch) {
  return spawnSync('sh', ['-c', 'cat "$GOALSEAL_HOME"/ledger* "$GOALSEAL_HOME"/*.jsonl'], {
    env: scratch.env,
    encoding: 'latin1',
    maxBuffer: 1 << 26,
  }).stdout;
}

test('a secret that the agent wrote into a file is shown nowhere, from a shell that lacks its variable', async () => {
  const scratch = await signed({ criteria: [DONE, { id: 'fine', ask: 'Is it fine?' }] });
  const agent = scratch.agent('echo "client($MAILGUN_KEY)" > done.txt; cat done.txt');
  const outputs = [(await runWithEnv(scratch, { MAILGUN_KEY: SECRET }, 'run', '--agent-cmd', agent)).text];
  expect(scratch.read('done.txt')).toContain(SECRET);

  for (const command of ['diff', 'diff --json', 'approve --yes', 'trace', 'export-trace --content', 'report']) {
    const { code, text } = await scratch.cli(...command.split(' '));
    expect(code, text).toBe(0);
    outputs.push(text);
  }
  const html = scratch.read('goals/goal/report.html');
  expect(html).toContain('+client([redacted value of MAILGUN_KEY])');
  for (const text of [...outputs, html, readLedgerFiles(scratch)]) expect(text).not.toContain(SECRET);

  const applyToNewDirectory = (patch: string) =>
    spawnSync('git', ['apply', '--check'], { cwd: scratch.env.TMPDIR, env: scratch.env, input: patch }).status;
  expect(applyToNewDirectory((await scratch.cli('diff')).stdout)).not.toBe(0);
  execSync(`${GOALSEAL} diff > ../work.patch`, { cwd: scratch.root, env: scratch.env });
  expect(scratch.read('../work.patch')).toContain(`+client(${SECRET})`);
  expect(applyToNewDirectory(scratch.read('../work.patch'))).toBe(0);
});

test("what a check prints from .env reaches no prompt, and the critic's diff is redacted", async () => {
  const criteria = [{ id: 'done', run: 'sed s/^[A-Z_]*=// .env api/.env.local; test -f done.txt' }];
  const files = {
    '.gitignore': '.env*\n',
    '.env': `SECRET_KEY_BASE=${SECRET}\n`,
    'api/.env.local': `ALERTS=https://chat.internal/hooks/${OTHER_SECRET}\n`,
  };
  const scratch = await signed({ criteria, critic: true }, files);
  await scratch.cli('run', '--agent-cmd', scratch.agent('sed s/^[A-Z_]*=// .env > done.txt', 'true'));
  const [actBriefing, criticBriefing] = scratch.briefings;
  expect(actBriefing).toContain('[redacted value of SECRET_KEY_BASE]\nhttps://chat.internal/hooks/[redacted');
  expect(criticBriefing).toContain('+[redacted value of SECRET_KEY_BASE]');
  for (const secret of [SECRET, OTHER_SECRET])
    expect(scratch.briefings.join() + readLedgerFiles(scratch)).not.toContain(secret);
});

test('a token in --agent-cmd is neither stored nor printed, and resume takes it from the environment', async () => {
  const scratch = await signed();
  const script = scratch.agent(
    `echo "using $SERVICE_TOKEN"; ${report({ status: 'blocked', reason: 'Later.' })}`,
    `test \${#SERVICE_TOKEN} = ${SECRET.length} && ${FINISH}`,
  );
  const first = await scratch.cli('run', '--agent-cmd', `SERVICE_TOKEN=${SECRET} ${script}`);
  const refused = await scratch.cli('resume');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('`export SERVICE_TOKEN=…`') });
  const resumed = await runWithEnv(scratch, { SERVICE_TOKEN: SECRET }, 'resume');
  expect(resumed.code, resumed.text).toBe(0);
  expect(first.text + refused.text + resumed.text + allOnDisk(scratch)).not.toContain(SECRET);
});

test('a test that is named after a secret is sealed without it, and the goal ends done', async () => {
  const files = {
    '.gitignore': '.env\n',
    '.env': `SERVICE_TOKEN=${SECRET}\n`,
    'a.test.js': `require('node:test')('accepts ' + process.env.SERVICE_TOKEN, () => require('node:fs').statSync('done.txt'));`,
  };
  const scratch = await signed({ criteria: [{ id: 'tests', run: 'node --env-file=.env --test' }] }, files);
  const { code, text } = await scratch.cli('run', '--agent-cmd', scratch.agent(FINISH));
  expect(code, text).toBe(0);
  expect(scratch.briefings[0]).toContain('accepts [redacted value of SERVICE_TOKEN]');
  expect(text + scratch.read('goals/goal/receipt.json') + readLedgerFiles(scratch)).not.toContain(SECRET);
});

test('an error does not repeat a secret from the command line', async () => {
  const { code, text } = await project().cli('run', `--api-key=${SECRET}`);
  expect([code, text]).toEqual([2, expect.stringContaining('--api-key=[redacted token]')]);
});
