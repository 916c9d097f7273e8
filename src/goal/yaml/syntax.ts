import { type Document, isAlias, isMap, isNode, isScalar, type Node, visit } from 'yaml';
import { oneLine } from '../text.ts';

const MAX_ALIASES = 5000;

export interface Problem {
  offset: number;
  message: string;
}

const SYNTAX_FIXES: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  RESOURCE_EXHAUSTION: 'It is nested too deeply.',
  MULTIPLE_DOCS: 'Remove the `---` line.',
  BAD_INDENT: 'Check the indentation, and that each bracket is closed.',
};
const SPACE_FIX = 'Replace the no-break space, which looks like a space, with a plain one.';
const QUOTE_FIX = 'Put quotes around a value that holds ": " or starts with a symbol, and check the indentation.';

export function syntaxProblems(document: Document, source: string): Problem[] {
  const fence = source.search(/^```/m);
  if (fence !== -1) return [{ offset: fence, message: 'This is a Markdown code fence. Remove the ``` lines.' }];
  const [error] = [...document.errors, ...document.warnings];
  const comment = error && /^\s*[{/]/.test(source) ? source.search(/^[ \t]*\/[/*]/m) : -1;
  if (comment !== -1) return [{ offset: comment, message: 'A comment starts with "# " here, not with a slash.' }];
  if (error) {
    const cause = oneLine(error.message.replace(/; please use .*/, ''), 200);
    const fix = source.slice(...error.pos).includes('\u00a0') ? SPACE_FIX : (SYNTAX_FIXES[error.code] ?? QUOTE_FIX);
    return [{ offset: error.pos[0], message: `${cause}. ${fix}` }];
  }
  return traps(document, source);
}

/** What parses, and would not mean what was meant. */
function traps(document: Document, source: string): Problem[] {
  const problems: Problem[] = [];
  const blame = ({ range }: Node, message: string): void => void problems.push({ offset: range?.[0] ?? 0, message });
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  visit(document, (_, node) => {
    if (isAlias(node)) {
      if (!anchors.has(node.source))
        blame(node, 'YAML reads a leading "*" as a reference. Put quotes around the value.');
      if (++aliases === MAX_ALIASES + 1)
        blame(node, `There are over ${MAX_ALIASES} * references. Write the values out.`);
    } else if (isNode(node)) anchors.add(node.anchor);
    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (isScalar(key) && keys.size === keys.add(key.value).size)
        blame(key, `"${oneLine(String(key), 60)}" is given twice. Keep one of the two.`);
    }
    if (!isScalar(node) || node.type !== 'PLAIN' || !node.range) return;
    // YAML silently drops the end of `Fix issue #12`, and the start of `! grep TODO`, which turns that check around.
    if (node.tag === '!') blame(node, 'YAML drops a leading "!". Put quotes around the value.');
    if (/^ #[^\s#]/.test(source.slice(node.range[1], node.range[1] + 3)))
      blame(node, 'YAML drops the text from "#" on. Quote the value, or write "# " for a comment.');
  });
  return problems;
}
