import { isDeepStrictEqual } from 'node:util';
import { type Receipt, receiptSchema } from '../../goal/receipt/receipt.ts';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import type { Goal } from '../../loop/goal.ts';
import { requireReceipt } from '../../loop/history/trail.ts';
import { receiptOf } from '../../loop/proof/receipt.ts';
import { readGoalFile } from '../../workspace/goal-folder.ts';

export function receiptName(slug: string): string {
  return `goals/${slug}/receipt.json`;
}

export function receiptBytes(root: string, slug: string): Buffer | null {
  return readGoalFile(root, slug, 'receipt.json');
}

function damaged(slug: string, problem: string): Refusal {
  return new Refusal(
    'damaged',
    `${receiptName(slug)} ${problem}.`,
    'Delete it and run `goalseal verify` where the goal was run: that writes it again from the ledger.',
  );
}

export function readReceipt(root: string, slug: string): Receipt | null {
  const bytes = receiptBytes(root, slug);
  if (!bytes) return null;
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw damaged(slug, `is not JSON: ${oneLine(messageOf(error), 200)}`);
  }
  const { data, error } = receiptSchema.safeParse(value);
  if (data) return data;
  const fields = error.issues.map(({ path }) => path.join('.') || 'the whole');
  throw damaged(slug, `is not a receipt that this version can read: see ${listOf(fields, 3)}`);
}

/** Walks the whole chain, and holds the receipt to it. A done goal that has none gets it back. */
export function checkRecord(goal: Goal): { events: number; head: string } {
  const { seq, hash, state } = goal.chain.verify();
  const { root, slug } = goal;
  const found = readReceipt(root, slug);
  const isDone = state.standing.status === 'done';
  if (found && !isDone) throw damaged(slug, `claims a goal that is ${state.standing.status} in the ledger here`);
  if (found) {
    const differing = Object.entries(receiptOf(goal)).flatMap(([key, value]) =>
      isDeepStrictEqual(value, found[key as keyof Receipt]) ? [] : key,
    );
    if (differing.length > 0) throw damaged(slug, `does not agree with the ledger in: ${listOf(differing)}`);
  } else if (isDone) requireReceipt(goal);
  return { events: seq, head: hash };
}
