import type { VNode } from 'preact';
import type { Activity as Line } from '../../../ledger/leases.ts';
import type { GoalPage } from '../../../operations/dashboard/goal-page.ts';
import { AnswerButton } from '../answers/answering.tsx';
import { report } from '../data.ts';
import { Gauge } from '../parts/marks.tsx';
import { Facts, Panel } from '../parts/notices.tsx';
import { Ago, clockOf, dateOf } from '../parts/time.tsx';

const LINES_SHOWN = 6;
const MOMENTS_SHOWN = 12;
const METER_LABELS: Record<string, string> = { usd: 'Cost' };

export function Activity({ lately }: { lately: Line[] }): VNode {
  return (
    <Panel title="Now">
      {lately.length === 0 && <p class="quiet">The agent has said nothing yet.</p>}
      <ol class="activity">
        {lately.slice(-LINES_SHOWN).map(({ at, text }, index) => (
          <li key={index}>
            <time class="quiet">{clockOf(at)}</time> <span>{text}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Budget({ page: { meters } }: { page: GoalPage }): VNode {
  return (
    <Panel title="Budget">
      {meters.map(({ name, text, share }) => (
        <div key={name} class="meter">
          <span class="quiet">{METER_LABELS[name] ?? name}</span> <span>{text}</span>
          {share !== null && <Gauge share={share} />}
        </div>
      ))}
    </Panel>
  );
}

export function Terms({ page }: { page: GoalPage }): VNode {
  const { signed, agent, isolation, contract, timeline, head, authority, grants, pending, branch } = page;
  const isRevocable = !report && (grants.length > 0 || pending?.state === 'approved');
  return (
    <>
      <Panel title="Terms">
        <Facts
          of={{
            Signed: signed ? `by ${signed.by}, ${dateOf(signed.at)}` : 'No, so goalseal runs none of its checks',
            Contract: signed && (
              <>
                <code>{signed.contract.slice(0, 12)}</code> revision {signed.revision}
              </>
            ),
            Ledger: <code title={head}>{head.slice(0, 12)}</code>,
            Constraints: contract.constraints?.join('\n'),
            Scope: contract.scope?.join(', '),
            Branch: branch && <code>{branch.name}</code>,
            Authority: page.plans.length + grants.length > 0 && authority,
            Agent: agent && `${agent}. ${isolation?.summary ?? ''}`,
          }}
        />
        {isRevocable && (
          <AnswerButton name="revoke" input={{}}>
            Revoke grants and approvals
          </AnswerButton>
        )}
      </Panel>
      <Panel title="Lately">
        <ol class="moments">
          {timeline.moments
            .slice(-MOMENTS_SHOWN)
            .reverse()
            .map(({ seq, at, by, text }) => (
              <li key={seq}>
                <p class="words">{text}</p>
                <p class="quiet small">
                  {by} · <Ago at={at} />
                </p>
              </li>
            ))}
        </ol>
        {timeline.moments.length === 0 && <p class="quiet">Only turns and checks.</p>}
      </Panel>
    </>
  );
}
