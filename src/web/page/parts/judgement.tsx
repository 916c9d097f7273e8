import type { VNode } from 'preact';
import type { GoalCard } from '../../../goal/views/card.ts';
import { Badge, healthLook, type Look } from './marks.tsx';

/** Whether to trust a goal's results. */
export function Reliance({ goal }: { goal: Pick<GoalCard, 'status' | 'criteria'> & { wasMasked: boolean } }): VNode {
  return (
    <>
      {goal.status === 'done' && <Badge kind="tag" look={trustIn(goal.criteria)} />}
      {goal.wasMasked && <Badge kind="tag" look={['warn', 'warning', 'Masked pass caught']} />}
    </>
  );
}

/** What a done goal's verdicts rest on. */
function trustIn(criteria: GoalCard['criteria']): Look {
  const strengths = [...new Set(criteria.flatMap(({ strength }) => strength ?? []))];
  if (strengths.length === 0) return ['warn', 'warning', 'Rewound since'];
  const words = strengths.map((strength) => (strength === 'proved' ? 'proved as signed' : strength)).join(', ');
  if (strengths.includes('attested'))
    return ['warn', 'question', strengths.length > 1 ? 'Partly only attested' : 'Only attested'];
  return ['plain', 'lock', words.charAt(0).toUpperCase() + words.slice(1)];
}

export function Health({ goal: { health, reason } }: { goal: Pick<GoalCard, 'health' | 'reason'> }): VNode | null {
  // The status beside it says the same.
  if (!health || reason === 'stalled') return null;
  return (
    <span title={health.why}>
      <Badge kind="tag" look={healthLook(health)} />
    </span>
  );
}
