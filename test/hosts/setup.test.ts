import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test, vi } from 'vitest';
import { HOOK_EVENTS } from '../../src/hosts/hooks/events.ts';
import { noteFired } from '../../src/hosts/hooks/fired.ts';
import { chooseTargets } from '../../src/hosts/setup/choose.ts';
import { examineHosts } from '../../src/hosts/setup/examine.ts';
import { HOST_NAMES } from '../../src/hosts/setup/hosts.ts';
import { BY_NAME } from '../../src/hosts/setup/invocation.ts';
import { MARKETPLACE, pluginManifests } from '../../src/hosts/setup/plugin.ts';
import { Project } from '../../src/operations/project.ts';
import { setUp } from '../../src/operations/upkeep/setup.ts';
import { project } from '../support/project.ts';
import { CLI, type Files } from '../support/scratch.ts';

const HOME = '../a hôme';
const CLAUDE = `${HOME}/.claude/settings.json`;
const CODEX = `${HOME}/.codex/config.toml`;
const GEMINI = `${HOME}/.gemini/settings.json`;

const USERS_OWN = {
  [CLAUDE]: '{\n    "env": { "KEY": "not-for-the-screen" },\n    "permissions": { "allow": [] }\n}',
  [CODEX]: '# Mine.\r\nmodel = "x"\r\n\r\n[plugins."other@market"] # too\r\nenabled = true',
  [GEMINI]: '\ufeff{\r\n\t// Mine.\r\n\t"hooks": {\r\n\t\t"AfterAgent": [{ "hooks": [] }] // too\r\n\t},\r\n}\r\n',
  [`${HOME}/.pi/agent/settings.json`]: '{}',
  [`${HOME}/.copilot/mcp-config.json`]: '{"mcpServers":{}}',
  [`${HOME}/.config/opencode/opencode.jsonc`]: '/* Mine. */ { "mcp": { "other": {} } }',
  '.cursor/hooks.json': '{ "version": 1 }\n',
  'AGENTS.md': '# Mine\n\nNo line break at the end.',
};

const BLANK = {
  [CLAUDE]: '',
  [CODEX]: '\n',
  [GEMINI]: '\ufeff\r\n',
  [`${HOME}/.pi/agent/settings.json`]: '{\n}\n',
  [`${HOME}/.copilot/hooks/goalseal.json`]: '',
  [`${HOME}/.config/opencode/opencode.json`]: '',
  '.cursor/hooks.json': '{ }',
  'AGENTS.md': '',
};

function machine(files: Files = {}) {
  const scratch = project(files);
  const here = () => new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' });
  const consent = vi.fn(async () => {});
  const run = async (remove: boolean, hosts: string[]) =>
    setUp(here(), { targets: chooseTargets(here(), hosts, remove), remove }, consent);
  /** Every file and folder but goalseal's own state. */
  const everything = () =>
    Object.fromEntries(
      ['.', HOME]
        .flatMap((top) => readdirSync(scratch.path(top), { recursive: true }).map((name) => `${top}/${name}`))
        .filter((name) => !name.startsWith(`${HOME}/state`))
        .map((name) => [name, statSync(scratch.path(name)).isFile() && scratch.read(name)]),
    );
  return {
    scratch,
    here,
    consent,
    everything,
    add: (...hosts: string[]) => run(false, hosts),
    remove: (...hosts: string[]) => run(true, hosts),
    doctor: (host: string) => examineHosts(here()).find((report) => report.host === host),
  };
}

test.each([{}, USERS_OWN, BLANK])(
  'set-up asks once, a second changes nothing, and removal restores every byte',
  async (files) => {
    const { scratch, consent, everything, add, remove } = machine(files);
    const before = everything();
    await add(...HOST_NAMES);
    const after = everything();
    await add(...HOST_NAMES);

    for (const [name, text] of Object.entries(files)) expect(scratch.read(name)).not.toBe(text);
    expect(everything()).toEqual(after);
    expect(consent).toHaveBeenCalledOnce();
    await remove();
    expect(everything()).toEqual(before);
  },
);

