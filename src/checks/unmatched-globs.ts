import { closest, distance } from 'fastest-levenshtein';
import { oneLine } from '../goal/text.ts';
import { matcherFor } from '../workspace/globs.ts';
import type { Site } from './site.ts';

const MAX_TYPO_DISTANCE = 3;

/** A warning for each glob under `protect` or `editable` that matches no file of `snapshot`, which is usually a typo. */
export async function warnOfUnmatchedGlobs({ contract, snapshots }: Site, snapshot: string): Promise<string[]> {
  const globs = (['protect', 'editable'] as const).flatMap(
    (key) => contract[key]?.map((glob) => ({ key, glob })) ?? [],
  );
  if (globs.length === 0) return [];
  const ignoredPaths = await snapshots.ignored();
  const paths = [...snapshots.store.filesIn(snapshot).keys(), ...ignoredPaths];
  return globs.flatMap(({ key, glob }) => {
    const pattern = glob.replace(/^!/, '');
    if (paths.some(matcherFor([pattern])) || ignoredPaths.some((path) => pattern.startsWith(`${path}/`))) return [];
    const similarPath = paths.length > 0 ? closest(pattern, paths) : '';
    const isTypo = similarPath !== '' && distance(pattern, similarPath) <= MAX_TYPO_DISTANCE;
    const advice = isTypo ? `Did you mean ${oneLine(similarPath, 200)}?` : 'Is it relative to the project root?';
    return `${oneLine(glob, 200)} under \`${key}\` matches no file. ${advice}`;
  });
}
