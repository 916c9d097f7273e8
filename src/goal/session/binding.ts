import type { Standing } from '../state/standing.ts';
import { formatCount, formatDuration } from '../units.ts';

interface Amounts {
  ms: number;
  /** Null is unknown in usage, and no cap in a budget. */
  tokens: number | null;
}

/** What a hook needs to know of a conversation's goal. It is a view: whatever changes the goal asks the ledger. */
export interface Binding extends Pick<Standing, 'status' | 'reason'> {
  goal: string;
  slug: string;
  root: string;
  met: number;
  criteria: number;
  used: Amounts;
  budget: Amounts;
  /** A signed budget counts cached tokens, and one that was set in a host does not. */
  countsCached: boolean;
  /** The commands of the goal's outward actions. */
  outward: string[];
}

/** A stop or the budget has ended the work, so a turn that is still under way may use no more tools. */
export function isCutShort({ reason }: Pick<Standing, 'reason'>): boolean {
  return reason === 'stopped' || reason === 'budget';
}

export function isWorkedOn({ status }: Pick<Standing, 'status'>): boolean {
  return status === 'running' || status === 'ready';
}

export function tokensOf(
  { fresh, cached }: { fresh: number | null; cached: number },
  countsCached: boolean,
): number | null {
  return fresh === null ? null : fresh + (countsCached ? cached : 0);
}

export function statusWord({ status, reason }: Pick<Standing, 'status' | 'reason'>): string {
  if (reason === 'budget') return 'budget-limited';
  return reason ? `${status} (${reason})` : status;
}

export function usageText({ used, budget }: Binding): string {
  const cap = budget.tokens === null ? '' : `/${formatCount(budget.tokens)}`;
  return `${used.tokens === null ? '?' : formatCount(used.tokens)}${cap} tokens · ${formatDuration(used.ms)}`;
}

/** One line for a status line or a footer. */
export function lineOf(binding: Binding): string {
  return `goal ${binding.slug}: ${statusWord(binding)} · ${binding.met}/${binding.criteria} met · ${usageText(binding)}`;
}
