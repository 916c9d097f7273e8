import type { VNode } from 'preact';
import type { BoardCard } from '../../../operations/dashboard/board.ts';
import type { ResearchTitle } from '../../../operations/dashboard/research-titles.ts';
import { useShown } from '../data.ts';
import { folderName } from '../overview/row.tsx';
import { Loaded } from '../parts/notices.tsx';
import { Ago } from '../parts/time.tsx';
import { DossierPage } from './dossier.tsx';
import { RecordPage } from './record.tsx';

interface Props {
  cards: BoardCard[];
  here: { id: string; root: string };
  path: string[];
}

/** A project's research records and dossiers. */
export function Research({ cards, here, path: [project = here.id, kind, id = ''] }: Props): VNode {
  if (kind === 'record') return <RecordPage project={project} id={id} />;
  if (kind === 'dossier') return <DossierPage key={id} project={project} id={id} />;
  const roots = new Map([[here.id, here.root]]);
  for (const { ref, root, problem } of cards) if (problem?.code !== 'gone') roots.set(ref.split('/')[0] ?? '', root);
  return (
    <>
      <div class="title">
        <div>
          <h1>Research</h1>
          <p class="quiet words">{roots.get(project)}</p>
        </div>
        <select
          aria-label="Project"
          value={project}
          onChange={({ currentTarget }): void => location.assign(`#/research/${currentTarget.value}`)}
        >
          {[...roots].map(([id, root]) => (
            <option key={id} value={id}>
              {folderName(root)}
            </option>
          ))}
        </select>
      </div>
      <Shelves project={project} />
    </>
  );
}

function Shelves({ project }: { project: string }): VNode {
  return (
    <Loaded from={useShown(project, 'research', {})}>
      {({ records, dossiers }): VNode => (
        <>
          <Shelf
            title="Records"
            link={`#/research/${project}/record`}
            items={records}
            command={'goalseal research "QUESTION"'}
          />
          <Shelf
            title="Dossiers"
            link={`#/research/${project}/dossier`}
            items={dossiers}
            command="goalseal dossier SEED"
          />
        </>
      )}
    </Loaded>
  );
}

interface ShelfProps {
  title: string;
  link: string;
  items: ResearchTitle[];
  command: string;
}

function Shelf({ title, link, items, command }: ShelfProps): VNode {
  return (
    <section class="group" aria-label={title}>
      <h2>{title}</h2>
      <ul class="rows">
        {items.length === 0 && (
          <li class="row single quiet">
            <p>
              None yet. <code>{command}</code> makes one.
            </p>
          </li>
        )}
        {items.map(({ id, title, size, createdAt }) => (
          <li key={id} class="row single">
            <div class="what">
              <a href={`${link}/${encodeURIComponent(id)}`}>{title}</a>
              <p class="quiet small">
                {size} · <Ago at={createdAt} />
              </p>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
