import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setPlan } from '../../src/tools/plan/plan.ts';
import { hasSandbox, KEY, scripted, toolsOf, use } from './scripted-model.ts';

const DONE = { say: 'Finished.' };
const edit = (old_text: string, new_text: string, all?: boolean) =>
  use('edit', { path: 'a.sh', old_text, new_text, all });

test("an edit keeps a file's line ends, mark and mode, says why it cannot be made, and can be undone", async () => {
  const script = [edit('one\ntwo', '$&\n2'), edit('x', 'y'), edit('nine', ''), edit('x', 'y', true), use('undo'), DONE];
  const { scratch, server, takeTurn } = await scripted(script, { 'a.sh': '\uFEFFone\r\ntwo\r\nx x\r\n' });
  chmodSync(scratch.path('a.sh'), 0o750);
  await takeTurn();
  expect(server.toolResults.map((text) => text.split(/\. |\n/)[0])).toEqual([
    'Saved a.sh.',
    'old_text occurs 2 times',
    'old_text is not in the file',
    'Saved a.sh.',
    'Took back: edit a.sh',
  ]);
  expect([scratch.read('a.sh'), statSync(scratch.path('a.sh')).mode & 0o777]).toEqual([
    '\uFEFF$&\r\n2\r\nx x\r\n',
    0o750,
  ]);
});

test('search honours ignore rules, and a long result is stored behind a preview that has its end', async () => {
  const long = "node -e \"console.log('x\\n'.repeat(30000) + 'the end'); process.exitCode = 3\"";
  const files = { 'src/a.js': 'let fare;', 'b.log': 'fare', 'node_modules/c/c.js': 'fare', '.gitignore': '*.log' };
  const script = [
    use('search', { pattern: 'FAR[e]', ignore_case: true }),
    use('search', { pattern: '(' }),
    use('shell', { command: long }),
    DONE,
  ];
  const { server, takeTurn } = await scripted(script, files);
  await takeTurn();
  const [found, refused, preview = ''] = server.toolResults;
  expect([found, refused]).toEqual(['src/a.js:1:let fare;', expect.stringContaining('The search failed')]);
  expect(preview).toMatch(/restore_tool_result with id \w{16}.*the end\n\[exit code 3\]$/s);
  expect(preview.length).toBeLessThanOrEqual(2000);
});

test("a third file needs a plan, and the planner's does not count", async () => {
  const write = (path: string) => use('write', { path, text: '' });
  const script = [write('a'), write('b/b'), write('c'), use('plan', { steps: ['Make c'] }), write('c'), DONE];
  const { scratch, server, home, takeTurn } = await scripted(script);
  setPlan({ root: scratch.root, home, env: {} }, ['A turn of the agent'], 'planner');
  await takeTurn();
  expect([server.toolResults[2], scratch.has('c')]).toEqual([expect.stringContaining('needs a plan'), true]);
});

test("the file tools keep to the project, out of git's and goalseal's files, and do not show the key", async () => {
  const paths = [
    '../outside',
    'link/outside',
    '.git/hooks/pre-commit',
    'sub/.git/config',
    'goals/x/goal.yaml',
    '.mcp.json',
  ];
  const writes = paths.map((path) => use('write', { path, text: '' }));
  const script = [...writes, use('read', { path: 'link/private' }), use('read', { path: '.env' }), DONE];
  const { scratch, server, takeTurn } = await scripted(script, { '../private': 'mine', '.env': `KEY=${KEY}` });
  symlinkSync(scratch.base, scratch.path('link'));
  await takeTurn();
  expect(server.toolResults).toEqual([
    ...paths.map(() => expect.stringContaining('You may not write')),
    expect.stringContaining('outside what you may read'),
    expect.stringMatching(/^1\tKEY=\[redacted [^\]]+\]\n$/),
  ]);
  expect(paths.filter((path) => scratch.has(path))).toEqual([]);
});

test.skipIf(!hasSandbox)('a command writes only in the project, and sees no network, state or key', async () => {
  const { scratch, server, home, takeTurn } = await scripted([], { '.git/config': '' });
  scratch.write({ [join(home, 'private')]: 'mine' });
  Object.assign(scratch.env, { COPY: `Bearer ${KEY}`, AWS_BEARER_TOKEN_BEDROCK: 'dummy-key-of-another' });
  const reach = `node -e "fetch('${server.url}').then(() => console.log('reached'), () => console.log('offline'))"`;
  const command = `exec 2>/dev/null; touch made ../outside "$TMPDIR/t"; echo x > .git/config; cat "$GOALSEAL_HOME/private"; env | grep -c dummy-key; ${reach}`;
  server.script = [use('shell', { command }), DONE, use('shell', { command: reach }), DONE];
  await takeTurn({ bypass: false });
  expect(server.toolResults).toEqual([
    process.platform === 'linux' ? '0\noffline\n[exit code 0]' : expect.stringMatching(/^0\n/),
  ]);
  expect(['made', '../outside', '../turn/tmp/t'].map((path) => scratch.has(path))).toEqual([true, false, true]);
  expect(scratch.read('.git/config')).toBe('');

  await takeTurn({ bypass: false, network: true });
  expect(server.toolResults).toEqual(['reached\n[exit code 0]']);
});

test('in a reasoning phase it can only look, and delivers its document through the report tool', async () => {
  const document = JSON.stringify({ verdict: 'push_back', reasons: [{ file: 'a.js', why: 'It is "wrong".' }] });
  const script = [{ say: 'It is wrong.' }, use('report', { json: '[' }), use('report', { json: document })];
  const { scratch, server, takeTurn } = await scripted(script);
  expect((await takeTurn({}, { env: { GOALSEAL_PHASE: 'review' } })).ending).toEqual({ kind: 'finished' });
  expect([scratch.read('../turn/report.json'), server.calls.length]).toEqual([document, 3]);
  expect(server.calls.flatMap(toolsOf).filter((name) => /^(?:edit|write|shell|undo|rewind_task)$/.test(name))).toEqual(
    [],
  );
});

test.skipIf(!hasSandbox)(
  'with a sandbox it has a shell there too, which cannot write, and neither can a sub-agent',
  async () => {
    const script = [
      use('shell', { command: 'touch a' }),
      use('spawn_agent', { task: 'x', write: ['src'] }),
      use('report', { json: '{}' }),
    ];
    const { scratch, server, takeTurn } = await scripted(script);
    await takeTurn({ bypass: false }, { env: { GOALSEAL_PHASE: 'orient' } });
    expect(server.toolResults).toEqual([
      expect.stringContaining('exit code 1'),
      expect.stringContaining('may not write'),
    ]);
    expect(scratch.has('a')).toBe(false);
  },
);
