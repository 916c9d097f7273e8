import * as z from 'zod';
import { isWebAddress } from '../text.ts';
import { parseDuration } from '../units.ts';

export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(maxLength, `must be at most ${maxLength} characters long`)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');
}

const DURATION_FIX = 'must be a length of time with a unit, such as 90s, 10 minutes or 1h30m';
export const duration = z.string(DURATION_FIX).refine((value) => parseDuration(value) !== null, DURATION_FIX);

const WHOLE_FIX = 'must be a whole number of 1 or more, in plain digits';
export const whole = z.int(WHOLE_FIX).min(1, WHOLE_FIX);

export const command = text(16_000);

export const id = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u, 'must be one short word of letters, digits and dashes')
  .meta({ description: 'A short name, unique in this goal.', pattern: '^[^\\s/\\\\]{1,64}$' });

export const projectGlob = text(1000).refine(
  (glob) => !/^!?([/~]|[a-z]:)|(^|\/)\.\.(\/|$)|\\/i.test(glob),
  'must be relative to the project and use forward slashes, such as src/**',
);

export const URL_FIX = 'must be a whole address that starts with https:// or http://';
export const webAddress = text(4000).refine(isWebAddress, URL_FIX);

/** A broken rule between keys: the key to point at, and what to say. */
export type Conflict = [key: string, message: string];

/** A list whose entries each have their own id, and keep the rules of `conflictIn`. */
export function entries<Shape extends z.ZodType<{ id: string }>>(
  shape: Shape,
  { noun, most }: { noun: string; most: number },
  conflictIn: (entry: z.output<Shape>) => Conflict | null,
): z.ZodArray<Shape> {
  return z
    .array(shape)
    .max(most, `must have at most ${most} entries`)
    .superRefine((all, context) => {
      const seen = new Set<string>();
      all.forEach((entry, index) => {
        const isRepeated = seen.size === seen.add(entry.id.toLowerCase()).size;
        const conflict = isRepeated ? ['id', `is used twice: give each ${noun} its own id`] : conflictIn(entry);
        if (conflict) context.addIssue({ code: 'custom', path: [index, conflict[0] ?? ''], message: conflict[1] });
      });
    });
}

/** An entry is of exactly one kind, and some of its keys fit only certain kinds. */
export function conflictOfKinds<Entry extends object>(
  entry: Entry,
  rules: {
    noun: string;
    kinds: readonly (keyof Entry & string)[];
    lacking: string;
    onlyWith: Partial<Record<keyof Entry, readonly string[]>>;
  },
): Conflict | null {
  const [kind, second] = rules.kinds.filter((name) => entry[name] !== undefined);
  if (!kind) return ['id', rules.lacking];
  if (second) return [second, `cannot stand beside \`${kind}\`: make it ${rules.noun} of its own`];
  for (const [key, value] of Object.entries(entry)) {
    const kinds = rules.onlyWith[key as keyof Entry];
    if (value === undefined || !kinds || kinds.includes(kind)) continue;
    return [key, `only applies to ${rules.noun} with ${kinds.map((name) => `\`${name}\``).join(' or ')}`];
  }
  return null;
}
