import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import type { AgentSetting } from '../agent.ts';
import type { Host } from '../host.ts';
import { withoutPlaceholders } from '../placeholders.ts';
import { probe } from '../probe.ts';

export const CODEX: Host = { title: 'Codex', placeholders: ['.git', '.codex', '.agents', '.aws'] };

/** Ways to act that the sandbox does not cover. */
const NO_EXTRAS = ['apps', 'plugins', 'browser_use', 'computer_use'].map((name) => set(`features.${name}`, false));

/** Throws a refusal where Codex's sandbox does not hold, since it would then run no command at all. */
export async function permissionArguments(setting: AgentSetting, program: string): Promise<string[]> {
  if (setting.choice.bypass) return ['--dangerously-bypass-approvals-and-sandbox'];
  const [sandbox, noServers] = await Promise.all([workingSandbox(setting, program), serversOff(setting, program)]);
  return [
    ...sandbox,
    ...NO_EXTRAS,
    noServers,
    // A rule that allows a command runs it outside the sandbox.
    '--ignore-rules',
    set('approval_policy', 'never'),
    // A login shell may reset PATH, and the agent must find the same tools as the checks.
    set('allow_login_shell', false),
    ...(setting.choice.network || setting.maySearch ? [] : [set('web_search', 'disabled')]),
  ];
}

async function workingSandbox(setting: AgentSetting, program: string): Promise<string[]> {
  const { choice, home, root } = setting;
  const profile = (network: boolean): string[] => [
    set('default_permissions', 'goalseal'),
    set('permissions.goalseal', {
      extends: ':workspace',
      filesystem: { ':slash_tmp': 'read', [home]: 'deny' },
      network: { enabled: network, allow_local_binding: true },
    }),
  ];
  // Plain "no network" also forbids calls on local sockets, so that Node's child processes lose their output and a
  // test can open no port. Codex's proxy, with no domain allowed, blocks the outside and breaks neither.
  const proxied = [...profile(true), set('features.network_proxy', true)];
  let complaint = '';
  for (const sandbox of choice.network ? [profile(true)] : [proxied, profile(false)]) {
    const { ok, stderr } = await withoutPlaceholders(root, CODEX.placeholders, () => tryOut(setting, program, sandbox));
    if (ok) return sandbox;
    complaint = stderr;
  }
  throw new Refusal(
    'bad_input',
    `Codex's sandbox does not work here: ${oneLine(complaint, 300)}`,
    'Fix that or update Codex, choose another with --agent, or on a machine that is itself a sandbox, pass --bypass.',
  );
}

/** Succeeds if a command runs in the sandbox, and reaches a port of ours only when the network was asked for. */
async function tryOut(setting: AgentSetting, program: string, sandbox: string[]): ReturnType<typeof probe> {
  const listener = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  const call = `net.connect(${port}, '127.0.0.1', () => process.exit(1)).on('error', () => {})`;
  const command = [process.execPath, '-e', setting.choice.network ? '0' : call];
  return probe(setting, [program, 'sandbox', ...sandbox, '--', ...command]).finally(() => listener.close());
}

/** MCP servers run outside the sandbox, and Codex has no one switch for them all. */
async function serversOff(setting: AgentSetting, program: string): Promise<string> {
  const { ok, stdout, stderr } = await probe(setting, [program, 'mcp', 'list', '--json', ...NO_EXTRAS]);
  if (!ok) throw new Refusal('bad_input', `Codex does not start: ${oneLine(stderr, 300)}`, 'Fix that, and run again.');
  const servers: { name: string }[] = JSON.parse(stdout);
  return set('mcp_servers', Object.fromEntries(servers.map(({ name }) => [name, { enabled: false }])));
}

type Value = string | boolean | { [key: string]: Value };

function set(key: string, value: Value): string {
  return `--config=${key}=${inlineToml(value)}`;
}

function inlineToml(value: Value): string {
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`)}}`;
}
