import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { defaultAgentName } from '../../src/agents/drivers.ts';
import { withoutPlaceholders } from '../../src/agents/placeholders.ts';
import { project } from '../support/project.ts';
import { install, installCodex, open, turnIn } from './support.ts';

const onLinux = test.runIf(process.platform === 'linux');

test('the default agent is the first host on PATH', () => {
  const scratch = project();
  expect(() => defaultAgentName(scratch.env)).toThrow(
    'No agent was found on PATH (claude, codex, pi, gemini, opencode)',
  );
  install(scratch, 'codex', '');
  expect(defaultAgentName(scratch.env)).toBe('codex');
  install(scratch, 'claude', '');
  expect(defaultAgentName(scratch.env)).toBe('claude');
});

onLinux.each([
  ['exit 0', true, "Claude Code's sandbox"],
  ['exit 1', false, 'bubblewrap cannot make namespaces here'],
])('Claude Code claims a sandbox only if bubblewrap works: %s', async (bwrap, works, words) => {
  const scratch = project();
  for (const name of ['claude', 'socat', 'bwrap']) install(scratch, name, bwrap);
  const { isolation } = await open(scratch, { name: 'claude' });

  expect(isolation).toEqual({ sandboxed: works, outwardBlocked: works, summary: expect.stringContaining(words) });
});

onLinux("Claude Code's summary names the writes that its settings add", async () => {
  const permissions = { allow: ['Read', 'Edit(~/notes/**)'], additionalDirectories: ['../docs'] };
  const scratch = project({
    '.claude/settings.json': JSON.stringify({ permissions }),
    '.claude/settings.local.json': '{',
  });
  for (const name of ['claude', 'socat', 'bwrap']) install(scratch, name, '');
  const { isolation } = await open(scratch, { name: 'claude' });

  expect(isolation.summary).toContain('further writes: ../docs, Edit(~/notes/**).');
});

const RUN_UNCONFINED = 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"';

test('Codex is refused where its sandbox lets a connection through', async () => {
  const scratch = project();
  installCodex(scratch, '', RUN_UNCONFINED);

  await expect(open(scratch, { name: 'codex' })).rejects.toThrow("Codex's sandbox does not work here");
  expect((await open(scratch, { name: 'codex', network: true })).isolation.outwardBlocked).toBe(false);
});

test('Codex has the network switched off where its proxy does not hold', async () => {
  const scratch = project();
  installCodex(scratch, 'echo "$@" > arguments', `case "$*" in *network_proxy*) ${RUN_UNCONFINED};; esac`);
  await (await open(scratch, { name: 'codex' })).takeTurn(turnIn(scratch));

  expect(scratch.read('arguments')).toContain('"network"={"enabled"=false');
});

test("a sandbox's placeholders are removed, but nothing that was there before or has content", async () => {
  const scratch = project({ '.profile': '' });
  await withoutPlaceholders(scratch.root, ['.profile', '.bashrc', '.git', '.claude', '.vscode'], async () => {
    mkdirSync(scratch.path('.git'));
    scratch.write({ '.bashrc': '', '.claude/hooks': '', '.vscode/tasks.json': '{}', '.keep': '' });
  });

  expect(readdirSync(scratch.root).sort()).toEqual(['.keep', '.profile', '.vscode']);
});
