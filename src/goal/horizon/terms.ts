import { parseDuration, parseTime } from '../units.ts';
import type { HorizonKeys } from './keys.ts';

export interface Milestone {
  id: string;
  title: string;
  criteria: string[];
  goals: string[];
  target: number | null;
}

export interface HorizonTerms {
  target: number;
  milestones: Milestone[];
  assumptions: string[];
  track: { files: string[]; goals: string[] };
  idleMs: number;
}

/** Undefined for a goal that is no horizon. */
export function horizonTermsOf(keys: HorizonKeys): HorizonTerms | undefined {
  const { milestones, target = '', assumptions = [], track, 'idle-after': idle = '14 days' } = keys;
  return (
    milestones && {
      target: parseTime(target) ?? 0,
      milestones: milestones.map(({ id, title = '', criteria = [], goals = [], target = '' }) => ({
        id,
        title,
        criteria,
        goals,
        target: parseTime(target),
      })),
      assumptions,
      track: { files: track?.files ?? [], goals: track?.goals ?? [] },
      idleMs: parseDuration(idle) ?? 0,
    }
  );
}

export function linkedGoals(terms: HorizonTerms | undefined): string[] {
  return [...new Set(terms?.milestones.flatMap(({ goals }) => goals))];
}
