import { execFileSync } from 'node:child_process';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { report } from '../test/support/goals.ts';
import type { Fleet } from './fleet.ts';
import { COUNT, fleetOf, MEET, paying } from './support.ts';

/** Every made-up secret here has this part. Each worker has its own in `$VALUE`, a name that marks no secret. */
const MARKER = 'q7Zr4Kx9Wm2Tb';
const createEnv = (worker: string) => ({ VALUE: `${MARKER}${worker}`, WORKER: worker });

/** Every object of the remote and the whole workflow history, with their base64 decoded. */
function readPublishedText({ scratch, remote }: Fleet, id: string) {
  const options = { env: scratch.env, maxBuffer: 2 ** 28 };
  const objects = execFileSync('git', ['-C', remote, 'cat-file', '--batch-all-objects', '--batch'], options);
  const history = execFileSync('temporal', ['workflow', 'show', '-w', id, '-o', 'json'], options);
  const text = `${objects}\n${history}`;
  const decoded = [...text.matchAll(/"(?:base64|data)": ?"([^"]*)"/g)].map(([, data]) => Buffer.from(data, 'base64'));
  return [text, ...decoded].join('\n');
}

function listLeaks(fleet: Fleet, id: string) {
  return readPublishedText(fleet, id).match(new RegExp(`.{0,60}${MARKER}.{0,20}`, 'g')) ?? [];
}

async function shutDown({ child, ended }: ReturnType<Fleet['startWorker']>) {
  child.kill('SIGTERM');
  expect((await ended).code).toBe(0);
}

test("no set-up output, printed secret or agent command leaves a worker, and the next worker's checks get its own", async () => {
  const setup = [
    'echo "CONNECTION=env$VALUE" > .env',
    'echo "named$VALUE" > "worker-$WORKER.txt"',
    'mkdir -p private && echo "file$VALUE" > private/license',
    'echo "untracked$VALUE" > "not [ignored].txt"',
    'echo "API_TOKEN=tracked$VALUE" >> settings.ini',
  ].join(' && ');
  const check = [
    '. ./.env; echo "$CONNECTION"; cat private/license not*.txt; cat settings.ini',
    'for file in .env private/license not*.txt settings.ini; do grep -q "$VALUE" "$file"; done',
    'test -f half.txt && test -f a.txt',
  ].join('\n');
  const files = { '.gitignore': '.env\nprivate/\n', 'settings.ini': 'mode=fast\n', '.env.test': 'MODE=test\n' };
  const fleet = await fleetOf({ a: { criteria: [{ id: 'made', run: check }] } }, files);
  const { a } = await fleet.submit('--setup', setup);
  const agent = `: -k command${MARKER}; ${COUNT}; cat private/license
    if [ $turn = 1 ]; then
      touch half.txt; echo other > .gitignore; cp .env env-copy.txt
      echo '{"status":"blocked","reason":"'$(cat private/license)'"}' > "$GOALSEAL_REPORT"
    else ${MEET}; fi`;
  const first = fleet.startWorker(agent, 1, createEnv('one'));
  const { withheld, detail } = await fleet.reaches(a, 'blocked');
  expect(detail).toContain('[redacted');
  expect(withheld).toMatch(/worker-0.*: env-copy.txt$/);
  const [saved] = globSync('worker-0/state/withheld/*/*/env-copy.txt', { cwd: fleet.scratch.base, absolute: true });
  expect(fleet.scratch.read(saved)).toBe(`CONNECTION=env${MARKER}one\n`);
  await shutDown(first);

  await fleet.call('resume', a);
  fleet.startWorker(agent, 1, createEnv('two'));
  const { branch, usage } = await fleet.reaches(a, 'done');
  expect(usage.iterations).toBe(2);
  expect(listLeaks(fleet, a)).toEqual([]);
  expect(readPublishedText(fleet, a)).toContain('[redacted value of');
  expect(fleet.runRemoteGit('diff', '--name-only', 'main', branch).split('\n')).toEqual([
    '.gitignore',
    'a.txt',
    'goals/a/receipt.json',
    'goals/a/receipt.md',
    'half.txt',
  ]);
});

test("a project in a subdirectory keeps back what the repository's top ignores", async () => {
  const criteria = [{ id: 'made', run: 'test -s local.json && test -f a.txt' }];
  const goal = JSON.stringify({ objective: 'Make it so.', criteria });
  const fleet = await fleetOf({}, { '.gitignore': 'local.json\n*.tmp\n', 'app/goals/a/goal.yaml': goal });
  const setup = 'for file in local.json ../top.txt ../.npmrc; do echo "[$VALUE]" > $file; done';
  const submit = ['fleet', 'submit', '--setup', setup, '--yes', '--json'];
  const [{ id }] = JSON.parse((await fleet.scratch.launch(submit, { cwd: 'app' }).ended).stdout);
  const agent = `${COUNT}; echo "($VALUE)" > notes.tmp; if [ $turn = 1 ]; then ${report({ status: 'blocked' })}; else ${MEET}; fi`;
  const first = fleet.startWorker(agent, 1, createEnv('one'));
  await fleet.reaches(id, 'blocked');
  await shutDown(first);
  await fleet.call('resume', id);
  fleet.startWorker(agent, 1, createEnv('two'));
  await fleet.reaches(id, 'done');
  expect(listLeaks(fleet, id)).toEqual([]);
});

