import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import type { Isolation, TurnEnding } from '../goal/state/turn.ts';
import { listOf } from '../goal/text.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import type { Access } from '../process/access.ts';
import { type Confinement, createConfinement, type ReplacedFile } from '../process/confinement/confinement.ts';
import { runConfined } from '../process/confinement/run-confined.ts';
import type { ProcessEnding, ProcessRequest } from '../process/run-process.ts';
import { findSandbox, type Sandbox } from '../process/sandbox.ts';
import type { AgentSetting, Turn } from './agent.ts';
import { type HostSession, isolationUnder, runHost } from './host.ts';
import { IN_PROJECT, xdgFolder } from './host-files.ts';
import { namesIn } from './json-lines.ts';
import { getModelAllowances, type ModelSettings } from './model-access.ts';

/** A host with no sandbox that could be relied on. */
export interface BareHost {
  title: string;
  /** Folders that it must be able to write to. */
  folders: readonly string[];
  /** The names in those folders that it rewrites as it works. Whatever else is there stays read-only. */
  records: RegExp;
  modelSettings: ModelSettings;
}

export interface Enclosure {
  isolation: Isolation;
  run(turn: Turn, session: HostSession): Promise<TurnEnding>;
}

/** Puts the whole host in goalseal's sandbox. It gets what a check gets, and its model's endpoint and key. */
export function enclose(bare: BareHost, setting: AgentSetting): Enclosure {
  const { choice, root, env } = setting;
  const host = { title: bare.title, placeholders: [] };
  if (choice.bypass) {
    return {
      isolation: isolationUnder(host, choice),
      run: (turn: Turn, session: HostSession): Promise<TurnEnding> => runHost(host, setting, turn, session),
    };
  }
  const sandbox = findSandbox(env, root);
  if (!sandbox) {
    throw new Refusal(
      'bad_input',
      `${bare.title} runs commands unasked, and there is no sandbox here to put it in.`,
      'Install bubblewrap on Linux, choose another with --agent, or pass --bypass to run it with your rights.',
    );
  }
  const isOpen = Boolean(choice.network || setting.allowances?.hosts.includes('*') || !sandbox.canIsolateNetwork);
  const writes = 'it writes only to the project, a temporary folder and its own records';
  const outward = isOpen
    ? 'the network is open, so its own push or deploy is not blocked'
    : 'it reaches only its model, localhost, package registries and allow-net, so its own push or deploy is blocked';
  return {
    isolation: {
      sandboxed: true,
      outwardBlocked: !isOpen,
      summary: `${bare.title} in ${sandbox.name}: ${writes}; ${outward}.`,
    },
    async run(turn: Turn, session: HostSession): Promise<TurnEnding> {
      const access = accessFor(bare, setting, turn);
      const confinement = getHostConfinement(bare, { ...setting, env: turn.env }, sandbox);
      // A settings file that the agent created would choose the endpoints and keys of its next run.
      const missingFiles = Object.entries(bare.modelSettings.userFiles)
        .filter(([path]) => !existsSync(path) && bare.folders.includes(dirname(path)))
        .map(([path, content]): ReplacedFile => ({ path, mode: 'read', content, mayBeMissing: true }));
      const replacedFiles = [...confinement.replacedFiles, ...missingFiles];
      let blockedHosts: string[] = [];
      const start = async (request: ProcessRequest): Promise<ProcessEnding> => {
        const result = await runConfined({ ...confinement, replacedFiles }, { ...request, access });
        blockedHosts = result.blockedHosts;
        return result.ending;
      };
      const env = {
        ...session.env,
        GOALSEAL_STATE_HIDDEN: '1',
        TMPDIR: turn.scratch,
        npm_config_cache: join(turn.scratch, 'npm-cache'),
      };
      const placeholders = missingFiles.map(({ path }) => relative(root, path));
      const ending = await runHost({ ...host, placeholders }, setting, turn, { ...session, env, start });
      if (ending.kind !== 'failed' || blockedHosts.length === 0) return ending;
      const hint = `The sandbox blocked ${listOf(blockedHosts, 5)}. If its model is there, sign that under allow-net, or pass --network.`;
      return { ...ending, message: `${ending.message} ${redactSecrets(hint, turn.env)}` };
    },
  };
}

function getHostConfinement(
  { folders, modelSettings }: BareHost,
  setting: AgentSetting,
  sandbox: Sandbox,
): Confinement {
  const { choice, root, env, allowances: granted } = setting;
  const model = getModelAllowances(modelSettings, setting);
  const allowances = {
    hosts: [...model.hosts, ...(granted?.hosts ?? []), ...(choice.network ? ['*'] : [])],
    variables: [...model.variables, ...(granted?.variables ?? [])],
    paths: [...folders, ...model.paths, ...(granted?.paths ?? [])],
  };
  return createConfinement({ sandbox, root, env, allowances });
}

function accessFor({ folders, records }: BareHost, setting: AgentSetting, { scratch }: Turn): Access[] {
  const { root, home, hidden = [], env } = setting;
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  const settings = folders.flatMap((folder) =>
    namesIn(folder)
      .filter((name) => !records.test(name))
      .map((name) => join(folder, name)),
  );
  // These hold commands that would later run outside the sandbox. OpenCode would also edit its own as it starts.
  const inProject = ['.git', ...IN_PROJECT].map((name) => join(root, name));
  return [
    // Checks can write here, so a link in place of a host's cache must not be trusted.
    { path: xdgFolder(env, 'CACHE', ''), mode: 'read' },
    ...[root, scratch, ...folders].map((path): Access => ({ path, mode: 'write' })),
    ...[...inProject, ...settings].map((path): Access => ({ path, mode: 'read' })),
    ...[home, ...hidden].map((path): Access => ({ path, mode: 'hide' })),
  ];
}
