import { tagged } from '../../goal/markup.ts';
import { Refusal } from '../../goal/refusal.ts';
import { byteLength, oneLine } from '../../goal/text.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import type { ToolContext } from '../tool.ts';
import { NAMESPACES, SCOPES, shown } from './paths.ts';
import { firstOf, type Item, Tree } from './tree.ts';

/** How many entries are looked at, so that the cost stays the same however much is stored. */
const LOOKED_AT = 200;
const LEAST_ROW_BYTES = 120;
const MORE = '… and more: view or search /memories.';

/** The newest notes of both scopes, marked as outside text, in at most `maxBytes`. Empty if there are none. */
export function summariseMemory(context: ToolContext, maxBytes: number): string {
  const [project = [], global = []] = SCOPES.map((scope) => newestIn(new Tree(context, scope)));
  // The scopes take turns, so that neither crowds out the other.
  const turns = Array.from({ length: Math.max(project.length, global.length) }, (_, at) => [project[at], global[at]]);
  const all = turns.flat().flatMap((row) => row ?? []);
  let room = maxBytes - byteLength(tagged('memory', MORE));
  const chosen = all.slice(0, Math.max(0, Math.floor(room / LEAST_ROW_BYTES)));
  if (chosen.length === 0) return '';

  // Short notes first: what they leave of their share goes to the long ones.
  const rows = new Map<Listed, string>();
  for (const listed of chosen.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    const { tree, path, stats } = listed;
    const rest = stats.isFile() ? `: ${redactSecrets(tree.textOf(listed).slice(0, maxBytes * 8), context.env)}` : '/';
    const marked = tagged('memory', `${tree.scope} ${shown(path)}${rest}`)
      .split('\n')
      .slice(1, -1)
      .join(' ');
    const row = oneLine(marked, Math.floor(room / (chosen.length - rows.size)) - 1);
    rows.set(listed, row);
    room -= byteLength(row) + 1;
  }
  const ordered = [...project, ...global].flatMap((listed) => rows.get(listed) ?? []);
  return tagged('memory', [...ordered, ...(chosen.length < all.length ? [MORE] : [])].join('\n'));
}

type Listed = Item & { tree: Tree };

function sizeOf({ stats }: Item): number {
  return stats.isFile() ? stats.size : 0;
}

/** A namespace is only named: it holds fetched pages and long records, which are for search to find. */
function newestIn(tree: Tree): Listed[] {
  const isNamespace = ({ path }: Item): boolean => NAMESPACES.some((name) => name === path);
  try {
    const items = firstOf(tree.itemsIn(''), LOOKED_AT);
    const listed = items.flatMap(function expand(item): Item[] {
      const room = LOOKED_AT - items.length;
      if (item.stats.isFile() || isNamespace(item) || room <= 0) return [item];
      const inner = firstOf(tree.itemsIn(item.path), room);
      items.push(...inner);
      return inner.flatMap(expand);
    });
    return listed.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).map((item) => ({ ...item, tree }));
  } catch (error) {
    // Memory that is a link holds nothing of ours, and that is no reason to stop a task.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
