import * as z from 'zod';
import { duration, entries, id, projectGlob, text } from '../contract/fields.ts';
import type { Flaw } from '../contract/rules.ts';
import { parseTime } from '../units.ts';

const DATE_FIX = 'must be a date such as 2030-06-30';
const date = z.string(DATE_FIX).refine((value) => parseTime(value) !== null, DATE_FIX);

const goals = z.array(id).max(20);

const milestone = z.strictObject({
  id,
  title: text(200).optional(),
  criteria: z.array(id).max(100).optional().describe("Ids of this goal's criteria that must be met."),
  goals: goals.optional().describe('Other goals of the project that must be done.'),
  target: date.optional().describe('When it should be met.'),
});

const oneFile = projectGlob.refine((path) => !/^!|\*/.test(path), 'must name one file, without a pattern');

/** The keys of a goal file that make it a horizon. */
export const horizonKeys = {
  milestones: entries(milestone, { noun: 'milestone', most: 30 }, ({ criteria = [], goals = [] }) =>
    criteria.length + goals.length > 0 ? null : ['id', 'needs evidence: add `criteria: [ID]` or `goals: [SLUG]`'],
  )
    .min(1, 'needs at least one entry, such as `- { id: first, criteria: [tests] }`')
    .optional()
    .describe('Makes the goal a horizon: the stages on the way, in order.'),
  target: date.optional().describe('When the horizon should be done.'),
  assumptions: z.array(text(300)).max(20).optional().describe('What the approach rests on.'),
  track: z
    .strictObject({ files: z.array(oneFile).max(50).optional(), goals: goals.optional() })
    .optional()
    .describe('Files and goals that the horizon depends on. A change to one is drift.'),
  'idle-after': duration.optional().describe('Left alone this long while other goals move is drift. Default: 14 days.'),
};

export type HorizonKeys = Partial<z.output<z.ZodObject<typeof horizonKeys>>>;

export function flawsOfHorizon(contract: HorizonKeys & { criteria: { id: string }[]; every?: string }): Flaw[] {
  const { milestones, target, criteria, every } = contract;
  if (!milestones) {
    const stray = Object.keys(horizonKeys).filter((key) => key in contract);
    return stray.map((key) => ({ path: [key], message: 'only applies to a goal with `milestones`' }));
  }
  if (every) return [{ path: ['milestones'], message: 'cannot stand beside `every`: a series is never done' }];
  if (!target) return [{ path: ['milestones'], message: 'need a date to aim for: add `target: 2030-06-30`' }];
  return milestones.flatMap((one, index) => {
    const flaw = (key: string, message: string): Flaw[] => [{ path: ['milestones', index, key], message }];
    const unknown = one.criteria?.find((name) => !criteria.some(({ id }) => id === name));
    if (unknown) return flaw('criteria', `names ${unknown}, which is not the id of any criterion`);
    const isLate = Number(parseTime(one.target ?? '')) > (parseTime(target) ?? Infinity);
    return isLate ? flaw('target', `is after the target of the whole goal, ${target}`) : [];
  });
}
