import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, type Node } from 'jsonc-parser';
import { treeOf, withMember, withoutMember } from './json-text.ts';
import type { Format, Json, PieceOf, Presence } from './piece.ts';

type JsonPiece = PieceOf<'key' | 'item'>;

const EMPTY_JSON = '{}\n';

/** JSON, with or without comments and trailing commas. */
export const json: Format<JsonPiece> = {
  presence(text: string, piece: JsonPiece): Presence {
    const nodes = walk(text, piece.at);
    const containers = nodes.slice(0, piece.at.length);
    const target = nodes[piece.at.length];
    if (
      containers.some(({ type }) => type !== 'object') ||
      (piece.kind === 'item' && target && target.type !== 'array')
    )
      throw new SyntaxError(`its ${piece.at.join('.')} has an unexpected shape`);
    if (memberOf(target, piece)) return 'present';
    return target && piece.kind === 'key' ? 'other' : 'absent';
  },

  add(text: string, { kind, at, value, seed = EMPTY_JSON }: JsonPiece): string {
    const start = text.trim() ? text : seed;
    const nodes = walk(start, at);
    const deepest = nodes.at(-1) as Node;
    const [key, ...below] = at.slice(nodes.length - 1);
    if (key === undefined) return withMember(start, deepest, value);
    const nested = below.reduceRight<Json>((inner, name) => ({ [name]: inner }), kind === 'item' ? [value] : value);
    return withMember(start, deepest, nested, key);
  },

  remove(text: string, piece: JsonPiece): string {
    const member = memberOf(walk(text, piece.at)[piece.at.length], piece);
    return member ? withoutMember(text, member) : text;
  },
};

/** The objects and the array that adding a piece would make, outermost first. */
export function missingContainers(text: string, { kind, at }: JsonPiece): string[][] {
  const containers = at.map((_, depth) => at.slice(0, depth + 1)).slice(0, kind === 'item' ? undefined : -1);
  return containers.slice(walk(text, at).length - 1);
}

export function withoutEmpty(text: string, at: readonly string[]): string {
  const node = walk(text, at)[at.length];
  const isEmpty = node && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, node.offset + node.length));
  return isEmpty ? withoutMember(text, node.parent as Node) : text;
}

/** The root, then the value at each step of `at`, as far as they exist. Of two equal keys the last counts. */
function walk(text: string, at: readonly string[]): Node[] {
  const nodes = [treeOf(text.trim() ? text : EMPTY_JSON)];
  for (const key of at) {
    const { type, children = [] } = nodes.at(-1) as Node;
    const next = type === 'object' && children.findLast((property) => property.children?.[0]?.value === key);
    if (!next) break;
    nodes.push(next.children?.[1] as Node);
  }
  return nodes;
}

function memberOf(target: Node | undefined, { kind, value }: JsonPiece): Node | undefined {
  // The library's objects have no prototype, which would make them differ.
  const isOurs = (node: Node): boolean => isDeepStrictEqual(structuredClone(getNodeValue(node)), value);
  if (kind === 'item') return target?.children?.find(isOurs);
  return target && isOurs(target) ? target.parent : undefined;
}
