import { fenced, inline, table } from '../../goal/markup.ts';
import { count, listOf, oneLine } from '../../goal/text.ts';
import { bullets, describeCost, screeningNotes, section } from '../records/report.ts';
import type { Dossier, DossierNode } from './dossier.ts';

/** Mermaid draws no more than 500 edges or 50,000 characters. */
const MOST_DRAWN = 300;

export function describeDossier({ nodes, stats, truncated }: Dossier): string {
  const size = `${count(stats.nodes, 'entity', 'entities')} and ${count(stats.edges, 'relation')} in ${count(stats.rounds, 'round')}`;
  return `The seed was taken as a ${nodes[0]?.type}. ${size}${truncated ? ', truncated' : ''}. Cost: ${describeCost(stats.cost)}.`;
}

export function dossierLimits(dossier: Dossier): string[] {
  const { leftOut } = dossier.stats;
  const more =
    leftOut > 0 ? [`${count(leftOut, 'entity was', 'entities were')} past a source's share of a round.`] : [];
  return [...dossier.limits, ...more, ...screeningNotes(dossier)];
}

export function pageOf(dossier: Dossier): string {
  const { seed, nodes, edges, queued } = dossier;
  const nodeRows = nodes.map(({ type, name, about, depth, sources }) => [
    type,
    name,
    about,
    String(depth),
    listOf(sources, 4),
  ]);
  const edgeRows = edges.map(({ from, relation, to, sources }) => [from, relation, to, listOf(sources, 4)]);
  return [
    `# Dossier: ${inline(seed)}`,
    describeDossier(dossier),
    fenced(mermaidOf(dossier), 'mermaid'),
    section('Entities', table(['Type', 'Name', 'About', 'Hops', 'Sources'], nodeRows)),
    section('Relations', edges.length > 0 && table(['From', 'Relation', 'To', 'Sources'], edgeRows)),
    section('Still queued', bullets(queued)),
    section('Limits', bullets(dossierLimits(dossier))),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function mermaidOf({ nodes, edges }: Dossier): string {
  const drawn = edges.slice(0, MOST_DRAWN);
  const names = new Map(nodes.map(({ id }, at) => [id, `n${at}`]));
  const isDrawn = ({ id, depth }: DossierNode): boolean =>
    depth === 0 || drawn.some(({ from, to }) => from === id || to === id);
  return [
    'graph LR',
    ...nodes.filter(isDrawn).map(({ id, type, name }) => `  ${names.get(id)}["${label(`${type} ${name}`)}"]`),
    ...drawn.map(({ from, to, relation }) => `  ${names.get(from)} -->|"${label(relation)}"| ${names.get(to)}`),
  ].join('\n');
}

/** All that Mermaid could read as syntax, markup or a link becomes an entity code. */
function label(text: string): string {
  return oneLine(text, 70).replace(/[^\p{L}\p{N} ./…-]/gu, (char) => `#${char.codePointAt(0)};`);
}
