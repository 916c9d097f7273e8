import type { VNode } from 'preact';
import type { BoardCard } from '../../../operations/dashboard/board.ts';
import { Health, Reliance } from '../parts/judgement.tsx';
import { Badge, Gauge, Mark, standingLook, verdictLook } from '../parts/marks.tsx';
import { Ago, dateOf } from '../parts/time.tsx';

const MARKS_SHOWN = 6;

export function folderName(root: string): string {
  return root.split(/[/\\]/).at(-1) || root;
}

export function Row({ card }: { card: BoardCard }): VNode {
  const { ref, slug, title, root, updatedAt, problem, until } = card;
  const detail = problem?.message ?? (card.status === 'done' ? '' : card.detail);
  const isUnreadable = problem?.code === 'unreadable';
  return (
    <li class="row">
      <div>
        <Badge look={isUnreadable ? ['bad', 'warning', 'Unreadable'] : standingLook(card)} />
      </div>
      <div class="what">
        <a href={`#/goal/${ref}`}>{title || slug}</a>
        {(detail || until) && <p class="words">{[until && `Until ${dateOf(until)}.`, detail].join(' ').trim()}</p>}
        <p class="quiet small">
          <span title={root}>{folderName(root)}</span> / {slug}
          {updatedAt && (
            <>
              {' '}
              · <Ago at={updatedAt} />
            </>
          )}
        </p>
      </div>
      {!isUnreadable && <Criteria card={card} />}
      {updatedAt && <Burn card={card} />}
    </li>
  );
}

function Criteria({ card }: { card: BoardCard }): VNode {
  const { criteria } = card;
  const met = criteria.filter(({ verdict }) => verdict === 'met').length;
  return (
    <div class="cell small">
      <span class="marks">
        {criteria.slice(0, MARKS_SHOWN).map((criterion) => (
          <span key={criterion.id} title={`${criterion.id}: ${verdictLook(criterion)[2]}`}>
            <Mark look={verdictLook(criterion)} />
          </span>
        ))}
        <span class="quiet">{card.series?.isQuiet ? 'nothing new' : `${met} of ${criteria.length} met`}</span>
      </span>
      <Reliance goal={card} />
    </div>
  );
}

function Burn({ card }: { card: BoardCard }): VNode {
  const { burn } = card;
  return (
    <div class="cell small">
      <span class="quiet">
        {burn.text} {['iterations', 'tokens'].includes(burn.name) && burn.name}
      </span>
      <Gauge share={burn.share} />
      <Health goal={card} />
    </div>
  );
}
