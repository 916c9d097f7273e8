import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { describeExcludedChangesWithRemedy } from '../../../goal/views/excluded-changes.ts';
import type { Cell } from '../../../goal/views/timeline.ts';
import { Answering } from '../answers/answering.tsx';
import { Controls } from '../answers/controls.tsx';
import { Request } from '../answers/request.tsx';
import { type GoalProps, report, useShown } from '../data.ts';
import { folderName } from '../overview/row.tsx';
import { Health, Reliance } from '../parts/judgement.tsx';
import { Badge, standingLook } from '../parts/marks.tsx';
import { Caution, Loaded, Prose } from '../parts/notices.tsx';
import { useTicks } from '../parts/time.tsx';
import { Criteria } from './criteria.tsx';
import { Edits } from './edits.tsx';
import { EvidenceDialog } from './evidence.tsx';
import { History } from './history.tsx';
import { Horizon } from './horizon.tsx';
import { Activity, Budget, Terms } from './panels.tsx';
import { Plans } from './plan.tsx';

/** An edit to the goal file leaves no mark in the ledger, so the page looks again this often. */
const GOAL_FILE_MS = 3000;

export function GoalScreen({ goalRef, version }: { goalRef: string; version: string }): VNode {
  return (
    <Loaded
      failure="This goal can't be shown"
      from={useShown(goalRef, 'page', {}, `${version} ${useTicks(GOAL_FILE_MS)}`)}
    >
      {(page): VNode => <Goal goalRef={goalRef} page={page} />}
    </Loaded>
  );
}

function Goal({ goalRef, page }: GoalProps): VNode {
  const [cell, setCell] = useState<Cell | null>(null);
  const { title, slug, root, health, status } = page;
  const hasHistory = status !== 'draft';
  return (
    <Answering goalRef={goalRef}>
      <div class="title">
        <div>
          <p class="quiet small">
            <span title={root}>{folderName(root)}</span> / {slug}
          </p>
          <h1>{title}</h1>
          <p class="line">
            <Badge look={standingLook(page)} />
            <Reliance goal={page} />
            <Health goal={page} />
            {health && health.why !== page.detail && <span class="quiet small">{health.why}</span>}
          </p>
        </div>
        {!report && <Controls page={page} />}
      </div>
      <Request page={page} />
      {page.excluded && (
        <Caution>
          <Prose text={describeExcludedChangesWithRemedy(page.excluded, slug)} />
        </Caution>
      )}
      <div class={hasHistory ? 'columns' : ''}>
        <div class="stack wide">
          {status === 'running' && !page.isHosted && !report && <Activity lately={page.lately} />}
          <Criteria page={page} onOpen={setCell} />
          {page.horizon && <Horizon horizon={page.horizon} />}
          <Plans page={page} />
          {hasHistory && <History goalRef={goalRef} page={page} onOpen={setCell} />}
        </div>
        {hasHistory && (
          <div class="stack wide">
            <Budget page={page} />
            {!report && <Edits goalRef={goalRef} page={page} />}
            <Terms page={page} />
          </div>
        )}
      </div>
      {cell && <EvidenceDialog goalRef={goalRef} cell={cell} onClose={(): void => setCell(null)} />}
    </Answering>
  );
}
