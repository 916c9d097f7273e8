import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { nameOf } from '../../../goal/state/standing.ts';
import { count } from '../../../goal/text.ts';
import { formatCount } from '../../../goal/units.ts';
import { needsPerson } from '../../../goal/views/health.ts';
import type { BoardCard } from '../../../operations/dashboard/board.ts';
import { Row } from './row.tsx';

const GROUPS = ['Needs you', 'Running', 'Done', 'At rest', 'Cancelled', 'Moved or deleted'] as const;
const ROWS_AT_FIRST = 20;

type Group = (typeof GROUPS)[number];

export function groupOf(card: BoardCard): Group {
  if (card.problem?.code === 'gone') return 'Moved or deleted';
  if (needsPerson(card)) return 'Needs you';
  const groups: Record<string, Group> = { running: 'Running', done: 'Done', cancelled: 'Cancelled' };
  return groups[card.status] ?? 'At rest';
}

export function Overview({ cards }: { cards: BoardCard[] }): VNode {
  const [filter, setFilter] = useState('');
  if (cards.length === 0) return <Welcome />;
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  const time = ({ updatedAt }: BoardCard): string => updatedAt ?? '';
  const matching = cards
    .filter((card) =>
      words.every((word) => `${card.title} ${card.slug} ${card.root} ${nameOf(card)}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => Number(time(a) < time(b)) - Number(time(a) > time(b)));
  const [waiting = 0, running = 0, done = 0] = GROUPS.map(
    (group) => cards.filter((card) => groupOf(card) === group).length,
  );
  return (
    <>
      <div class="title">
        <div>
          <h1>{waiting === 0 ? 'Nothing needs you' : `${count(waiting, 'goal needs', 'goals need')} you`}</h1>
          <p class="quiet">
            {formatCount(running)} running and {formatCount(done)} done, of {count(cards.length, 'goal')} in{' '}
            {count(new Set(cards.map(({ root }) => root)).size, 'project')}.
          </p>
        </div>
        <input
          type="search"
          aria-label="Filter goals"
          placeholder="Filter goals"
          value={filter}
          onInput={({ currentTarget }): void => setFilter(currentTarget.value)}
        />
      </div>
      {matching.length === 0 && (
        <p class="empty quiet">No goal has these words in its objective, name, project or status.</p>
      )}
      {GROUPS.map((group) => (
        <Section key={group} group={group} cards={matching.filter((card) => groupOf(card) === group)} />
      ))}
    </>
  );
}

function Section({ group, cards }: { group: Group; cards: BoardCard[] }): VNode | null {
  const [most, setMost] = useState(ROWS_AT_FIRST);
  if (cards.length === 0) return null;
  return (
    <section class="group" aria-label={group}>
      <h2>
        {group} <span class="quiet">{formatCount(cards.length)}</span>
      </h2>
      <ul class="rows">
        {cards.slice(0, most).map((card) => (
          <Row key={card.ref} card={card} />
        ))}
      </ul>
      {cards.length > most && (
        <button type="button" onClick={(): void => setMost(most + 100)}>
          Show more of the other {formatCount(cards.length - most)}
        </button>
      )}
    </section>
  );
}

function Welcome(): VNode {
  return (
    <div class="empty">
      <h1>No goals yet</h1>
      <p class="quiet">Start one in any project, and it will appear here.</p>
      <code>goalseal start "Past ten km, each km costs 2" --check "npm test"</code>
    </div>
  );
}
