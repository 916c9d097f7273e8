import { messageOf } from '../../goal/refusal.ts';
import { slugFrom } from '../../goal/slug.ts';
import { digestOf } from '../../ledger/digest.ts';
import { updateIndex } from '../../tools/index/update.ts';
import { type Desk, limitsOf } from '../desk.ts';
import type { Model } from '../model.ts';
import { readProject } from '../reading/project-files.ts';
import type { Dossier, DossierNode, SeedType } from './dossier.ts';
import { seedOf } from './entities.ts';
import { Graph } from './graph.ts';
import { type Ground, idOf, type Lead, type Trail } from './lead.ts';
import { codeTrail } from './trails/code.ts';
import { historyOf, historyTrail } from './trails/history.ts';
import { webTrail } from './trails/pages.ts';
import { decisionTrail, earlierTrail, memoryTrail } from './trails/writings.ts';

/** So that the dossier fits in a note. */
const [MOST_NODES, MOST_EDGES] = [400, 1200];

export interface Collecting {
  seed: string;
  type?: SeedType;
  /** Hops from the seed. */
  depth: number;
  /** New entities that each source may add in a round. */
  breadth: number;
  isSigned: boolean;
}

/** Follows a seed breadth-first. Within a round all sources work at once. */
export async function collect(desk: Desk, request: Collecting, model: Model | null): Promise<Dossier> {
  const { context, library, run } = desk;
  const [{ index, files: listing }, commits] = await Promise.all([updateIndex(context), historyOf(desk)]);
  const files = await readProject(desk, listing);
  const ground: Ground = { ...desk, index, files, model, isSigned: request.isSigned };
  const seed = seedOf(
    ground,
    request.seed,
    commits.map(({ author }) => author),
    request.type,
  );
  const id = `${slugFrom(seed.name).replaceAll('.', '-')}-${digestOf(idOf(seed)).slice(0, 6)}`;
  const trails: [string, Trail][] = Object.entries({
    index: codeTrail(ground),
    git: historyTrail(ground, commits),
    decisions: decisionTrail(ground),
    memory: memoryTrail(ground),
    web: webTrail(ground),
    dossier: earlierTrail(ground, id),
  });

  const graph = new Graph(library);
  graph.add(seed, 0, 'seed');
  const at = (depth: number): DossierNode[] => [...graph.nodes.values()].filter((node) => node.depth === depth);
  const leftOut = new Set<string>();
  let [rounds, followed] = [0, 0];
  while (rounds < request.depth && at(rounds).length > 0 && run.mayBegin(`Round ${rounds + 1}`)) {
    const frontier = at(rounds++);
    const found = await Promise.all(
      trails.map(([name, trail]) =>
        trail(frontier).catch((error): Lead[][] => {
          library.note(`The source ${name} failed: ${messageOf(error)}`);
          return [];
        }),
      ),
    );
    for (const [which, [name]] of trails.entries()) {
      let room = request.breadth;
      for (const [node, lead] of byTurns(frontier, found[which] ?? [])) {
        const [key, before] = [Graph.keyOf(lead.entity), graph.nodes.size];
        if (room === 0 && !graph.nodes.has(key)) leftOut.add(key);
        else if (before < MOST_NODES && graph.edges.size < MOST_EDGES) graph.link(node, lead, `${name}:${lead.at}`);
        else run.cutBy ??= `The cap is reached: ${MOST_NODES} entities or ${MOST_EDGES} relations.`;
        room -= graph.nodes.size - before;
      }
    }
    // A round that was cut short leaves its nodes in the queue.
    if (run.mayBegin(`The rest of round ${rounds}`)) followed = rounds;
  }

  const [nodes, edges] = [[...graph.nodes.values()], [...graph.edges.values()]];
  if (edges.length === 0 && followed > 0 && leftOut.size === 0)
    library.note('Nothing was found that relates to the seed. Check its spelling, or say what it is with --type.');
  const seenBy = (name: string): number =>
    nodes.filter(({ sources }) => sources.some((one) => one.startsWith(`${name}:`))).length;
  return {
    version: 1,
    id,
    seed: request.seed,
    createdAt: new Date().toISOString(),
    truncated: run.skipped.length > 0,
    nodes,
    edges,
    queued: nodes.filter(({ depth }) => depth >= followed).map((node) => node.id),
    screened: library.setting.screens,
    injections: library.injections,
    limits: [...limitsOf(desk), ...new Set(run.skipped.map((work) => `Skipped: ${work}`))],
    stats: {
      nodes: nodes.length,
      edges: edges.length,
      rounds,
      leftOut: [...leftOut].filter((key) => !graph.nodes.has(key)).length,
      bySource: Object.fromEntries(trails.map(([name]) => [name, seenBy(name)])),
      cost: run.cost,
    },
  };
}

/** Every node's first lead, then every node's second, so that no node uses up a source's share. Relations take turns too. */
function byTurns(nodes: readonly DossierNode[], leads: readonly Lead[][]): [DossierNode, Lead][] {
  const ranked = nodes.flatMap((node, at) => {
    const turns = new Map<string, number>();
    return (leads[at] ?? []).map((lead) => {
      const kind = `${lead.relation} ${lead.isInward}`;
      turns.set(kind, (turns.get(kind) ?? 0) + 1);
      return { node, lead, turn: turns.get(kind) ?? 0 };
    });
  });
  return ranked.sort((a, b) => a.turn - b.turn).map(({ node, lead }) => [node, lead]);
}
