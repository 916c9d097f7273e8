import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Cell } from '../../../goal/views/timeline.ts';
import type { Timeline } from '../../../operations/dashboard/goal-page.ts';
import { type GoalProps, report, useShown } from '../data.ts';
import { Loaded, Panel } from '../parts/notices.tsx';
import { Grid } from './grid.tsx';
import { Reasoning } from './reasoning.tsx';
import { Work } from './work.tsx';

/** The grid, a stretch at a time, and under it the work of the iteration that is chosen. */
export function History({ goalRef, page, onOpen }: GoalProps & { onOpen(cell: Cell): void }): VNode {
  const [trail, setTrail] = useState<number[]>([]);
  const [chosenSeq, setChosenSeq] = useState<number | null>(null);
  const stretch = ({ columns, orientations, earlier }: Timeline): VNode => {
    const chosen = columns.find(({ seq }) => seq === chosenSeq) ?? null;
    const oriented = orientations.findLast(({ iteration }) => !chosen || iteration === chosen.iteration);
    const pager = (earlier !== null || trail.length > 0) && (
      <span class="line">
        <button
          type="button"
          class="small"
          disabled={earlier === null}
          onClick={(): void => setTrail([...trail, earlier ?? 0])}
        >
          Earlier
        </button>
        <button
          type="button"
          class="small"
          disabled={trail.length === 0}
          onClick={(): void => setTrail(trail.slice(0, -1))}
        >
          Later
        </button>
      </span>
    );
    return (
      <>
        <Panel title="Progress" aside={pager}>
          <Grid
            criteria={page.criteria.map(({ id }) => id)}
            columns={columns}
            chosen={chosen}
            onChoose={({ seq }): void => setChosenSeq(seq)}
            onOpen={onOpen}
          />
        </Panel>
        {oriented && !report && <Reasoning goalRef={goalRef} oriented={oriented} version={page.head} />}
        <Work goalRef={goalRef} page={page} column={chosen} onAll={(): void => setChosenSeq(null)} />
      </>
    );
  };
  const before = trail.at(-1);
  return before === undefined ? stretch(page.timeline) : <Earlier goalRef={goalRef} before={before} show={stretch} />;
}

function Earlier({
  goalRef,
  before,
  show,
}: {
  goalRef: string;
  before: number;
  show(timeline: Timeline): VNode;
}): VNode {
  return <Loaded from={useShown(goalRef, 'timeline', { before })}>{show}</Loaded>;
}
