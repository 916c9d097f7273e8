import { parse, stringify, TomlError } from 'smol-toml';
import { type Format, lineEndOf, type PieceOf, type Presence } from './piece.ts';

type Render<Own> = (piece: Own) => string;

/** A passage at the end of a file, one line break after what was there. Taking it out gives the same bytes back. */
function passage<Own extends PieceOf<'table' | 'block'>>(
  render: Render<Own>,
  presence: (text: string, piece: Own, hasPassage: boolean) => Presence,
): Format<Own> {
  const asIn = (text: string, piece: Own): string => render(piece).replaceAll('\n', lineEndOf(text));
  return {
    presence: (text: string, piece: Own): Presence => presence(text, piece, text.includes(asIn(text, piece))),
    add: (text: string, piece: Own): string => text + (text && lineEndOf(text)) + asIn(text, piece),
    remove(text: string, piece: Own): string {
      const own = asIn(text, piece);
      const start = text.lastIndexOf(own);
      const [before, after] = [text.slice(0, start), text.slice(start + own.length)];
      return before.replace(after ? /(?<=\n)\r?\n$/ : /\r?\n$/, '') + after;
    },
  };
}

const BEGIN = '<!-- goalseal: begin -->';

export const block: Format<PieceOf<'block'>> = passage(
  ({ text }) => `${BEGIN}\n${text.trim()}\n<!-- goalseal: end -->\n`,
  (text, _, hasPassage) => (hasPassage ? 'present' : text.includes(BEGIN) ? 'other' : 'absent'),
);

// A table has no markers: a program that rewrites its own settings would put new tables between them.
export const table: Format<PieceOf<'table'>> = passage(tableText, (text, piece, hasPassage) => {
  const found = tableAt(text, piece.at);
  if (found === undefined) {
    // This throws where the parent is an inline table, to which nothing can be added.
    tableAt(`${text}\n${tableText(piece)}`, piece.at);
    return 'absent';
  }
  const plainValues = Object.values(found).filter((value) => typeof value !== 'object' || Array.isArray(value));
  return hasPassage && plainValues.length === Object.keys(piece.value).length ? 'present' : 'other';
});

function tableText({ at, value }: PieceOf<'table'>): string {
  return stringify(at.reduceRight<object>((inner, name) => ({ [name]: inner }), value));
}

function tableAt(text: string, at: readonly string[]): object | undefined {
  try {
    return at.reduce<object | undefined>((outer, name) => outer && Reflect.get(Object(outer), name), parse(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // Its message quotes the lines around the error, and those may hold a key.
    throw new SyntaxError(`it is not valid TOML, or has no room for [${at.join('.')}] (line ${error.line})`);
  }
}
