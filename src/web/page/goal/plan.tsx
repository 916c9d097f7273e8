import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { linksOf } from '../../../goal/state/course.ts';
import { count } from '../../../goal/text.ts';
import type { GoalPage } from '../../../operations/dashboard/goal-page.ts';
import type { TriedPlan } from '../../../operations/dashboard/replans.ts';
import { Graph, type GraphNode } from '../parts/graph.tsx';
import type { Tone } from '../parts/marks.tsx';
import { Panel } from '../parts/notices.tsx';

const PENDING = { running: 'running', waiting: 'waits for you', approved: 'approved', unknown: 'unknown' };

/** The newest plan, or an earlier one with what made it fall. */
export function Plans({ page: { plans, pending } }: { page: GoalPage }): VNode | null {
  const [chosen, setChosen] = useState<number | null>(null);
  const newest = plans.at(-1);
  const plan = plans.find(({ seq }) => seq === chosen) ?? newest;
  if (!plan) return null;
  const { steps, cost, optimal, length } = plan;
  const next =
    plan === newest
      ? steps.findIndex(({ action, problem }) => action === pending?.action && problem === undefined)
      : -1;
  const boxOf = ({ action, reach, problem }: TriedPlan['steps'][number], at: number): GraphNode => {
    const ahead: [Tone, string] =
      pending && at === next
        ? [pending.state === 'running' ? 'busy' : 'warn', PENDING[pending.state]]
        : ['plain', plan === newest ? 'to do' : 'not reached'];
    const [tone, state] =
      problem === undefined ? ahead : problem === null ? (['good', 'done'] as const) : (['bad', 'failed'] as const);
    return {
      id: String(at),
      title: `${at + 1}. ${action}`,
      caption: reach === 'local' ? state : `${state} · outward`,
      tone,
    };
  };
  const size = `${count(length, 'step')}${length > steps.length ? ` (the first ${steps.length} shown)` : ''}`;
  return (
    <Panel
      title="Plan"
      aside={
        <span class="quiet small">
          {size}, cost {Number(cost.toFixed(2))}
          {optimal && ', the cheapest'}
        </span>
      }
    >
      {steps.length > 0 && (
        <Graph
          label="Steps of the plan"
          nodes={steps.map(boxOf)}
          edges={linksOf(steps).map(({ from, to }) => ({ from: String(from), to: String(to) }))}
        />
      )}
      {plans.length > 1 && (
        <ol class="replans">
          {plans.map(({ seq, iteration, cause }) => (
            <li key={seq}>
              <button
                type="button"
                class="small"
                aria-pressed={seq === plan.seq}
                onClick={(): void => setChosen(seq === newest?.seq ? null : seq)}
              >
                Plan at iteration {iteration}
              </button>
              <span class="quiet words">Why: {cause}</span>
            </li>
          ))}
        </ol>
      )}
    </Panel>
  );
}
