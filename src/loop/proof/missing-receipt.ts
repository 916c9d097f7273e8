import { existsSync, statSync } from 'node:fs';
import type { GoalState } from '../../goal/state/state.ts';

/** The next step for a signed goal that is done and has no receipt under `root`. Null for any other goal. */
export function describeMissingReceipt(root: string, { slug, standing, signature }: GoalState): string | null {
  if (standing.status !== 'done' || !signature) return null;
  const path = `goals/${slug}/receipt.json`;
  return existsSync(`${root}/${path}`) && statSync(`${root}/${path}`).isFile()
    ? null
    : `The receipt ${path} is missing. \`goalseal run ${slug}\` writes it, or reports why it cannot.`;
}
