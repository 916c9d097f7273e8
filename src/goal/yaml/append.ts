import { isMap, isNode, isSeq, parseDocument } from 'yaml';

/** Adds `values` to the top-level list `key` of a valid YAML mapping. Comments are kept, and so is the usual layout. */
export function appendToList(source: string, key: string, values: readonly string[]): string {
  const document = parseDocument(source, { merge: true });
  const lineEnd = source.includes('\r\n') ? '\r\n' : '\n';
  const items = values.map((value) => JSON.stringify(value));
  const insert = (offset: number, text: string): string => source.slice(0, offset) + text + source.slice(offset);
  const list = document.get(key, true);
  const lastItem = isSeq(list) ? list.items.at(-1) : undefined;

  if (isSeq(list) && isNode(lastItem) && lastItem.range) {
    const [start, end] = lastItem.range;
    if (list.flow) return insert(end, items.map((item) => `, ${item}`).join(''));
    const prefix = source.slice(source.lastIndexOf('\n', start) + 1, start);
    const offset = end + source.slice(end).search(/\r?\n|$/);
    if (/^ *- +$/.test(prefix) && source[end - 1] !== '\n')
      return insert(offset, items.map((item) => lineEnd + prefix + item).join(''));
  }
  const existing: string[] | undefined = document.toJS()[key];
  const isPlainMapping = isMap(document.contents) && !document.contents.flow && !document.directives?.docEnd;
  const startsInFirstColumn = /(?:^\uFEFF?|\n)$/.test(source.slice(0, document.contents?.range[0]));
  // A last line without a line end may be part of a block scalar, whose value would change.
  if (!existing && isPlainMapping && startsInFirstColumn && source.endsWith('\n')) {
    return `${source}${key}: [${items.join(', ')}]${lineEnd}`;
  }
  document.set(key, document.createNode([...(existing ?? []), ...values], { flow: true }));
  return document.toString({ lineWidth: 0 });
}
