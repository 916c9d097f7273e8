import { isTimeZone, nextDue } from '../contract/schedule.ts';
import type { Source } from '../contract/sources.ts';
import { isWebAddress } from '../text.ts';
import { parseDuration, parseTime } from '../units.ts';

export interface Question {
  key: string;
  text: string;
  /** Shown with the question, and taken for an empty answer. Empty if the question may be skipped. */
  suggestion?: string;
}

export type Answers = Record<string, string>;

const ADDRESSES = 'Begin each address with https:// or http://.';

/** By the key of a question: whether an answer has the form that it needs, and what to say if not. */
const FORMS: Record<string, [fits: (answer: string) => boolean, fix: string]> = {
  pages: [(answer) => listIn(answer).every(isWebAddress), ADDRESSES],
  health: [isWebAddress, ADDRESSES],
  time: [(answer) => nextDue(dailyAt(answer), 'UTC', 0) !== null, 'Give a time such as 07:30 or 6 pm.'],
  timezone: [isTimeZone, 'Give a time zone such as Europe/Paris or UTC.'],
  every: [(answer) => parseDuration(answer) !== null, 'Give a length of time such as 30 minutes.'],
  until: [
    (answer) => (parseDuration(answer) ?? parseTime(answer)) !== null,
    'Give a length of time such as 30 days, or a date such as 2030-12-31.',
  ],
};

/** What to tell a person whose answer will not do, or null. `earlier` are their answers so far. */
export function objectionTo({ key, suggestion }: Question, answer: string, earlier: Answers): string | null {
  if (answer === '' && key === 'rollback' && earlier.remedy)
    return 'A command that cannot be undone needs such a plan.';
  if (answer === '') return suggestion === undefined ? 'This one needs an answer.' : null;
  const [fits, fix = null] = FORMS[key] ?? [];
  return fits?.(answer) ? null : fix;
}

/** People separate things with commas. An address may hold one, but then no space follows it. */
export function listIn(answer = ''): string[] {
  return answer.split(/[,;]\s+|[,;](?=https?:)|\n/).flatMap((item) => item.trim() || []);
}

export function sourcesIn({ feeds, pages, mailbox, files, command }: Answers): Source[] | undefined {
  const numbered = (stem: string, answer: string | undefined, make: (item: string) => Omit<Source, 'id'>): Source[] =>
    listIn(answer).map((item, at, all) => ({ id: all.length > 1 ? `${stem}-${at + 1}` : stem, ...make(item) }));
  const sources = [
    ...numbered('feed', feeds, (feed) => ({ feed })),
    ...numbered('page', pages, (url) => ({ url })),
    ...numbered('mail', mailbox, (path) => ({ mailbox: path })),
    ...numbered('material', files, (item) => (isWebAddress(item) ? { url: item } : { files: item })),
    ...(command ? [{ id: 'output', run: command }] : []),
  ];
  return sources.length > 0 ? sources : undefined;
}

/** "7", "07:30" or "6:15 pm" as a daily cron line. Anything else stays as it is, to be judged as `every`. */
export function dailyAt(answer = ''): string {
  const [, hour, minute = '0', half] = /^(\d\d?)(?:[:.h](\d\d))?\s*([ap])?\.?m?\.?$/i.exec(answer) ?? [];
  if (hour === undefined) return answer;
  return `${Number(minute)} ${half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)} * * *`;
}
