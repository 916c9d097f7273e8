import { Refusal } from './refusal.ts';
import { oneLine } from './text.ts';

/** Someone who types one of these means to steer a goal, never to make one. */
const CONTROL_WORDS = new Set(['stop', 'pause', 'resume', 'clear', 'cancel', 'status', 'list', 'help']);
const SLUG = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;
/** What Windows cannot have as a folder, or git as a branch. */
const UNPORTABLE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)|\.\.|\.(lock)?$/i;
const MAX_SLUG_LENGTH = 40;

export function isControlWord(text: string): boolean {
  return CONTROL_WORDS.has(text.trim().toLowerCase());
}

export function isSlug(text: string): boolean {
  return SLUG.test(text) && !isControlWord(text);
}

function suitsNewGoal(text: string): boolean {
  return isSlug(text) && !UNPORTABLE.test(text);
}

export function checkSlug(text: string): string {
  if (suitsNewGoal(text)) return text;
  throw new Refusal(
    'bad_input',
    `"${oneLine(text, 80)}" cannot name a goal.`,
    'Use letters, digits and dashes, such as cheaper-fares, and no reserved word such as stop or nul.',
  );
}

export function slugFrom(objective: string): string {
  const words = objective
    .slice(0, 400)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f']/g, '')
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  const joined = (words ?? []).slice(0, 7).join('-');
  const slug = joined.length > MAX_SLUG_LENGTH ? joined.slice(0, MAX_SLUG_LENGTH).replace(/-[^-]*$/, '') : joined;
  return suitsNewGoal(slug) ? slug : 'goal';
}
