import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../goal/text.ts';
import type { Dossier, DossierNode } from '../../../research/dossier/dossier.ts';
import { useShown } from '../data.ts';
import { Graph, type GraphNode } from '../parts/graph.tsx';
import { Facts, Loaded, Panel } from '../parts/notices.tsx';
import { dateOf } from '../parts/time.tsx';
import { Caveats } from './record.tsx';

const MOST_NODES = 80;
const MOST_EDGES = 200;

export function DossierPage({ project, id }: { project: string; id: string }): VNode {
  return (
    <Loaded failure="This dossier can't be shown" from={useShown(project, 'dossier', { id })}>
      {(dossier): VNode => <Web dossier={dossier} />}
    </Loaded>
  );
}

function Web({ dossier }: { dossier: Dossier }): VNode {
  const { seed, createdAt, nodes, edges, queued } = dossier;
  const [chosen, setChosen] = useState(nodes[0]?.id);
  const node = nodes.find(({ id }) => id === chosen);
  const depths = new Map(nodes.slice(0, MOST_NODES).map(({ id, depth }) => [id, depth]));
  // Lines run away from the seed, so that each layer is one more hop.
  const hops = edges
    .filter(({ from, to }) => Math.abs((depths.get(from) ?? Number.NaN) - (depths.get(to) ?? Number.NaN)) === 1)
    .map(({ from, to }) => ((depths.get(from) ?? 0) < (depths.get(to) ?? 0) ? { from, to } : { from: to, to: from }));
  const boxOf = ({ id, name, type, sources }: DossierNode): GraphNode => ({
    id,
    title: name,
    caption: `${type} · ${count(sources.length, 'source')}`,
    tone: 'plain',
  });
  return (
    <>
      <div class="title">
        <div>
          <p class="quiet small">Dossier · {dateOf(createdAt)}</p>
          <h1>{seed}</h1>
          <p class="quiet">
            {count(nodes.length, 'entity', 'entities')} and {count(edges.length, 'relation')}; {queued.length} not yet
            followed.
          </p>
        </div>
      </div>
      <Caveats of={dossier} />
      <div class="columns">
        <Panel
          title="Hops from the seed"
          aside={nodes.length > MOST_NODES && <span class="quiet small">The nearest {MOST_NODES}</span>}
        >
          <Graph
            label="Entities"
            nodes={nodes.slice(0, MOST_NODES).map(boxOf)}
            edges={hops.slice(0, MOST_EDGES)}
            chosen={chosen}
            onChoose={setChosen}
          />
        </Panel>
        {node && <Provenance dossier={dossier} node={node} onChoose={setChosen} />}
      </div>
    </>
  );
}

function Provenance({
  dossier: { nodes, edges },
  node,
  onChoose,
}: {
  dossier: Dossier;
  node: DossierNode;
  onChoose(id: string): void;
}): VNode {
  const named = (id: string): VNode | string =>
    id === node.id ? (
      'this'
    ) : (
      <button type="button" class="inline" onClick={(): void => onChoose(id)}>
        {nodes.find((other) => other.id === id)?.name ?? id}
      </button>
    );
  return (
    <Panel title="Provenance">
      <strong class="words">{node.name}</strong>
      <Facts of={{ Type: node.type, About: node.about }} />
      <p class="quiet small words">{['Seen in:', ...node.sources].join('\n')}</p>
      <ol class="moments">
        {edges
          .filter(({ from, to }) => from === node.id || to === node.id)
          .map(({ from, to, relation, sources }) => (
            <li key={`${from} ${relation} ${to}`}>
              <p class="words">
                {named(from)} {relation} {named(to)}
              </p>
              <p class="quiet small words">{sources.join('\n')}</p>
            </li>
          ))}
      </ol>
    </Panel>
  );
}
