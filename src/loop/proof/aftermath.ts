import { changedHostConfig, readHostConfig } from '../../agents/host-config.ts';
import type { TurnIntent, TurnResult } from '../../goal/state/turn.ts';
import { listOf } from '../../goal/text.ts';
import { summarizeExcludedChanges } from '../../goal/views/excluded-changes.ts';
import { matcherFor } from '../../workspace/globs.ts';
import { folderIdentity } from '../../workspace/project.ts';
import { findClosingSnapshot, recordAttribution } from '../attribution/attribute-turn.ts';
import type { Goal } from '../goal.ts';
import { scanAfterTurn } from './excluded-files.ts';

const PATHS_KEPT = 8;

export const FOLDER_SWAPPED = 'The project folder was moved, removed or swapped for another during the run.';

export function isInPlace({ root, chain }: Goal): boolean {
  return folderIdentity(root) === chain.entry.folder;
}

/** What a turn did to the files, and whether it kept within its bounds. `lastHeartbeatAt` is given if its runner died. */
export async function aftermathOf(
  goal: Goal,
  intent: TurnIntent,
  lastHeartbeatAt?: number,
): Promise<Pick<TurnResult, 'snapshot' | 'changed' | 'excluded' | 'attribution' | 'trespass'>> {
  if (!isInPlace(goal))
    return { snapshot: intent.snapshot, changed: { paths: [], total: 0 }, trespass: FOLDER_SWAPPED };
  const closingSnapshot = lastHeartbeatAt === undefined ? undefined : findClosingSnapshot(goal, intent.id);
  const current = await goal.snapshots.take();
  const snapshot = closingSnapshot ?? current;
  const span = { turnId: intent.id, from: intent.snapshot, to: snapshot, lastHeartbeatAt };
  const { attribution, paths, agentPaths } = await recordAttribution(goal, span, current);
  const { changes, scopedPaths } = await scanAfterTurn(
    goal,
    intent.step?.by === 'command' ? 'command' : 'agent',
    agentPaths,
    intent.id,
    lastHeartbeatAt,
  );
  return {
    snapshot,
    // After a phase, any change makes the evidence stale.
    changed: summariseChanges(intent.phase ? paths : agentPaths),
    attribution,
    excluded: summarizeExcludedChanges(changes),
    trespass:
      hostConfigTrespass(goal, intent.hostConfig) ?? scopeTrespass(goal, intent, [...agentPaths, ...scopedPaths]),
  };
}

export function summariseChanges(paths: readonly string[]): TurnResult['changed'] {
  return { paths: paths.slice(0, PATHS_KEPT), total: paths.length };
}

export function hostConfigTrespass({ root, env }: Goal, before: Record<string, string>): string | null {
  const changed = changedHostConfig(before, readHostConfig(root, env));
  return changed.length > 0
    ? `An agent host's configuration, which can run commands, changed: ${listOf(changed)}.`
    : null;
}

export function scopeTrespass(
  { contract }: Goal,
  { phase, step }: Pick<TurnIntent, 'phase' | 'step'>,
  paths: string[],
): string | null {
  if (phase && paths.length > 0) return `Only act may change the workspace, and ${phase} changed ${listOf(paths)}.`;
  // The scope is the agent's. A signed command, like a check, writes where it must.
  if (!contract.scope || step?.by === 'command') return null;
  const isInScope = matcherFor(contract.scope);
  const outside = paths.filter((path) => !isInScope(path));
  return outside.length > 0 ? `Files outside the scope changed: ${listOf(outside)}.` : null;
}
