import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Json, lineEndOf } from './piece.ts';

// The library's own edits reformat neighbouring lines and drop comments beside a removed key, so it only parses here.

export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new SyntaxError(`it is not valid JSON (${printParseErrorCode(error.error)} on line ${line})`);
  }
  if (tree?.type !== 'object') throw new SyntaxError('it is not a JSON object');
  return tree;
}

/** Adds a last member to an object (give its `key`) or an array, in the layout of what is there. */
export function withMember(text: string, container: Node, value: Json, key?: string): string {
  const close = endOf(container) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  const lastComma = last && commaAfter(text, last);
  const name = key === undefined ? '' : `${JSON.stringify(key)}: `;
  let added = ` ${name}${JSON.stringify(value)}`;
  let closing = text.slice(tail, close);
  if (!last || text.slice(container.offset, close).includes('\n')) {
    const step = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
    const lineStart = lineEndOf(text) + indentAt(text, container.offset);
    added = `\n${name}${JSON.stringify(value, null, step)}`.replaceAll('\n', lineStart + step);
    if (tail === container.offset + 1 && !closing) closing = lineStart;
  }
  const needsComma = last && lastComma === undefined;
  const before = needsComma ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), tail)}` : text.slice(0, tail);
  return before + added + (lastComma === undefined ? '' : ',') + closing + text.slice(close);
}

/** Takes a member out with one comma. Comments around it stay. */
export function withoutMember(text: string, member: Node): string {
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const keep = (from: number, to: number): string =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const before = keep(container.offset + 1, member.offset);
  const after = keep(endOf(member), endOf(container) - 1);
  // What follows on the member's line must not be pulled up into a line comment.
  const between = text.slice(previous ? endOf(previous) : container.offset, member.offset);
  const mayJoin = /^[ \t]*\r?\n/.test(after) || !/\/\/[^\n]*\n\s*$/.test(between);
  const inside = (mayJoin ? before.trimEnd() : before) + after;
  return text.slice(0, container.offset + 1) + (inside.trim() && inside) + text.slice(endOf(container) - 1);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function indentAt(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1).match(/^[ \t]*/)?.[0] ?? '';
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