test("a local action's ignored files are built again by the next worker, and an outward one's stay on its own", async () => {
  const build = { id: 'build', run: 'mkdir -p dist && echo "[$VALUE]" > dist/bundle', gives: ['built'] };
  const { actions } = paying(
    'grep -q "$VALUE" dist/bundle && echo "($VALUE)" > dist/state && echo paid >> "$OUT/payments"',
  );
  const criteria = [
    { id: 'paid', run: 'test -s "$OUT/payments" && test -s dist/state && test -s dist/bundle' },
    { id: 'seen', ask: 'Did the payment arrive?' },
  ];
  const fleet = await fleetOf(
    { pay: { criteria, actions: [build, { ...actions[0], needs: ['built'] }] } },
    { '.gitignore': 'dist/\n' },
  );
  const { pay: id } = await fleet.submit();
  const first = fleet.startWorker('true', 1, createEnv('one'));
  await fleet.reaches(id, 'approval');
  await shutDown(first);

  await fleet.call('approve', id);
  fleet.startWorker('true', 1, createEnv('two'));
  expect((await fleet.reaches(id, 'confirmation')).withheld).toMatch(/worker-1.*: dist\/state$/);
  await fleet.call('approve', id);
  await fleet.reaches(id, 'done');
  expect(fleet.traces('payments')).toHaveLength(1);
  expect(listLeaks(fleet, id)).toEqual([]);
});

test("a secret in an order, an answer or a failed set-up's output does not reach Temporal", async () => {
  const fleet = await fleetOf({ a: {}, b: {} });
  await expect(fleet.submit('a', '--setup', `echo API_TOKEN=${MARKER} > .env`)).rejects.toThrow(
    '--setup holds a secret',
  );
  expect(await fleet.list()).toEqual([]);

  const { a } = await fleet.submit('a', '--setup', 'echo "file$VALUE" > license; cat license; false');
  const { b } = await fleet.submit('b');
  fleet.startWorker(report({ status: 'blocked' }), 2, createEnv('one'));
  await fleet.until(async () => (await fleet.status(a)).problem?.includes('did not succeed: [redacted'));
  await fleet.reaches(b, 'blocked');
  await expect(fleet.call('resume', b, '--note', `Use API_TOKEN=${MARKER}`)).rejects.toThrow('holds a secret');
  expect([...listLeaks(fleet, a), ...listLeaks(fleet, b)]).toEqual([]);
});

test('a worker refuses to push a ledger that names a file after a secret', async () => {
  const fleet = await fleetOf({ a: {} });
  const { a } = await fleet.submit('--setup', 'echo "file$VALUE" > license');
  fleet.startWorker('touch "$(cat license)"', 1, createEnv('one'));
  await fleet.until(async () => (await fleet.status(a)).problem?.includes('The ledger was not pushed'));
  expect(listLeaks(fleet, a)).toEqual([]);
});

test('a goal is not done on a file that its branch cannot hold', async () => {
  const createGoal = (run: string) =>
    JSON.stringify({ objective: 'Make it so.', criteria: [{ id: 'made', run }], budget: { iterations: 1 } });
  const fleet = await fleetOf(
    {},
    {
      'core/lib.js': 'exports.value = 1;',
      'app/src/main.js': "console.log(require('../../core/lib.js').value);",
      'app/goals/key/goal.yaml': createGoal('test -s config.txt'),
      'app/goals/outside/goal.yaml': createGoal('test "$(node src/main.js)" = 2'),
    },
  );
  const submit = ['fleet', 'submit', '--all', '--yes', '--json'];
  const goals = JSON.parse((await fleet.scratch.launch(submit, { cwd: 'app' }).ended).stdout);
  const agent =
    'if [ $GOALSEAL_GOAL = key ]; then echo "API_TOKEN=$VALUE" > config.txt; else echo "exports.value = 2;" > ../core/lib.js; fi';
  fleet.startWorker(agent, 2, createEnv('one'));
  for (const { id } of goals) {
    await fleet.reaches(id, 'budget');
    expect(JSON.stringify(await fleet.call('ledger', id))).toContain('The branch cannot hold');
    expect(listLeaks(fleet, id)).toEqual([]);
  }
  expect(goals).toHaveLength(2);
});
