import { barToHorizon } from '../../goal/horizon/decide.ts';
import type { HandOff } from '../../goal/horizon/record.ts';
import type { HorizonView } from '../../goal/horizon/view.ts';
import { Refusal } from '../../goal/refusal.ts';
import { isFinal, nameOf } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import { getJson } from '../../ledger/blobs.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import type { Project } from '../project.ts';

export type DatedHandOff = HandOff & { number: number; at: string; by: string };

export interface HorizonStatus extends GoalStatus {
  horizon: HorizonView;
  /** The latest few, newest first. All of them are notes in memory. */
  handOffs: DatedHandOff[];
  blockers: string[];
}

/** The horizon that was named, or else the only open one. Other goals don't count. */
export function pickHorizon(project: Project, named: string | undefined): string {
  const all = project.slugs.filter((slug) => project.stateOf(slug).terms.horizon);
  const open = all.filter((slug) => !isFinal(project.stateOf(slug).standing));
  const candidates = open.length > 0 ? open : all;
  if (named === undefined && candidates.length > 1) {
    throw new Refusal('bad_input', `There are several horizons: ${listOf(candidates)}.`, 'Name the one that you mean.');
  }
  const slug = named === undefined ? candidates[0] : project.pick(named);
  if (slug === undefined) {
    const next = 'Give a goal `milestones` and a `target`, and have a person sign it.';
    throw new Refusal('not_found', `${project.root} has no signed horizon.`, next);
  }
  const bar = barToHorizon(project.stateOf(slug));
  if (bar) throw bar;
  return slug;
}

export async function horizonStatus(project: Project, named?: string): Promise<HorizonStatus> {
  const slug = pickHorizon(project, named);
  const goal = (await status(project, slug)) as GoalStatus & { horizon: HorizonView };
  const handOffs = (project.stateOf(slug).horizon?.handOffs ?? [])
    .map(({ number, at, by, digest }) => ({
      number,
      at: formatTime(at),
      by,
      ...getJson<HandOff>(project.database, digest),
    }))
    .reverse();
  const linked = new Set(goal.horizon.milestones.flatMap(({ goals }) => goals.map((other) => other.slug)));
  const stuck = [slug, ...linked].flatMap((name) => {
    const { standing } = project.stateOf(name);
    const isStuck = ['waiting', 'halted', 'paused', 'cancelled'].includes(standing.status);
    return isStuck ? `${name} is ${nameOf(standing)}: ${standing.detail}` : [];
  });
  const blockers = isFinal(goal) ? [] : [handOffs[0]?.blocked ?? '', ...stuck].filter(Boolean);
  return { ...goal, handOffs, blockers };
}
