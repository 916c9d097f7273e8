import { locate } from '../../workspace/locate.ts';
import type { AgentSetting } from '../agent.ts';
import { probe } from '../probe.ts';
import { readLoosened } from './user-settings.ts';

/** What is left out schedules work, messages other sessions, or moves the work out of the project folder. */
const WORKING_TOOLS = 'Agent Bash Edit Glob Grep NotebookEdit Read Skill TaskStop Write'.split(' ');
const WEB_TOOLS = ['WebFetch', 'WebSearch'];

/** Null where Claude Code's sandbox can start. */
export async function whyNoSandbox(setting: AgentSetting): Promise<string | null> {
  if (process.platform === 'darwin') return null;
  if (process.platform !== 'linux') return 'Claude Code has none on this system';
  const bwrap = locate('bwrap', setting.env);
  if (!bwrap || !locate('socat', setting.env)) return 'install bubblewrap and socat to get one';
  const namespaces = '--ro-bind / / --dev /dev --proc /proc --unshare-user --unshare-pid --unshare-net'.split(' ');
  const { ok } = await probe(setting, [bwrap, ...namespaces, process.execPath, '--version']);
  return ok ? null : 'bubblewrap cannot make namespaces here';
}

export function permissionArguments(setting: AgentSetting, scratch: string, hasSandbox: boolean): string[] {
  const { choice, home, checks } = setting;
  if (choice.bypass) return ['--dangerously-skip-permissions', settingsArgument({ sandbox: { enabled: false } })];
  const web = choice.network ? WEB_TOOLS : setting.maySearch ? ['WebSearch'] : [];
  const commands = hasSandbox ? ['Bash'] : checks.flatMap(commandRules);
  // Commands that the user exempts from the sandbox would run outside it with nobody asked, so they are refused.
  const exempt = hasSandbox ? readLoosened(setting).commands.flatMap(commandRules) : [];
  const homePattern = patternFor(home);
  return [
    '--permission-mode=acceptEdits',
    '--permission-prompts=none',
    // MCP servers run outside the sandbox.
    '--strict-mcp-config',
    `--tools=${[...WORKING_TOOLS, ...web]}`,
    `--add-dir=${scratch}`,
    // Settings that the host finds invalid are dropped in silence, so the right to run commands travels with the sandbox.
    settingsArgument({
      permissions: {
        allow: [...commands, ...web],
        deny: [...exempt, rule('Read', homePattern), rule('Edit', homePattern)],
      },
      sandbox: hasSandbox ? sandboxFor(setting) : { enabled: false },
    }),
  ];
}

function sandboxFor({ choice, home }: AgentSetting): object {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    filesystem: { disabled: false, denyRead: [home], denyWrite: [home] },
    // Tests often listen on a local port. Denying every domain outranks any that the user's settings allow.
    network: { allowLocalBinding: true, [choice.network ? 'allowedDomains' : 'deniedDomains']: ['*'] },
  };
}

/** Claude Code matches a Windows path in its POSIX form, in which C:\ is /c/. */
export function patternFor(folder: string): string {
  const isOnDrive = /^[a-z]:\\/i.test(folder);
  const path = isOnDrive ? `/${folder.charAt(0).toLowerCase()}${folder.slice(2).replaceAll('\\', '/')}` : folder;
  return `/${path.replace(/[*?[\]]/g, '\\$&')}/**`;
}

/** The command as it stands, and with further arguments. */
function commandRules(command: string): string[] {
  return [rule('Bash', command), rule('Bash', `${command} *`)];
}

function rule(tool: string, content: string): string {
  return `${tool}(${content.replace(/[\\()]/g, '\\$&')})`;
}

function settingsArgument(settings: object): string {
  return `--settings=${JSON.stringify(settings)}`;
}
