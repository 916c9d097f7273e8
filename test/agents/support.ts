import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Turn } from '../../src/agents/agent.ts';
import { openAgent } from '../../src/agents/drivers.ts';
import type { Spend } from '../../src/goal/state/budget.ts';
import type { AgentChoice } from '../../src/goal/state/turn.ts';
import type { Scratch } from '../support/scratch.ts';

export const jsonLines = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Collects what a driver tells the live view. */
export function watcher() {
  const activity: string[] = [];
  const tokens: (number | null)[] = [];
  return {
    activity,
    tokens,
    onActivity: (text: string) => void activity.push(text),
    onSpend: (spend: Spend) => void tokens.push(spend.tokens),
  };
}

/** Puts a shell script on the scratch PATH, in place of a real program. */
export function install(scratch: Scratch, name: string, script: string) {
  const path = join(scratch.env.PATH as string, name);
  scratch.write({ [path]: `#!/bin/sh\n${script}\n` });
  chmodSync(path, 0o755);
}

/** A stand-in that answers a driver's questions as Codex would, and runs `turn` for a turn. */
export function installCodex(scratch: Scratch, turn: string, sandbox = 'exit 0') {
  install(scratch, 'codex', `case $1 in\nmcp) echo '[]';;\nsandbox) ${sandbox};;\n*) ${turn}\n;;\nesac`);
}

export function open({ root, env }: Scratch, choice: AgentChoice) {
  return openAgent({ choice, root, env, home: env.GOALSEAL_HOME as string, checks: ['npm test'] });
}

export function turnIn(scratch: Scratch, overrides: Partial<Turn> = {}): Turn {
  const folder = scratch.path('../turn');
  mkdirSync(folder, { recursive: true });
  return {
    briefing: 'Make it so.',
    env: { ...scratch.env, GOALSEAL_REPORT: join(folder, 'report.json') },
    scratch: folder,
    allowance: { iterations: 1, ms: 60_000, tokens: null, microUsd: null },
    signal: new AbortController().signal,
    ...watcher(),
    ...overrides,
  };
}
