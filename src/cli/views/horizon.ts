import { formatDay } from '../../goal/horizon/drift.ts';
import type { HorizonTerms } from '../../goal/horizon/terms.ts';
import { nameOfMilestone } from '../../goal/horizon/words.ts';

/** What signing shows of a horizon. */
export function horizonFields(terms: HorizonTerms | undefined): [label: string, text: string][] {
  if (!terms) return [];
  const named = (goals: string[]): string[] => goals.map((slug) => `goal ${slug}`);
  const milestones = terms.milestones.map((one) => {
    const due = one.target ? `, by ${formatDay(one.target)}` : '';
    return `${nameOfMilestone(one)}${due}: ${[...one.criteria, ...named(one.goals)].join(', ')}`;
  });
  return Object.entries({
    Milestones: milestones.join('\n'),
    Target: formatDay(terms.target),
    Assumes: terms.assumptions.join('\n'),
    Tracks: [...terms.track.files, ...named(terms.track.goals)].join(', '),
  }).filter(([, text]) => text);
}
