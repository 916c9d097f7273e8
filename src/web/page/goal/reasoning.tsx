import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Oriented } from '../../../goal/views/timeline.ts';
import type { Observation } from '../../../operations/dashboard/reasoning.ts';
import { useShown } from '../data.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Loaded, Panel, Scroller } from '../parts/notices.tsx';
import { dateOf } from '../parts/time.tsx';

/** What was made of the observations before an iteration. Each claim opens what it cites. */
export function Reasoning({
  goalRef,
  oriented: { seq, iteration },
  version,
}: {
  goalRef: string;
  oriented: Oriented;
  version: string;
}): VNode {
  const orientation = useShown(goalRef, 'orientation', { seq }, version);
  const [open, setOpen] = useState<{ seq: number; claim: number; text: string } | null>(null);
  const by = orientation.data && <span class="quiet small">Provider: {orientation.data.provider.name}</span>;
  return (
    <Panel title={`Reasoning for iteration ${iteration}`} aside={by}>
      <Loaded from={orientation}>
        {({ summary, claims, decision }): VNode => (
          <>
            <p class="words">{summary}</p>
            <ol class="claims">
              {claims.map(({ text }, claim) => (
                <li key={claim}>
                  <button type="button" class="inline words" onClick={(): void => setOpen({ seq, claim, text })}>
                    {text}
                  </button>
                </li>
              ))}
            </ol>
            {decision && (
              <p class="words">
                <strong>{decision.title}</strong> <span class="quiet">{decision.rationale}</span>
              </p>
            )}
          </>
        )}
      </Loaded>
      {open && <Behind goalRef={goalRef} {...open} onClose={(): void => setOpen(null)} />}
    </Panel>
  );
}

function Behind({
  goalRef,
  seq,
  claim,
  text,
  onClose,
}: {
  goalRef: string;
  seq: number;
  claim: number;
  text: string;
  onClose(): void;
}): VNode {
  return (
    <Dialog title="What the claim cites" onClose={onClose}>
      <blockquote class="words">{text}</blockquote>
      <Loaded from={useShown(goalRef, 'observations', { seq, claim })}>{(all): VNode => <>{all.map(cited)}</>}</Loaded>
    </Dialog>
  );
}

function cited({ cite, title, from, at, text }: Observation): VNode {
  return (
    <>
      <div>
        <strong class="words">{title}</strong>
        <p class="quiet small words">{[cite, ...from, at && dateOf(at)].filter(Boolean).join(' · ')}</p>
      </div>
      {text && (
        <Scroller label={cite} kind="output">
          <pre class="words">{text}</pre>
        </Scroller>
      )}
    </>
  );
}
