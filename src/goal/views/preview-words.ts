import type { Terms } from '../contract/terms.ts';
import { formatAmount, METER_NAMES, METERS } from '../state/budget.ts';
import { count, listOf } from '../text.ts';

// A person is told the same before an answer, in a terminal and on the dashboard.

export const REACHES = { local: 'local', outward: 'outward', irreversible: 'outward, and it cannot be undone' };
export const REWIND_VERBS = { added: 'bring back', changed: 'change', removed: 'remove' };

export function budgetText({ budget, actionCaps, stallAfter }: Terms): string {
  const caps = METERS.flatMap((meter) => {
    const cap = budget[meter];
    return cap === null ? [] : `${METER_NAMES[meter]} ${formatAmount(meter, cap)}`;
  });
  caps.push(...Object.entries(actionCaps).flatMap(([name, cap]) => (cap === undefined ? [] : `${name} ${cap}`)));
  return `${caps.join(', ')}; halts after ${stallAfter} without progress`;
}

/** Each name is a path, or `package.json#script`. */
export function unwrittenText(names: readonly string[]): string {
  const things = names.map((name) => name.replace(/^((?:.*\/)?package\.json)#(.*)$/, 'the script "$2" in $1'));
  return `${things.join(', ')}: a check needs this and it does not exist yet, so the agent may write it as it likes`;
}

export function withheldText(keys: readonly string[]): string {
  return `${keys.join(', ')}: a check gets a secret only if allow-env or model-keys names it`;
}

export function keptText(files: readonly string[]): string {
  return `Left as they are, since you changed them too, or may have: ${listOf(files, 20)}`;
}

/** Who made a change that is not known to be the user's. */
export type Author = 'agent' | 'unknown';

/** Follows the path of a file in a list of changes. */
export function formatAuthor({ author }: { author: Author }): string {
  return author === 'unknown' ? ' (author unknown)' : '';
}

/** What a rewind of `files` does to the user's work. */
export function describeAuthorship(files: readonly { author: Author }[]): string {
  const unknownCount = files.filter(({ author }) => author === 'unknown').length;
  return unknownCount === 0
    ? "The agent's work is taken back and yours is kept."
    : `The author is unknown for ${count(unknownCount, 'file')}. Whatever you changed there while the agent or a check ran, and have not committed, is taken back too.`;
}

export function describeUserFiles(paths: readonly string[]): string {
  return `Changed or committed by you, and not counted as the agent's work: ${listOf(paths, 20)}`;
}

export function lastingText({
  action,
  iteration,
  remedy,
}: {
  action: string;
  iteration: number;
  remedy: string;
}): string {
  return `A rewind cannot undo ${action}, which went outward in iteration ${iteration}. That is for you: ${remedy}`;
}