test("the merge keeps the user's entries, comments, line ends and mode", async () => {
  const { scratch, add } = machine(USERS_OWN);
  chmodSync(scratch.path(GEMINI), 0o600);
  symlinkSync(CLI, scratch.path('../bin/goalseal'));
  await add('gemini', 'codex');

  const text = scratch.read(GEMINI);
  const { hooks, mcpServers } = parseJson(text.slice(1));
  expect(text).toMatch(/^\ufeff\{\r\n\t\/\/ Mine\..*\/\/ too/s);
  expect(text + scratch.read(CODEX)).not.toMatch(/[^\r]\n/);
  expect(statSync(scratch.path(GEMINI)).mode & 0o777).toBe(0o600);
  expect(Object.keys(hooks).sort()).toEqual(HOOK_EVENTS.gemini.map(({ event }) => event).sort());
  expect(hooks.AfterAgent).toMatchObject([{ hooks: [] }, { hooks: [{ command: 'goalseal hook gemini' }] }]);
  expect(mcpServers.goalseal).toMatchObject({ command: 'goalseal', args: ['mcp'] });
  expect(Object.keys(parseToml(scratch.read(CODEX)).plugins)).toEqual(['other@market', 'goalseal@goalseal']);
});

test('what the user has, adds or edits is theirs', async () => {
  const { scratch, add, remove } = machine({ [CLAUDE]: '{"statusLine": {"command": "mine"}}' });
  const [claude] = await add('claude', 'codex');
  expect(claude?.changes.filter(({ does }) => does === 'keep')).toMatchObject([{ piece: { at: ['statusLine'] } }]);

  const skill = `${HOME}/.claude/skills/goalseal/skills/goal/SKILL.md`;
  scratch.write({
    [skill]: 'Edited.',
    [CLAUDE]: scratch.read(CLAUDE).replace('goalseal"]', 'goalseal", "Read"]'),
    [CODEX]: `${scratch.read(CODEX)}\n[hooks.state.a]\ntrusted_hash = "b"\n`,
  });
  await remove();

  expect(JSON.parse(scratch.read(CLAUDE))).toEqual({
    statusLine: { command: 'mine' },
    permissions: { allow: ['Read'] },
  });
  expect(parseToml(scratch.read(CODEX))).toEqual({ hooks: { state: { a: { trusted_hash: 'b' } } } });
  expect(scratch.read(skill)).toBe('Edited.');
});

test('hooks that an earlier set-up wrote are replaced, not doubled', async () => {
  const { scratch, add, doctor } = machine();
  await add('gemini');
  expect(scratch.read(GEMINI)).toContain('goalseal.cjs');
  symlinkSync(CLI, scratch.path('../bin/goalseal'));
  expect(doctor('gemini')?.setup).toBe('outdated');
  await add('gemini');

  expect(scratch.read(GEMINI)).not.toContain('goalseal.cjs');
  expect(JSON.parse(scratch.read(GEMINI)).hooks.AfterAgent).toHaveLength(1);
});

test('removal names a settings file that has broken since set-up', async () => {
  const { scratch, add, remove } = machine();
  await add('gemini');
  scratch.write({ [GEMINI]: `${scratch.read(GEMINI)},` });
  await expect(remove()).rejects.toThrow('not valid JSON');
});

test("a host's variable that is empty counts as not set", async () => {
  const { scratch, here } = machine();
  scratch.env.CLAUDE_CONFIG_DIR = '';
  expect(chooseTargets(here(), ['claude'], false)).toMatchObject([{ folder: scratch.path(`${HOME}/.claude`) }]);
});

test('removal works when the record of the set-up is lost', async () => {
  const { scratch, everything, add, remove } = machine(USERS_OWN);
  await add('gemini', 'aider');
  rmSync(scratch.env.GOALSEAL_HOME as string, { recursive: true });
  await remove();

  expect(Object.values(everything()).join()).not.toContain('goalseal');
});

test.each([
  [GEMINI, '{ "a": 1\n "b": 2 }', 'line 2'],
  [GEMINI, '[]', 'not a JSON object'],
  [GEMINI, '{ "hooks": [] }', 'unexpected shape'],
  [GEMINI, Buffer.from('\ufeff{}', 'utf16le'), 'not valid for encoding'],
  [CODEX, 'key = "unclosed', 'not valid TOML'],
  [CODEX, 'plugins = { a = 1 }', 'no room'],
])('nothing is written for any host when %s holds %j', async (name, content, why) => {
  const { everything, add } = machine({ [name]: content });
  const before = everything();
  await expect(add('claude', 'codex', 'gemini')).rejects.toThrow(why);
  expect(everything()).toEqual(before);
});

test("a link in the user's settings or within the project is followed, and one out of the project is refused", async () => {
  const { scratch, add } = machine({ '../dotfiles/claude.json': '{}', [`${HOME}/.claude/keep`]: '', 'CLAUDE.md': '' });
  symlinkSync(scratch.path('../dotfiles/claude.json'), scratch.path(CLAUDE));
  symlinkSync('CLAUDE.md', scratch.path('AGENTS.md'));
  symlinkSync('../dotfiles', scratch.path('.cursor'));
  await add('claude', 'agents-md');

  expect(lstatSync(scratch.path(CLAUDE)).isSymbolicLink()).toBe(true);
  expect(scratch.read('../dotfiles/claude.json')).toContain('statusLine');
  expect(scratch.read('CLAUDE.md')).toContain('goalseal status');
  await expect(add('cursor')).rejects.toThrow('leads out of the project');
});

test('the command previews without the rest of the file, needs a yes from a person, and finds the hosts', async () => {
  const { scratch, everything } = machine({ [CLAUDE]: USERS_OWN[CLAUDE] });
  const before = everything();
  const [unasked, byAgent] = await Promise.all([
    scratch.cli('setup'),
    scratch.launch(['setup', '--yes'], { env: { CLAUDECODE: '1' } }).ended,
  ]);

  expect([unasked.code, byAgent.code]).toEqual([2, 2]);
  expect(unasked.text).toContain('+ settings.json: statusLine');
  expect(unasked.text).not.toContain('not-for-the-screen');
  expect(everything()).toEqual(before);
  expect(await scratch.json('setup', '--yes')).toMatchObject([{ host: 'claude' }]);
  expect((await scratch.cli('doctor')).stdout).toMatch(/Stop +not seen yet/);
});

test('doctor tells a hook that fired from one that is only configured, and names a switch that turns them off', async () => {
  const { scratch, here, add, doctor } = machine();
  await add('claude');
  expect(doctor('claude')?.problems).toEqual([expect.stringContaining('No hook has fired')]);

  noteFired(here().home, 'claude', 'Stop');
  expect(doctor('claude')?.hooks.filter(({ fired }) => fired)).toMatchObject([{ event: 'Stop' }]);
  expect(doctor('claude')?.problems).toEqual([]);

  scratch.write({ '.claude/mine.json': '{"disableAllHooks": true}' });
  symlinkSync('mine.json', scratch.path('.claude/settings.local.json'));
  expect(doctor('claude')?.problems).toEqual([expect.stringContaining('settings.local.json')]);
});

test('the committed plugin is what `npm run plugin` writes', () => {
  for (const [folder, files] of Object.entries({ '.': MARKETPLACE, plugin: pluginManifests(BY_NAME) })) {
    for (const [name, text] of Object.entries(files)) expect(readFileSync(join(folder, name), 'utf8')).toBe(text);
  }
});
