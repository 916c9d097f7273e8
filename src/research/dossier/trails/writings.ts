import { posix } from 'node:path';
import { lineAt } from '../../../goal/text.ts';
import { Memory } from '../../../tools/memory/memory.ts';
import { notesAbout, shelvedAbout } from '../../reading/stored.ts';
import type { ResearchRecord } from '../../records/record.ts';
import { dossierShelf, recordShelf } from '../../records/shelf.ts';
import type { Dossier, DossierNode } from '../dossier.ts';
import { decisionsIn, decisionsOf, fileEntity, mentionsIn, patternOf } from '../entities.ts';
import { type Entity, type Ground, inTurn, type Lead, type Trail } from '../lead.ts';

const MOST_NOTES = 12;
const MOST_DOSSIERS = 5;

function mentionOf(node: DossierNode, entity: Entity, text: string): Lead[] {
  const match = entity.name === node.name ? null : patternOf(node)?.exec(text);
  return match
    ? [{ entity, relation: 'mentions', isInward: true, at: `${entity.name}:${lineAt(text, match.index)}` }]
    : [];
}

export function decisionTrail(ground: Ground): Trail {
  const textOf = (path: string): string => ground.files.get(path) ?? '';
  const decisions = decisionsOf(ground);
  return (nodes) =>
    inTurn(ground, nodes, (node) => [
      ...(node.type === 'decision' ? mentionsIn(ground, textOf(node.name), node.name, posix.dirname(node.name)) : []),
      ...(node.type === 'file' ? decisionsIn(ground, decisions, textOf(node.name), node.name) : []),
      ...decisions.flatMap((path) => mentionOf(node, fileEntity(ground, path), textOf(path))),
    ]);
}

/** Notes, and the records of research. */
export function memoryTrail(ground: Ground): Trail {
  const { context } = ground;
  const shelf = recordShelf(context);
  return async (nodes) => {
    const names = nodes.map(({ name }) => name);
    const [notes, records] = [
      await notesAbout(context, names, MOST_NOTES),
      await shelvedAbout(shelf, names, MOST_NOTES),
    ];
    return inTurn(ground, nodes, (node, at) => {
      if (node.type !== 'note') {
        const noted = (notes[at] ?? []).flatMap(({ place, text }) =>
          mentionOf(node, { type: 'note', name: place }, text),
        );
        return [...noted, ...(records[at] ?? []).flatMap((record) => mentionInRecord(node, record))];
      }
      const path = node.name.replace(/^global /, '');
      return mentionsIn(
        ground,
        new Memory(context, path === node.name ? 'project' : 'global').read(path) ?? '',
        node.name,
      );
    });
  };
}

function mentionInRecord(node: DossierNode, { id, question, findings, sources }: ResearchRecord): Lead[] {
  const said = [question, ...findings.map(({ claim }) => claim), ...sources.map(({ place }) => place)];
  const entity = { type: 'note', name: `/memories/goals-research/${id}.json`, about: question } as const;
  return mentionOf(node, entity, said.join('\n')).map((lead) => ({ ...lead, at: entity.name }));
}

export function earlierTrail(ground: Ground, ownId: string): Trail {
  const shelf = dossierShelf(ground.context);
  return async (nodes) => {
    const dossiers = await shelvedAbout(
      shelf,
      nodes.map(({ name }) => name),
      MOST_DOSSIERS,
    );
    return inTurn(ground, nodes, (node, at) =>
      (dossiers[at] ?? []).flatMap((one) => (one.id === ownId ? [] : seenIn(ground, one, node))),
    );
  };
}

/** What another dossier saw for itself. What it had from a third, or of files that are gone, is not passed on. */
function seenIn({ index }: Ground, { id: at, nodes, edges }: Dossier, { id }: DossierNode): Lead[] {
  return edges.flatMap(({ from, to, relation, sources }) => {
    if ((from !== id && to !== id) || sources.every((source) => source.startsWith('dossier:'))) return [];
    const entity = nodes.find((other) => other.id === (from === id ? to : from));
    const isGone = (entity?.type === 'file' || entity?.type === 'decision') && !index.get(entity.name);
    return entity && !isGone ? { entity, relation, isInward: to === id, at } : [];
  });
}
