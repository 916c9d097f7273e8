/** A line's rule, with single spaces, if it replaces one of these modules. */
function replacementIn(line: string, modules: ReadonlySet<string>): string | [] {
  const rule = line
    .replace(/\/\/.*/, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^replace /, '');
  return rule.includes('=>') && modules.has(rule.match(/^"?([^ "=]*)/)?.[1] ?? '') ? `replace ${rule}\n` : [];
}

/** The go.mod `into`, with each module that `from` names replaced only as it is there. */
export function withReplacements(from: string, into: string): string {
  const named = new Set(from.match(/[^\s"=]+/g));
  const rulesIn = (text: string): string =>
    text
      .split('\n')
      .flatMap((line) => replacementIn(line, named))
      .sort()
      .join('');
  const signed = rulesIn(from);
  if (signed === rulesIn(into)) return into;
  return `${into.replace(/^.+$/gm, (line) => (rulesIn(line) ? '' : line))}\n${signed}`;
}
