import { groupBy } from '../../../goal/group-by.ts';
import { outlineRust, type RustOutline, type RustPart, scopeName } from './rust-items.ts';

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The source `into` with the inline tests and test switches of `from`; `into` itself if they are equal already. */
export function withRustParts(from: string, into: string, which: 'all' | RustPart['kind']): string {
  const target = outlineRust(into);
  const chosen = ({ parts }: RustOutline): RustPart[] => parts.filter(({ kind }) => which === 'all' || kind === which);
  const unplaced = new Set(chosen(outlineRust(from)));
  /** Gives each part at most one that is alike, and still has no place. */
  const pairing = (by: 'meaning' | 'header'): ((part: RustPart) => RustPart | undefined) => {
    const keyOf = (part: RustPart): string => `${scopeName(part.scope)}\n${part[by]}`;
    const alike = groupBy([...unplaced].reverse(), keyOf);
    return (part) => {
      const other = alike.get(keyOf(part))?.pop();
      if (other) unplaced.delete(other);
      return other;
    };
  };
  const textOf = (part?: RustPart): string => (part ? from.slice(part.start, part.end) : '');

  const equalOf = pairing('meaning');
  const differing = chosen(target).filter((part) => !equalOf(part));
  // An item goes back where its namesake stands, since macros are visible only below their definition.
  const namesakeOf = pairing('header');
  const edits: Edit[] = differing.map((part) => ({ start: part.start, end: part.end, text: textOf(namesakeOf(part)) }));
  for (const part of unplaced) edits.push(insertion(target, part.scope, part.kind, textOf(part)));
  edits.sort((a, b) => a.start - b.start || a.end - b.end);
  const pieces = edits.map(({ start, text }, at) => into.slice(edits[at - 1]?.end, start) + text);
  return pieces.join('') + into.slice(edits.at(-1)?.end);
}

/** Puts a part into its scope, and makes that scope again if it is gone. */
function insertion(target: RustOutline, scope: string[], kind: RustPart['kind'], text: string): Edit {
  const place = target.scopes.get(scopeName(scope));
  if (!place) {
    const header = scope.at(-1)?.replace(/(?<=[':-]) (?=[\w>]|: )/g, '');
    return insertion(target, scope.slice(0, -1), 'tests', `${header} {\n${text}\n}`);
  }
  const at = kind === 'config' ? place.start : place.end;
  return { start: at, end: at, text: `\n${text}\n` };
}
