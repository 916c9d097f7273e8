import { Refusal } from '../goal/refusal.ts';
import { type Match, withoutOverlaps } from '../guard/rules.ts';
import { blankOut, findSecrets } from '../guard/secrets.ts';
import { homeFolder } from './home.ts';
import { findRecordedSecrets } from './secret-digests.ts';

/** A run of base64, without the marker that starts a line of a patch. */
const KEY_MATERIAL = /(?!^\+)[A-Za-z\d+/=]{16,}/gm;

/** The secrets in `text`: by shape, as a value in `env`, or as a value that the state directory of `env` has a digest of. */
export function findKnownSecrets(text: string, env: NodeJS.ProcessEnv): Match[] {
  return withoutOverlaps([...findSecrets(text, env), ...findRecordedSecrets(homeFolder(env), text)]);
}

/** `findKnownSecrets` without recorded values that could occur by chance, such as another project's test password. */
export function findRefusableSecrets(text: string, env: NodeJS.ProcessEnv = {}): Match[] {
  return withoutOverlaps([...findSecrets(text, env), ...findRandomRecordedSecrets(text, env)]);
}

function findRandomRecordedSecrets(text: string, env: NodeJS.ProcessEnv): Match[] {
  return findRecordedSecrets(homeFolder(env), text).filter(({ isRandom }) => isRandom);
}

/** For names that must read the same in every run, as those of tests do. A fixture that only looks secret stays. */
export function redactNames(names: readonly string[], env: NodeJS.ProcessEnv): readonly string[] {
  // One search of all, since a suite may have 100,000 tests and nearly always no secret.
  if (findRandomRecordedSecrets(names.join('\n'), env).length === 0) return names;
  return names.map((name) => blankOut(name, withoutOverlaps(findRandomRecordedSecrets(name, env))));
}

/** Call it before `text` is truncated: part of a secret is not recognised. */
export function redactSecrets(text: string, env: NodeJS.ProcessEnv): string {
  return blankOut(text, findKnownSecrets(text, env));
}

/** An error may quote a command line, a file or another program's output. */
export function redactRefusal({ code, message, next }: Refusal, env: NodeJS.ProcessEnv): Refusal {
  return new Refusal(code, redactSecrets(message, env), redactSecrets(next, env));
}

/** A copy of JSON-like `data` with every string redacted. */
export function redactStrings<Data extends object>(data: Data, env: NodeJS.ProcessEnv): Data {
  return JSON.parse(
    JSON.stringify(data, (_, value) => (typeof value === 'string' ? redactSecrets(value, env) : value)),
  );
}

/** Keeps every line of `patch`, so that hunks keep their size and no code can hide between the markers of a private key. */
export function redactPatch(patch: string, env: NodeJS.ProcessEnv): string {
  return blankOut(patch, findSecretsByLine(patch, env));
}

/** `findKnownSecrets`, with a secret of several lines split into its runs of key material. */
export function findSecretsByLine(text: string, env: NodeJS.ProcessEnv): Match[] {
  return findKnownSecrets(text, env).flatMap((match) => {
    const { kind, start, end } = match;
    const secret = text.slice(start, end);
    if (kind !== 'private key' && !secret.includes('\n')) return match;
    return [...secret.matchAll(KEY_MATERIAL)].map(({ 0: run, index }) => ({
      kind,
      start: start + index,
      end: start + index + run.length,
    }));
  });
}
