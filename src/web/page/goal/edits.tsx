import type { VNode } from 'preact';
import { AnswerButton, useAnswerer } from '../answers/answering.tsx';
import { type GoalProps, useShown } from '../data.ts';
import { Panel } from '../parts/notices.tsx';
import { Ago } from '../parts/time.tsx';

const EDITS_SHOWN = 6;

/** Only the built-in agent and the hosts' hooks record single edits, so many goals have none. */
export function Edits({ goalRef, page }: GoalProps): VNode | null {
  const { answered } = useAnswerer();
  const { edits = [], canRedo } =
    useShown(goalRef, 'edits', {}, `${page.head} ${page.lately.at(-1)?.at} ${answered}`).data ?? {};
  if (edits.length === 0 && !canRedo) return null;
  return (
    <Panel title="Edits">
      <ol class="moments">
        {edits
          .slice(-EDITS_SHOWN)
          .reverse()
          .map(({ label, at }) => (
            <li key={at}>
              <code>{label}</code>{' '}
              <span class="quiet small">
                <Ago at={at} />
              </span>
            </li>
          ))}
      </ol>
      {page.status !== 'running' && (
        <div class="line">
          {edits.length > 0 && (
            <AnswerButton name="undo" input={{ reach: 'edit' }} kind="small">
              Undo the last edit…
            </AnswerButton>
          )}
          {canRedo && (
            <AnswerButton name="undo" input={{ reach: 'undo' }} kind="small">
              Redo…
            </AnswerButton>
          )}
        </div>
      )}
    </Panel>
  );
}
