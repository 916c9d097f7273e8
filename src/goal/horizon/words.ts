import { oneLine } from '../text.ts';
import type { HandOff } from './record.ts';
import type { HorizonView, MilestoneView } from './view.ts';

export function dayOf(time: string): string {
  return time.slice(0, 10);
}

export function progressOf({ met, milestones, target, drift }: HorizonView): string {
  const kinds = [...new Set(drift.map(({ kind }) => kind))];
  const progress = `${met}/${milestones.length} milestones, target ${dayOf(target)}`;
  return kinds.length > 0 ? `${progress}, drift: ${kinds.join(', ')}` : progress;
}

export function driftLines({ drift }: HorizonView): string[] {
  return drift.map(({ kind, cause }) => `  ${kind}: ${oneLine(cause, 600)}`);
}

export function nameOfMilestone({ id, title }: Pick<MilestoneView, 'id' | 'title'>): string {
  return title ? `${id}, "${oneLine(title, 200)}"` : id;
}

/** What a milestone still lacks. */
export function lacksOf({ criteria, goals }: MilestoneView): string[] {
  return [
    ...criteria.flatMap(({ id, met, summary }) => (met ? [] : `${id} (${oneLine(summary, 100)})`)),
    ...goals.flatMap(({ slug, status }) => (status === 'done' ? [] : `goal ${slug} (${status})`)),
  ];
}

export function standingOfMilestone(milestone: MilestoneView): string {
  const { metAt, target } = milestone;
  if (metAt) return `met on ${dayOf(metAt)}`;
  return `${target ? `due ${dayOf(target)}, ` : ''}needs ${lacksOf(milestone).join(', ')}`;
}

export function partsOf({ done, next, learned, blocked }: HandOff): [label: string, text: string][] {
  return Object.entries({ Done: done, Next: next, Learned: learned, Blocked: blocked }).filter(([, text]) => text);
}
