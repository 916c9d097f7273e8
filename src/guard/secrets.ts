import { type Match, withoutOverlaps } from './rules.ts';
import { findSecretShapes } from './secret-shapes.ts';
import { findSecretAssignments, getSecretValues } from './secret-variables.ts';

export type Environment = Record<string, string | undefined>;

/** Where `text` holds keys, tokens and passwords: by their shape, or as the value of a secret variable in `env`. */
export function findSecrets(text: string, env: Environment = {}): Match[] {
  const matches = [...findSecretShapes(text), ...findSecretAssignments(text)];
  for (const [name, variableValue] of Object.entries(env)) {
    for (const value of getSecretValues(name, variableValue)) {
      for (const match of findOccurrences(text, value, `value of ${name}`)) matches.push(match);
    }
  }
  return withoutOverlaps(matches);
}

export function findOccurrences(text: string, value: string, kind: string): Match[] {
  const matches: Match[] = [];
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
    matches.push({ kind, start, end: start + value.length });
  }
  return matches;
}

export function redact(text: string, env: Environment = {}): string {
  return blankOut(text, findSecrets(text, env));
}

export function blankOut(text: string, matches: readonly Match[]): string {
  const kept = matches.map(
    ({ kind, start }, index) => `${text.slice(matches[index - 1]?.end ?? 0, start)}[redacted ${kind}]`,
  );
  return kept.join('') + text.slice(matches.at(-1)?.end ?? 0);
}
