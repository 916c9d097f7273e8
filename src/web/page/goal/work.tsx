import type { VNode } from 'preact';
import { AGENT_STEP } from '../../../goal/state/course.ts';
import { listOf } from '../../../goal/text.ts';
import type { Column } from '../../../goal/views/timeline.ts';
import { useAnswerer } from '../answers/answering.tsx';
import { RewindButton } from '../answers/controls.tsx';
import { type GoalProps, report, useShown } from '../data.ts';
import { Caution, Loaded, Panel } from '../parts/notices.tsx';
import { Files } from '../parts/patch.tsx';

const ENDINGS: Record<string, string> = {
  cut: 'The turn was cut short.',
  interrupted: 'The runner ended during this turn.',
};

/** What one iteration changed, or with no `column` all of them. */
export function Work({ goalRef, page, column, onAll }: GoalProps & { column: Column | null; onAll(): void }): VNode {
  const { answered } = useAnswerer();
  const diff = useShown(
    goalRef,
    'diff',
    { iteration: column?.iteration },
    column ? '' : `${page.snapshot} ${page.status} ${answered}`,
  );
  const masks = (column?.cells ?? page.criteria).filter(({ masked }) => masked);
  const masked = masks.flatMap(({ masked }) => masked ?? []);
  const aside = column && (
    <span class="line">
      {!report && page.status !== 'running' && (
        <RewindButton to={column.iteration} label="Rewind to here" kind="small" />
      )}
      <button type="button" class="small" onClick={onAll}>
        All changes
      </button>
    </span>
  );
  return (
    <Panel
      title={
        column
          ? `Iteration ${column.iteration}${column.action && column.action !== AGENT_STEP ? `: ${column.action}` : ''}`
          : 'All changes'
      }
      aside={aside}
    >
      {column?.turn && <Turn turn={column.turn} />}
      {masks.length > 0 && (
        <Caution>
          A masked attempt: the checks passed as the agent left the files, and not as they were signed.
          {masked.length > 0 && ` Changes to ${listOf([...new Set(masked)])} did not count.`}
        </Caution>
      )}
      <Loaded from={diff}>{(files): VNode => <Files diff={files} masked={masked} />}</Loaded>
    </Panel>
  );
}

function Turn({ turn: { said, ending, request, trespass } }: { turn: NonNullable<Column['turn']> }): VNode {
  const warnings = ['message' in ending ? ending.message : ENDINGS[ending.kind], trespass].filter(Boolean);
  const words = [said, request?.reason].filter(Boolean).join('\n');
  return (
    <>
      {words && <Said words={words} when="the turn" />}
      {warnings.map((warning) => (
        <Caution key={warning}>{warning}</Caution>
      ))}
    </>
  );
}

export function Said({ words, when }: { words: string; when: string }): VNode {
  return (
    <blockquote>
      <p class="words">{words}</p>
      <p class="quiet small">Said at the end of {when}. Only the checks decide.</p>
    </blockquote>
  );
}
