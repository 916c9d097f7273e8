import assert from 'node:assert/strict';
import type { Command } from '../src/goal/machine/commands.ts';
import type { Chain } from '../src/ledger/chain.ts';
import { digestOf } from '../src/ledger/digest.ts';
import { Project } from '../src/operations/project.ts';
import type { Scratch } from '../test/support/scratch.ts';
import { actorFor, commands, contractOf, iteration } from '../test/support/story.ts';

/** Keys for a goal that nothing halts. */
export const ENDLESS = { budget: { iterations: 1e6, time: '1000h' }, 'stall-after': 1e6 };

export function projectIn({ root, env }: Scratch): Project {
  return new Project({ cwd: root, env, channel: 'cli' });
}

export function tell(chain: Chain, ...story: Command[]): void {
  for (const command of story) chain.execute(command, actorFor(chain.state, command));
}

/** A running goal with at least this many events. They go through the real core, but no agent or check runs. */
export function goalWithHistory(scratch: Scratch, project: Project, slug: string, events: number): Chain {
  const contract = contractOf(ENDLESS);
  const file = JSON.stringify(contract);
  scratch.write({ [`${project.root}/goals/${slug}/goal.yaml`]: file });
  const sign = commands.sign(contract);
  assert(sign.type === 'sign');
  const chain = project.enrol(slug);
  project.database.transaction(() => {
    tell(chain, { ...sign, signature: { ...sign.signature, file: digestOf(file) } }, commands.beginRun());
    while (chain.head().seq < events) tell(chain, ...iteration());
  });
  assert.equal(chain.state.standing.status, 'running');
  return chain;
}
