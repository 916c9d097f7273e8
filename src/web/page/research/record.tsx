import type { VNode } from 'preact';
import { count } from '../../../goal/text.ts';
import type { Finding, Grade, ResearchRecord } from '../../../research/records/record.ts';
import { useShown } from '../data.ts';
import { Badge, type Look } from '../parts/marks.tsx';
import { Caution, Facts, Loaded, Panel } from '../parts/notices.tsx';
import { dateOf } from '../parts/time.tsx';

const GRADES: Record<Grade, Look> = {
  high: ['good', 'up', 'High confidence'],
  medium: ['plain', 'dash', 'Medium confidence'],
  low: ['warn', 'down', 'Low confidence'],
};

export function RecordPage({ project, id }: { project: string; id: string }): VNode {
  return (
    <Loaded failure="This record can't be shown" from={useShown(project, 'record', { id })}>
      {(record): VNode => <Findings record={record} />}
    </Loaded>
  );
}

/** What a run of research or a dossier could not do, or had to keep out. */
export function Caveats({ of }: { of: Pick<ResearchRecord, 'truncated' | 'screened' | 'injections'> }): VNode {
  return (
    <>
      {of.truncated && <Caution>A cap or a stop ended this early.</Caution>}
      {!of.screened && <Caution>Not all that was read passed through the screen.</Caution>}
      {of.injections.length > 0 && (
        <Caution>
          Instructions aimed at a model were withheld from:{' '}
          {[...new Set(of.injections.map(({ place }) => place))].join(', ')}
        </Caution>
      )}
    </>
  );
}

function Findings({ record }: { record: ResearchRecord }): VNode {
  const { question, createdAt, summary, findings, contradictions, sources, method, dropped, skipped, limits } = record;
  return (
    <>
      <div class="title">
        <div>
          <p class="quiet small">Research record · {dateOf(createdAt)}</p>
          <h1>{question}</h1>
        </div>
      </div>
      <Caveats of={record} />
      <div class="columns">
        <div class="stack wide">
          {summary && (
            <Panel title="Summary">
              <p class="words">{summary}</p>
            </Panel>
          )}
          <Panel title="Findings">
            {findings.length === 0 && <p class="quiet">Nothing that was read supports a finding.</p>}
            <ol class="list">
              {findings.map((finding) => (
                <Claim key={finding.id} finding={finding} sources={sources} />
              ))}
            </ol>
          </Panel>
          {contradictions.length > 0 && (
            <Panel title="Contradictions">
              {contradictions.map(({ sides, winner, settledBy }) => (
                <p key={sides.join()}>
                  {sides.join(' and ')} disagree. {winner ? `${winner} stands, by ${settledBy}.` : 'It is unresolved.'}
                </p>
              ))}
            </Panel>
          )}
        </div>
        <div class="stack wide">
          <Panel title="Sources">
            <ol class="moments">
              {sources.map(({ id, title, place, quality, date, sameAs }) => (
                <li key={id}>
                  <p class="words">
                    <strong>{id}</strong> {title}
                  </p>
                  <p class="quiet small words">{place}</p>
                  <p class="quiet small">
                    {[quality, date, sameAs && `not independent of ${sameAs}`].filter(Boolean).join(' · ')}
                  </p>
                </li>
              ))}
            </ol>
          </Panel>
          <Panel title="Method">
            <Facts
              of={{
                Depth: method.depth,
                Read: count(method.sourcesRead, 'source'),
                Agent: method.agent ?? 'None: passages were only ranked',
                Dropped: `${count(dropped.findings, 'finding')}, ${count(dropped.quotations, 'quotation')}`,
                Skipped: skipped.join('\n'),
                Limits: limits.join('\n'),
              }}
            />
          </Panel>
        </div>
      </div>
    </>
  );
}

function Claim({
  finding: { id, claim, grade, why, evidence },
  sources,
}: {
  finding: Finding;
  sources: ResearchRecord['sources'];
}): VNode {
  return (
    <li class="stack">
      <p class="words">
        <span class="quiet">{id}</span> <strong>{claim}</strong>
      </p>
      <p class="line">
        <Badge look={GRADES[grade]} /> <span class="quiet small">{why}</span>
      </p>
      {evidence.map(({ source, quote }) => (
        <blockquote key={source + quote}>
          <p class="words">{quote}</p>
          <p class="quiet small words">
            {source} · {sources.find(({ id }) => id === source)?.place}
          </p>
        </blockquote>
      ))}
    </li>
  );
}
