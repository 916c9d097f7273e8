import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Report } from '../../operations/dashboard/report.ts';
import { type LiveBoard, useBoard } from './board.ts';
import { GoalScreen } from './goal/screen.tsx';
import { groupOf, Overview } from './overview/overview.tsx';
import { Icon } from './parts/icon.tsx';
import { Problem } from './parts/notices.tsx';
import { dateOf } from './parts/time.tsx';
import { Research } from './research/list.tsx';

export function Frame({ bar, children }: { bar?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <>
      <header class="bar">
        <div>
          <span class="brand">
            <Icon name="seal" /> goalseal
          </span>
          {bar}
        </div>
      </header>
      <main tabIndex={-1}>{children}</main>
    </>
  );
}

export function ReportPage({ report }: { report: Report }): VNode {
  document.title = `${report.page.slug} · goalseal report`;
  return (
    <Frame bar={<span class="end quiet">Read-only report of {dateOf(report.madeAt)}</span>}>
      <GoalScreen goalRef="" version="" />
    </Frame>
  );
}

export function Dashboard(): VNode {
  const board = useBoard();
  const [section = '', ...path] = useRoute();
  const waiting = [...(board.cards?.values() ?? [])].filter((card) => groupOf(card) === 'Needs you').length;
  document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${section === 'goal' ? `${path[1]} · ` : ''}goalseal`;
  const bar = (
    <>
      <nav aria-label="Sections">
        <a href="#/" aria-current={section === 'research' ? undefined : 'page'}>
          Goals
        </a>
        <a href="#/research" aria-current={section === 'research' ? 'page' : undefined}>
          Research
        </a>
      </nav>
      <span class={`end link ${board.error ? 'bad' : 'good'}`} role="status">
        <Icon name={board.error ? 'cross' : 'dot'} /> {board.error ? 'Not live' : board.cards ? 'Live' : 'Connecting'}
      </span>
    </>
  );
  return (
    <Frame bar={bar}>
      {board.error && <Problem error={board.error} />}
      <Screen board={board} section={section} path={path} />
    </Frame>
  );
}

function Screen({
  board: { cards, here },
  section,
  path,
}: {
  board: LiveBoard;
  section: string;
  path: string[];
}): VNode | null {
  if (!cards || !here) return null;
  const ref = path.join('/');
  if (section === 'goal') return <GoalScreen key={ref} goalRef={ref} version={cards.get(ref)?.version ?? ''} />;
  if (section === 'research') return <Research cards={[...cards.values()]} here={here} path={path} />;
  return <Overview cards={[...cards.values()]} />;
}

function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    addEventListener('hashchange', () => {
      setHash(location.hash);
      document.querySelector('main')?.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
  }, []);
  const [, ...steps] = hash.split('/');
  return steps.map((step) => new URLSearchParams(`step=${step}`).get('step') ?? '');
}
