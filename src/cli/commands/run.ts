import { Refusal } from '../../goal/refusal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import type { GoalStatus } from '../../operations/inspecting/status.ts';
import { type DemoPlace, demo, type Example } from '../../operations/running/demo.ts';
import { resume } from '../../operations/running/resume.ts';
import { type RunRequest, run } from '../../operations/running/run.ts';
import { start } from '../../operations/running/start.ts';
import { watchGoal } from '../../operations/running/tick.ts';
import { caller, project } from '../caller.ts';
import { mode } from '../mode.ts';

import {
  type AccessFlags,
  type AgentFlags,
  BATCH_OPTIONS,
  getGrants,
  type OutlineFlags,
  wishOf,
} from '../syntax/options.ts';
import { consentTo, offer } from '../terminal/consent.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { result, say } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { requestAccess } from '../terminal/request-access.ts';
import { signingView } from '../views/contract.ts';
import { demoEndView, demoIntroView } from '../views/demo.ts';
import { handOffView } from '../views/status.ts';
import { outlineOf } from './new.ts';
import type { BatchFlags } from './run-all.ts';

export function requestOf(flags: AgentFlags, watch: Watcher): RunRequest {
  return { agent: wishOf(flags), wait: flags.wait ?? true, watch, interrupts };
}

/** Every ending prints a hand-off, and only `done` exits 0. */
async function handOff<Ending extends GoalStatus>(
  flags: AgentFlags,
  work: (request: RunRequest) => Promise<Ending>,
  render: (ending: Ending) => string = handOffView,
): Promise<void> {
  const ending = await watching((watch) => work(requestOf(flags, watch)));
  result(ending, render);
  process.exitCode = exitCodeOf(ending);
}

export function exitCodeOf({ status }: GoalStatus): number {
  return status === 'done' ? 0 : status === 'waiting' ? 3 : 4;
}

function wantsNewTests(): Promise<boolean> {
  return offer('Every check passes already. Require new tests that fail today and pass at the end?');
}

export async function startCommand(objective: string, flags: OutlineFlags & AccessFlags & AgentFlags): Promise<void> {
  const outline = await outlineOf(objective, flags);
  const consent = consentTo('Sign it, and start?', signingView);
  await handOff(flags, (request) =>
    start(project(), { ...request, outline, consent, wantsNewTests, grants: getGrants(flags), requestAccess }),
  );
}

type RunFlags = AgentFlags & BatchFlags & { worktree?: boolean; once?: boolean; watch?: boolean; all?: boolean };

export async function runCommand(slug: string | undefined, flags: RunFlags): Promise<void> {
  if (flags.all && slug !== undefined) {
    throw new Refusal('bad_input', '--all runs every goal, so it takes no name.', 'Leave out one or the other.');
  }
  if (flags.all)
    return (await import('./run-all.ts')).runAllCommand(
      requestOf(flags, () => {}),
      flags,
    );
  const stray = BATCH_OPTIONS.map((option) => option.attributeName()).find((name) => name in flags);
  if (stray) {
    const next = "Add --all. One goal's budget is in its goal file.";
    throw new Refusal('bad_input', `--${stray} applies only to \`run --all\`.`, next);
  }
  const how = { slug, worktree: flags.worktree, through: flags.once ? 'iteration' : undefined } as const;
  return handOff(flags, (request) => (flags.watch ? watchGoal : run)(project(), { ...request, ...how }));
}

export function resumeCommand(slug: string | undefined, flags: AgentFlags & { note?: string }): Promise<void> {
  return handOff(flags, (request) => resume(project(), { ...request, slug, note: flags.note }));
}

export function demoCommand(example: Example, flags: AgentFlags): Promise<void> {
  mode.yes = true;
  const consent = consentTo('', signingView);
  const introduce = (place: DemoPlace): void => say(demoIntroView(place));
  return handOff(flags, (request) => demo(caller(), { ...request, example, consent, introduce }), demoEndView);
}
