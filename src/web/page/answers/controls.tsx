import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isFinal } from '../../../goal/state/standing.ts';
import type { GoalPage } from '../../../operations/dashboard/goal-page.ts';
import type { RewindTarget } from '../../../operations/steering/rewind.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Icon } from '../parts/icon.tsx';
import { AnswerButton, useAnswerer } from './answering.tsx';

export function RewindButton({
  to,
  label,
  kind,
}: {
  to: Exclude<RewindTarget, 'ignored'>;
  label: string;
  kind?: string;
}): VNode {
  return (
    <AnswerButton name="rewind" input={{ to }} kind={kind}>
      {label}
    </AnswerButton>
  );
}

/** What can be done at any time. What the goal itself asks for is in `Request`. */
export function Controls({ page }: { page: GoalPage }): VNode {
  if (page.status === 'running') {
    return (
      <div class="line">
        <AnswerButton name="pause" input={{}}>
          <Icon name="pause" /> Pause
        </AnswerButton>
        <AnswerButton name="stop" input={{}} kind="bad">
          <Icon name="stop" /> Stop
        </AnswerButton>
      </div>
    );
  }
  return (
    <div class="line">
      {page.isRewound && <RewindButton to="undo" label="Undo the rewind" />}
      {page.signed && page.iteration > 0 && <RewindButton to="start" label="Rewind…" />}
      {page.canSkip && (
        <AnswerButton name="skip" input={{ seen: page.head }}>
          Skip this occurrence
        </AnswerButton>
      )}
      {page.status !== 'draft' && !isFinal(page) && <Cancel page={page} />}
    </div>
  );
}

export function Words({
  label,
  value,
  onInput,
}: {
  label: string;
  value: string;
  onInput(value: string): void;
}): VNode {
  return (
    <label class="field">
      <span class="quiet small">{label}</span>
      <textarea
        rows={2}
        maxLength={8000}
        value={value}
        onInput={({ currentTarget }): void => onInput(currentTarget.value)}
      />
    </label>
  );
}

function Cancel({ page }: { page: GoalPage }): VNode {
  const { answer } = useAnswerer();
  const [seen, setSeen] = useState<string | null>(null);
  const [reason, setReason] = useState('');
  const cancel = (): void => {
    answer('cancel', { seen: seen ?? '', reason });
    setSeen(null);
  };
  return (
    <>
      <button type="button" onClick={(): void => setSeen(page.head)}>
        Cancel the goal…
      </button>
      {seen !== null && (
        <Dialog
          title={`Cancel ${page.slug}?`}
          onClose={(): void => setSeen(null)}
          actions={
            <button type="button" class="bad" onClick={cancel}>
              Cancel the goal
            </button>
          }
        >
          <p>This is final. Its files and history stay.</p>
          <Words label="Why, for the record" value={reason} onInput={setReason} />
        </Dialog>
      )}
    </>
  );
}
