import { tagged } from '../../goal/markup.ts';
import { byteLength, oneLine } from '../../goal/text.ts';
import { asManyAsFit } from '../room.ts';
import type { ToolContext } from '../tool.ts';
import { openSteps, type Step } from './plan.ts';

const LEAST_ROW_BYTES = 48;
const MORE = 'The plan tool shows them.';
const MORE_BYTES = 60;

export function describeStep({ number, status, text }: Step): string {
  return `${number}. [${status}] ${text}`;
}

/** The open steps, marked as outside text, in at most `maxBytes`. Each is shortened before any is left out. */
export function summarisePlan(context: ToolContext, maxBytes: number): string {
  const steps = openSteps(context);
  const room = maxBytes - byteLength(tagged('plan', '')) - MORE_BYTES;
  if (steps.length === 0 || room < LEAST_ROW_BYTES) return '';
  // Escaping can lengthen text, so the cut comes after it.
  const rows = steps.map((step) => tagged('plan', describeStep(step)).split('\n')[1] ?? '');
  const share = Math.max(LEAST_ROW_BYTES, Math.floor(room / rows.length)) - 1;
  const fitting =
    byteLength(rows.join('\n')) <= room
      ? rows
      : rows.slice(0, Math.floor(room / (share + 1))).map((row) => oneLine(row, share));
  return tagged('plan', asManyAsFit(fitting, Infinity, MORE, rows.length));
}
