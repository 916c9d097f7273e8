import { oneLine } from '../../goal/text.ts';
import { canonical } from '../../sources/web/address.ts';
import type { Library } from '../reading/library.ts';
import type { DossierEdge, DossierNode } from './dossier.ts';
import { type Entity, idOf, type Lead } from './lead.ts';

const MAX_NAME_BYTES = 600;

/** The entities and relations so far. Duplicates merge, and keep every source. */
export class Graph {
  readonly nodes = new Map<string, DossierNode>();
  readonly edges = new Map<string, DossierEdge>();

  constructor(private readonly library: Library) {}

  static keyOf(entity: Entity): string {
    return entity.type === 'url' ? canonical(entity.name) : idOf(entity);
  }

  /** Null if the name holds what the guard or the screen keeps out. */
  add(entity: Entity, depth: number, source: string): DossierNode | null {
    const key = Graph.keyOf(entity);
    const known = this.nodes.get(key);
    const { type, name } = entity;
    // The seed is the person's own text, and has passed the guard.
    if (!known && depth > 0 && (!name || this.#cleaned(name, MAX_NAME_BYTES, source) !== name)) return null;
    const node = known ?? { id: idOf(entity), type, name, about: '', depth, sources: [] };
    if (entity.about) node.about ||= this.#cleaned(entity.about, 200, source);
    this.nodes.set(key, node);
    addTo(node.sources, source);
    return node;
  }

  link(followed: DossierNode, { entity, relation, isInward }: Lead, source: string): void {
    const other = Graph.keyOf(entity) === Graph.keyOf(followed) ? null : this.add(entity, followed.depth + 1, source);
    if (!other) return;
    const [from, to] = isInward ? [other.id, followed.id] : [followed.id, other.id];
    const key = [from, relation, to].join('\n');
    const edge = this.edges.get(key) ?? { from, to, relation, sources: [] };
    this.edges.set(key, edge);
    addTo(edge.sources, source);
    addTo(followed.sources, source);
  }

  #cleaned(text: string, maxBytes: number, place: string): string {
    return oneLine(this.library.clean(text.slice(0, maxBytes * 8), place), maxBytes);
  }
}

function addTo(sources: string[], source: string): void {
  if (!sources.includes(source)) sources.push(source);
}
