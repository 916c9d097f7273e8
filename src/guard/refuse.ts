import { Refusal } from '../goal/refusal.ts';
import { listOf } from '../goal/text.ts';
import { withoutInvisible } from './invisible.ts';
import { findIdNumbers } from './personal.ts';
import type { Match } from './rules.ts';
import { type Environment, findSecrets } from './secrets.ts';

export const VARIABLES = { guard: 'GOALSEAL_GUARD', personal: 'GOALSEAL_GUARD_PERSONAL' } as const;

export type GuardOptions = Record<keyof typeof VARIABLES, boolean>;

/** Anything but a clear "off" leaves an option on. */
export function guardOptions(env: Environment): GuardOptions {
  const isOn = (name: string): boolean => !/^(?:off|false|no|0)$/i.test(env[name]?.trim() ?? '');
  return { guard: isOn(VARIABLES.guard), personal: isOn(VARIABLES.guard) && isOn(VARIABLES.personal) };
}

export interface Write {
  /** The start of a sentence, such as "The note". */
  what: string;
  /** Also refuse government ID numbers, as research and dossiers do. */
  personal?: boolean;
}

export interface Spot {
  kind: string;
  line: number;
}

export function spotsOf(text: string, matches: readonly Match[]): Spot[] {
  let line = 1;
  return matches.map(({ kind, start }, index) => {
    line += text.slice(matches[index - 1]?.start ?? 0, start).split('\n').length - 1;
    return { kind, line };
  });
}

/** Why `text` must not be stored, or null. The refusal says what and where, and never repeats the value. */
export function refusalOf(
  text: string,
  { what, personal }: Write,
  env: Environment,
  find: typeof findSecrets = findSecrets,
): Refusal | null {
  const options = guardOptions(env);
  const seen = withoutInvisible(text).text;
  const refuse = (noun: string, matches: Match[], next: string): Refusal | null => {
    const spots = spotsOf(seen, matches).map(({ kind, line }) => `${kind} on line ${line}`);
    return spots.length > 0
      ? new Refusal('bad_input', `${what} holds ${noun}, so it was not stored: ${listOf(spots)}.`, next)
      : null;
  };
  return (
    refuse(
      'a secret',
      options.guard ? find(seen, env) : [],
      'Take it out, or name an environment variable that holds it.',
    ) ?? refuse('an ID number', personal && options.personal ? findIdNumbers(seen) : [], 'Take the number out.')
  );
}
