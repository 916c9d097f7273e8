import { onTestFinished } from 'vitest';
import type { Turn } from '../../src/agents/agent.ts';
import { openAgent } from '../../src/agents/drivers.ts';
import type { AgentChoice } from '../../src/goal/state/turn.ts';
import { toolboxAt } from '../../src/operations/tools/toolbox.ts';
import { findSandbox } from '../../src/process/sandbox.ts';
import { type Call, ModelServer, type Script } from '../../test-hosts/model/server.ts';
import type { Body, Reply } from '../../test-hosts/model/wire.ts';
import { project } from '../support/project.ts';
import type { Files } from '../support/scratch.ts';
import { turnIn } from './support.ts';

export const KEY = 'dummy-key-0123456789';
export const hasSandbox = findSandbox(process.env, process.cwd()) !== null;

export const MODELS = {
  anthropic: 'anthropic/claude-sonnet-4-5',
  openai: 'openai/gpt-5',
  google: 'google/gemini-2.5-pro',
  compatible: 'compatible/local',
};

export const use = (name: string, input: object = {}): Reply => ({ tool: { name, input } });

/** A project whose every provider is the same scripted server on a loopback port. */
export async function scripted(script: Script, files: Files = {}) {
  const scratch = project(files, ['bwrap']);
  const server = await new ModelServer(script).listen();
  onTestFinished(() => server.close());
  for (const name of ['ANTHROPIC', 'OPENAI', 'GEMINI', 'OPENAI_COMPATIBLE']) scratch.env[`${name}_API_KEY`] = KEY;
  for (const name of ['ANTHROPIC', 'OPENAI', 'GOOGLE_GEMINI', 'OPENAI_COMPATIBLE'])
    scratch.env[`${name}_BASE_URL`] = server.url;
  const { root, env } = scratch;
  const home = env.GOALSEAL_HOME as string;

  async function takeTurn(choice: Partial<AgentChoice> = {}, { env: more, ...turn }: Partial<Turn> = {}) {
    const agent = await openAgent({
      choice: { name: 'api', model: MODELS.anthropic, bypass: true, ...choice },
      root,
      home,
      env,
      checks: [],
      toolboxFor: async (turnEnv) => toolboxAt(root, { cwd: root, env: turnEnv, channel: 'cli' }),
    });
    const usual = turnIn(scratch, { allowance: capped({ tokens: 1e8 }), ...turn });
    return agent.takeTurn({ ...usual, env: { ...usual.env, ...more } });
  }
  return { scratch, server, home, takeTurn };
}

export function capped(caps: { tokens?: number; microUsd?: number }) {
  return { iterations: 1, ms: 60_000, tokens: null, microUsd: null, ...caps };
}

export function toolsOf({ body }: Call): string[] {
  return body.tools
    .flatMap((tool: Body) => tool.functionDeclarations ?? tool.function ?? tool)
    .map(({ name }: Body) => name);
}
