import {
  dayOf,
  driftLines,
  nameOfMilestone,
  partsOf,
  progressOf,
  standingOfMilestone,
} from '../../goal/horizon/words.ts';
import { inline } from '../../goal/markup.ts';
import { isSystemError, Refusal } from '../../goal/refusal.ts';
import { nameOf } from '../../goal/state/standing.ts';
import { Memory } from '../../tools/memory/memory.ts';
import type { GoalStatus } from '../inspecting/status.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';
import type { DatedHandOff } from './status.ts';

/** Does nothing for a goal that is no horizon. */
export function writeHorizonNote(project: Project, goal: GoalStatus): void {
  const { slug, title, horizon, updatedAt } = goal;
  if (!horizon) return;
  write(project, `goals-horizons/${slug}.md`, `Horizon ${slug}: ${title}`, [
    `As of ${updatedAt}: ${nameOf(goal)}, ${progressOf(horizon)}`,
    ...horizon.milestones.map((one) => `Milestone ${nameOfMilestone(one)}: ${standingOfMilestone(one)}`),
    ...horizon.assumptions.map(({ number, text }) => `Assumption ${number}: ${text}`),
    ...driftLines(horizon).map((line) => `Drift, ${line}`),
  ]);
}

export function writeHandOffNote(project: Project, slug: string, handOff: DatedHandOff): void {
  const { number, at } = handOff;
  const path = `goals-horizon-sessions/${slug}/${dayOf(at)}-${number}.md`;
  write(
    project,
    path,
    `Hand-off ${number} of ${slug}, ${at}`,
    partsOf(handOff).map((part) => part.join(': ')),
  );
}

function write(project: Project, path: string, heading: string, items: string[]): void {
  const text = `# ${inline(heading)}\n\n${items.map((item) => `- ${inline(item)}\n`).join('')}`;
  try {
    new Memory(toolContextOf(project)).write(path, text);
  } catch (error) {
    // A note is only a view of the ledger, which has the record already.
    if (!(error instanceof Refusal || isSystemError(error))) throw error;
  }
}
