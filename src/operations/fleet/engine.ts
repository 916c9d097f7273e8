import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import type { Desk, Engine, Protocol, Server } from './protocol.ts';

const PACKAGE = 'goalseal-fleet';
const PROTOCOL: Protocol = 2;
const HOW_TO_GET = `In your clone of goalseal, run \`npm ci --prefix fleet\`, which downloads about 280 MB. See docs/fleet.md.`;

/** Looks beside goalseal, and in its own clone. Never in the project, whose files may be an agent's. */
export function loadEngine(): Engine {
  const require = createRequire(import.meta.url);
  const own = dirname(dirname(require.resolve('#watchdog')));
  const found = [join(own, 'fleet'), join(own, '..', PACKAGE)]
    .map((folder) => join(folder, 'dist', 'engine.cjs'))
    .find(existsSync);
  if (!found) throw new Refusal('unavailable', `The fleet needs the optional package ${PACKAGE}.`, HOW_TO_GET);
  const { engine }: { engine: Engine } = require(found);
  if (engine.protocol === PROTOCOL) return engine;
  throw new Refusal('unavailable', `${found} is for another version of goalseal.`, HOW_TO_GET);
}

export function serverOf(env: NodeJS.ProcessEnv, address?: string): Server {
  return { address: address ?? (env.TEMPORAL_ADDRESS || 'localhost:7233'), env };
}

export function unreachable({ address }: Server, error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : '';
  return new Refusal(
    'unavailable',
    `Temporal at ${address} could not be used: ${oneLine(messageOf(error) + cause, 300)}`,
    'Check --address or TEMPORAL_ADDRESS, and TEMPORAL_NAMESPACE. `temporal server start-dev` starts a server for a trial.',
  );
}

export async function atDesk<Result>(server: Server, work: (desk: Desk) => Promise<Result>): Promise<Result> {
  try {
    const desk = await loadEngine().connect(server);
    return await work(desk).finally(() => desk.close());
  } catch (error) {
    throw unreachable(server, error);
  }
}
