import { isDeepStrictEqual } from 'node:util';
import type { Key } from '../model.ts';
import { type Format, isTable, type Table } from './formats.ts';

/** The text `into` with the settings at `keys` as in `from`; `into` itself if they are equal already. */
export function withSettings(format: Format, keys: Key[], from: string, into: string): string {
  const read = (text: string): Table => {
    const table = text === '' ? {} : format.read(text);
    if (!isTable(table)) throw new SyntaxError('Not a table of settings.');
    return table;
  };
  const [source, target] = [read(from), read(into)];
  const changed = keys.filter((key) => copySetting(source, target, key));
  return changed.length === 0 ? into : format.write(target, into);
}

/** Says whether `target` had to change. */
function copySetting(source: unknown, target: Table, [name = '', ...deeper]: Key): boolean {
  if (name.endsWith('*')) {
    const names = new Set([...Object.keys(isTable(source) ? source : {}), ...Object.keys(target)]);
    const matching = [...names].filter((each) => each.startsWith(name.slice(0, -1)));
    return matching.filter((each) => copyNamed(source, target, each, deeper)).length > 0;
  }
  return copyNamed(source, target, name, deeper);
}

function copyNamed(source: unknown, target: Table, name: string, deeper: Key): boolean {
  const wanted = isTable(source) ? source[name] : undefined;
  const present = target[name];
  if (deeper.length === 0) {
    if (isDeepStrictEqual(wanted, present)) return false;
    if (wanted === undefined) delete target[name];
    else target[name] = wanted;
    return true;
  }
  if (deeper[0] === '*') {
    const namesake = (entry: Table): unknown => tablesIn(wanted).find((other) => other.name === entry.name);
    return tablesIn(present).filter((entry) => copySetting(namesake(entry), entry, deeper.slice(1))).length > 0;
  }
  const inner = isTable(present) ? present : {};
  if (!copySetting(wanted, inner, deeper)) return false;
  target[name] = inner;
  return true;
}

function tablesIn(list: unknown): Table[] {
  return Array.isArray(list) ? list.filter(isTable) : [];
}
