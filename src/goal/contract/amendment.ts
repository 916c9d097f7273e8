import { structuredPatch } from 'diff';
import { stringify } from 'yaml';
import type { Contract } from './contract.ts';

/** How a contract differs from the one that was signed, as the lines of a patch. Empty if it does not. */
export function contractChanges(previous: Contract, contract: Contract): string {
  const [before, after] = [stringify(previous, { lineWidth: 0 }), stringify(contract, { lineWidth: 0 })];
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, timeout: 1000 });
  return patch?.hunks.map((hunk) => hunk.lines.join('\n')).join('\n…\n') ?? 'Nearly all of it.';
}
