import type { VNode } from 'preact';
import { formatDuration } from '../../../goal/units.ts';
import type { Cell } from '../../../goal/views/timeline.ts';
import type { FullEvidence } from '../../../operations/dashboard/goal-page.ts';
import { report, useShown } from '../data.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Badge, verdictLook } from '../parts/marks.tsx';
import { Caution, Facts, Loaded, Scroller } from '../parts/notices.tsx';
import { dateOf } from '../parts/time.tsx';
import { Test } from './criteria.tsx';

export function EvidenceDialog({
  goalRef,
  cell: { seq, criterion },
  onClose,
}: {
  goalRef: string;
  cell: Cell;
  onClose(): void;
}): VNode {
  return (
    <Dialog title={`Evidence for ${criterion}`} onClose={onClose}>
      <Loaded from={useShown(goalRef, 'evidence', { seq, criterion })}>
        {(evidence): VNode => <Evidence evidence={evidence} />}
      </Loaded>
    </Dialog>
  );
}

function Evidence({ evidence }: { evidence: FullEvidence }): VNode {
  const { summary, masked, failing, flaky, at, ms, snapshot, isolation, printed, isCut, secret, signed } = evidence;
  return (
    <>
      <p class="words">
        <Badge look={verdictLook(evidence)} /> {summary.replace(/^masked: /, '')}
      </p>
      {masked && (
        <Caution>
          It passed as the agent left the files, and failed with the protected files as they were signed.
        </Caution>
      )}
      <Facts
        of={{
          Check: signed && (
            <span class="line">
              <Test criterion={signed} />
            </span>
          ),
          Strength: strengthOf(evidence),
          'Did not count': masked?.join('\n'),
          Failing: failing?.join('\n'),
          Flaky: flaky?.join('\n'),
          When: dateOf(at) + (ms === undefined ? '' : `, in ${formatDuration(ms)}`),
          Sandbox: isolation && (isolation.sandbox ?? 'None'),
          Snapshot: snapshot && <code>{snapshot.slice(0, 12)}</code>,
        }}
      />
      {secret && (
        <p class="quiet">
          This check is held out, so its output is {report ? 'left out of a report' : 'kept from the agent'}.
        </p>
      )}
      {isCut && <p class="quiet">The last 100 KB of its output:</p>}
      {printed && (
        <Scroller label="Output" kind="output">
          <pre>{printed}</pre>
        </Scroller>
      )}
    </>
  );
}

function strengthOf({ strength, sealed }: FullEvidence): string {
  if (strength === 'attested') return "Attested: a model's judgement, which proves nothing.";
  if (strength === 'confirmed') return 'Confirmed: a person answered.';
  const label = strength === 'proved' ? 'Proved' : 'Measured';
  return `${label}: goalseal ran the check ${sealed ? 'with the protected files as signed' : 'on the files as they stood'}.`;
}
