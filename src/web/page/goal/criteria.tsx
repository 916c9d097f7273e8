import type { VNode } from 'preact';
import type { Criterion } from '../../../goal/contract/contract.ts';
import type { Cell } from '../../../goal/views/timeline.ts';
import type { CriterionView } from '../../../goal/views/view.ts';
import type { GoalPage } from '../../../operations/dashboard/goal-page.ts';
import { Mark, verdictLook } from '../parts/marks.tsx';
import { Panel } from '../parts/notices.tsx';

interface Props {
  page: GoalPage;
  onOpen(cell: Cell): void;
}

export function Criteria({ page, onOpen }: Props): VNode {
  const { criteria, contract, timeline, stale, title } = page;
  const cells = timeline.columns.flatMap(({ cells }) => cells);
  return (
    <Panel title="Done when" aside={stale && <span class="quiet small">From before the latest work</span>}>
      {contract.objective.trim() !== title && <p class="words objective">{contract.objective}</p>}
      <ul class="list">
        {criteria.map((view) => {
          const cell = view.strength && cells.findLast(({ criterion }) => criterion === view.id);
          return (
            <li key={view.id} class="criterion">
              <Mark look={verdictLook(view)} />
              <div>
                <p class="line">
                  <strong>{view.id}</strong> <Test criterion={contract.criteria.find(({ id }) => id === view.id)} />
                </p>
                <p class="quiet words">
                  <span class={verdictLook(view)[0]}>{verdictWords(view)}</span>: {view.summary}
                </p>
              </div>
              {cell && (
                <button
                  type="button"
                  class="small"
                  aria-label={`Evidence for ${view.id}`}
                  onClick={(): void => onOpen(cell)}
                >
                  Evidence
                </button>
              )}
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

export function verdictWords(view: Pick<CriterionView, 'verdict' | 'strength'> & Partial<CriterionView>): string {
  const how = view.verdict === 'met' && [view.strength, view.sealed && 'sealed'].filter(Boolean).join(', ');
  return verdictLook(view)[2] + (how ? ` (${how})` : '');
}

/** A criterion, or another entry of a goal file, with every key that it has. */
export function Test({ criterion }: { criterion: Criterion | undefined }): VNode | null {
  if (!criterion) return null;
  const { id: _, run, ask, ...settings } = criterion;
  return (
    <>
      {run && <code>{run}</code>}
      {ask && <span class="words">{ask}</span>}
      {Object.entries(settings).map(([key, value]) => (
        <span key={key} class="quiet small words">
          {key}:{' '}
          {[value]
            .flat()
            .map((each) => (typeof each === 'object' ? JSON.stringify(each) : each))
            .join(', ')}
        </span>
      ))}
    </>
  );
}
