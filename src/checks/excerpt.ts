import { byteLength, firstBytes, lastBytes } from '../goal/text.ts';

const FAILURE = /\bnot ok\b|\bfail(?:ed|ure|ing|s)?\b|error\b|exception\b|\bpanic|traceback|[✖✗×●]|^E {2,}/i;
const PASS = /^\s*(?:ok\b|[✔✓√]|PASS|--- PASS|=== RUN|# Subtest)|\bPASSED\b|\.\.\. ok$/;
const NOISE =
  /^\s*$|\(node:[\w/]+:\d+:\d+\)|^\s*(?:at (?:async )?)?node:\w|^\s*at .*node_modules|^\s*duration_ms:|^\s*(?:---|\.\.\.)$/;
const LINES_BEFORE = 2;
const LINES_AFTER = 24;
const MAX_LINE_BYTES = 400;
const GAP = '[…]';
const GAP_BYTES = byteLength(`${GAP}\n`);

/** The part of a check's output that says why it failed: the first failures with their context, and the end. */
export function failingPart(output: string, maxBytes: number): string {
  if (byteLength(output) <= Math.min(maxBytes, 600)) return output.trimEnd();
  const lines = output
    .split('\n')
    .map(shorten)
    .filter((line) => !NOISE.test(line));
  const chosen = new Set<number>();
  let room = maxBytes;
  const choose = (at: number): boolean => {
    const line = lines[at];
    if (line === undefined || chosen.has(at)) return line !== undefined;
    const cost = byteLength(line) + 1 + (chosen.has(at - 1) || chosen.has(at + 1) ? 0 : GAP_BYTES);
    if (cost > room) return false;
    room -= cost;
    chosen.add(at);
    return true;
  };
  const chooseEnd = (most: number): void => {
    for (let at = lines.length - 1; at >= lines.length - most && choose(at); at--);
  };

  const failures = lines.flatMap((line, at) => (FAILURE.test(line) && !PASS.test(line) ? at : []));
  if (failures[0] !== undefined) choose(failures[0]);
  chooseEnd(failures.length > 0 ? 6 : lines.length);
  for (const failure of failures) {
    if (!choose(failure)) break;
    for (let at = failure + 1; at <= failure + LINES_AFTER && !PASS.test(lines[at] ?? '') && choose(at); at++);
    for (let at = failure - 1; at >= failure - LINES_BEFORE && !PASS.test(lines[at] ?? '') && choose(at); at--);
  }
  const excerpt = [...chosen]
    .sort((a, b) => a - b)
    .map((at) => (at === 0 || chosen.has(at - 1) ? lines[at] : `${GAP}\n${lines[at]}`));
  return excerpt.join('\n') || lastBytes(output.trimEnd(), maxBytes);
}

function shorten(line: string): string {
  if (line.length <= MAX_LINE_BYTES) return line;
  return `${firstBytes(line, MAX_LINE_BYTES / 2)} ${GAP} ${lastBytes(line.slice(-MAX_LINE_BYTES), MAX_LINE_BYTES / 2)}`;
}
