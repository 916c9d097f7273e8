import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import type { Access } from '../access.ts';
import type { NetworkSetup } from '../network/filtered-network.ts';
import type { Gateway } from '../network/gateway.ts';
import { type ProcessEnding, type ProcessRequest, runProcess } from '../run-process.ts';
import type { Sandbox } from '../sandbox.ts';
import { type Confinement, getConfinedEnvironment, type ReplacedFile } from './confinement.ts';

const FIRST_EXTRA_DESCRIPTOR = 3;

export interface ConfinedEnding {
  ending: ProcessEnding;
  /** The hosts that the command looked up or asked the proxy for, and was refused. */
  blockedHosts: string[];
}

/** `accessHint` says what a failed command appears to have lacked, as a clause to append to a message. */
export type CommandEnding = ProcessEnding & { accessHint?: string };

type ConfinedRequest = ProcessRequest & { access: readonly Access[] };

/** Runs a command under `confinement` and the rules in `access`. Without a sandbox, only variables are withheld. */
export async function runConfined(confinement: Confinement, request: ConfinedRequest): Promise<ConfinedEnding> {
  const { sandbox, withheld, network } = confinement;
  const env = getConfinedEnvironment(request.env, withheld);
  if (!sandbox) return { ending: await runProcess({ ...request, env }), blockedHosts: [] };

  let gateway: Gateway | undefined;
  let setup: NetworkSetup = {
    limits: { offline: network !== 'open' },
    launcher: 'exec "$@"',
    env: {},
    files: {},
    descriptors: [],
  };
  if (typeof network === 'object') {
    // Loaded late, so that a command which runs no check does not pay for Node's HTTP module.
    const [{ Gateway }, { setUpFilteredNetwork }] = await Promise.all([
      import('../network/gateway.ts'),
      import('../network/filtered-network.ts'),
    ]);
    gateway = new Gateway(network);
    setup = await setUpFilteredNetwork(sandbox, gateway, env);
  }
  const files = [
    ...confinement.replacedFiles,
    ...Object.entries(setup.files).map(([path, content]): ReplacedFile => ({ path, mode: 'hide', content })),
  ];
  const confined = { ...request, env: { ...env, ...setup.env }, access: [...confinement.rules, ...request.access] };
  try {
    const ending = await (sandbox.canMount ? runWithMounts : runWithCopies)(sandbox, setup, files, confined);
    return { ending, blockedHosts: [...(gateway?.blockedHosts ?? [])] };
  } finally {
    setup.close?.();
    gateway?.close();
  }
}

function wrapRequest(sandbox: Sandbox, { launcher, limits }: NetworkSetup, request: ConfinedRequest): ProcessRequest {
  const { command, cwd, access } = request;
  const argv = typeof command === 'string' ? ['/bin/sh', '-c', command] : command;
  return { ...request, command: [...sandbox.wrap(launcher, cwd, access, limits), '/bin/sh', ...argv] };
}

/** The content goes through pipes: a temporary file could be swapped by another command before it is mounted. */
function runWithMounts(
  sandbox: Sandbox,
  setup: NetworkSetup,
  files: readonly ReplacedFile[],
  request: ConfinedRequest,
): Promise<ProcessEnding> {
  const firstDescriptor = FIRST_EXTRA_DESCRIPTOR + setup.descriptors.length;
  const mounts = files.map((file, index): Access => ({ ...file, descriptor: firstDescriptor + index }));
  return runProcess({
    ...wrapRequest(sandbox, setup, { ...request, access: [...request.access, ...mounts] }),
    extraDescriptors: [...setup.descriptors, ...files.map(() => 'pipe' as const)],
    onSpawn(child: ChildProcess): void {
      for (const [index, { content }] of files.entries()) {
        (child.stdio.at(firstDescriptor + index) as Writable).on('error', () => {}).end(content);
      }
      setup.attach?.(child);
    },
  });
}

async function runWithCopies(
  sandbox: Sandbox,
  setup: NetworkSetup,
  files: readonly ReplacedFile[],
  request: ConfinedRequest,
): Promise<ProcessEnding> {
  const directory = mkdtempSync(join(tmpdir(), 'goalseal-'));
  try {
    const env = { ...request.env };
    for (const { variable, content } of files) {
      if (!variable) continue;
      env[variable] = join(directory, variable);
      writeFileSync(join(directory, variable), content, { mode: 0o600 });
    }
    return await runProcess(wrapRequest(sandbox, setup, { ...request, env, access: [...request.access, ...files] }));
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
