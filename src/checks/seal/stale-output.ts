import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listOf } from '../../goal/text.ts';
import type { IgnoredInputs } from '../../workspace/ignored.ts';
import { isAtOrUnder } from '../../workspace/lent/places.ts';
import { amended, type CheckResult } from '../run-check.ts';
import type { Site } from '../site.ts';
import { type BuildOutput, findBuildCommand, findBuildOutputs, isBuildInput } from './build-output.ts';
import { filesHolding } from './draft.ts';
import type { OutputAge, Seal, SealedCheck } from './seal.ts';

/** Compares modification times, so it holds only for ignored inputs that were captured just now. */
export async function measureOutputAge(
  site: Site,
  ignored: IgnoredInputs,
  origin: string,
  snapshot: string,
): Promise<OutputAge> {
  const sources = await listChangedSources(site, origin, snapshot);
  const outputs = sources.length > 0 ? await findBuildOutputs(site, ignored, snapshot) : [];
  const stale = outputs.filter(({ files, isBuiltFrom }) => isOlder(site.root, files, sources.filter(isBuiltFrom)));
  return { snapshot, stalePaths: stale.map(({ path }) => path) };
}

/** Whether every one of `outputFiles` was written before the latest change to `sourceFiles`. */
export function isOlder(root: string, outputFiles: readonly string[], sourceFiles: readonly string[]): boolean {
  const getLatestTime = (paths: readonly string[]): number =>
    paths.reduce(
      (latest, path) => Math.max(latest, lstatSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0),
      0,
    );
  return getLatestTime(outputFiles) < getLatestTime(sourceFiles);
}

/** The sealed build output that is older than source in `left`. The sealed copy does not get it. */
export async function findStaleOutputs(site: Site, seal: Seal, left: string): Promise<BuildOutput[]> {
  const outputs = await findBuildOutputs(site, seal.ignored, left);
  const stale: BuildOutput[] = [];
  if (outputs.length === 0) return stale;
  const { snapshot, stalePaths } = seal.outputAge ?? { snapshot: seal.snapshot, stalePaths: [] as string[] };
  const actionBuilds = (await seal.listActionBuilds?.()) ?? [];
  const changedSources = new Map<string, string[]>();
  for (const output of outputs) {
    const build = actionBuilds.findLast(({ paths }) => paths.some((path) => isAtOrUnder(path, output.path)));
    const builtFrom = build?.snapshot ?? snapshot;
    const sources = changedSources.get(builtFrom) ?? (await listChangedSources(site, builtFrom, left));
    changedSources.set(builtFrom, sources);
    if (sources.some(output.isBuiltFrom) || (!build && stalePaths.includes(output.path))) stale.push(output);
  }
  return stale;
}

/** The stale output that has since been rebuilt in the project, so that a new signature would take it as current. */
export async function findRebuiltOutputs(site: Site, seal: Seal, left: string): Promise<string[]> {
  const stale = await findStaleOutputs(site, seal, left);
  if (stale.length === 0) return [];
  const { stalePaths } = await measureOutputAge(site, seal.ignored, seal.origin, left);
  return stale.map(({ path }) => path).filter((path) => !stalePaths.includes(path));
}

/** Tells why a check may still fail in place: its tests name build output that nothing has rebuilt. */
export async function explainUnbuiltOutput(
  site: Site,
  seal: Seal,
  check: SealedCheck,
  left: string,
  result: CheckResult,
): Promise<CheckResult> {
  const stale = result.finding.verdict === 'not_met' ? await findStaleOutputs(site, seal, left) : [];
  const sources = stale.length > 0 ? await listChangedSources(site, seal.origin, left) : [];
  const unbuilt: BuildOutput[] = [];
  for (const output of stale) {
    if (!isOlder(site.root, output.files, sources.filter(output.isBuiltFrom))) continue;
    const holders = await filesHolding(site.snapshots.store, left, [`/${posix.basename(output.path)}`]);
    if (holders.some(check.isTest) || result.output.includes(`${output.path}/`)) unbuilt.push(output);
  }
  if (unbuilt.length === 0) return result;
  const advice = describeStaleOutputs(site, check.criterion.run, unbuilt);
  return amended(result, { summary: `${result.finding.summary}; ${advice}` });
}

async function listChangedSources({ snapshots }: Site, from: string, to: string): Promise<string[]> {
  return (await snapshots.store.changes(from, to)).map(({ path }) => path).filter(isBuildInput);
}

export function describeStaleOutputs({ root }: Site, command: string, outputs: readonly BuildOutput[]): string {
  const builds = new Set(outputs.map(({ packageDirectory }) => findBuildCommand(root, packageDirectory)));
  const build = [...builds].filter(Boolean).join(' && ') || 'BUILD_COMMAND';
  const paths = listOf(
    outputs.map(({ path }) => path),
    3,
  );
  return (
    `${paths} is ignored build output from before the source changed, and does not count. ` +
    `If the check needs it, sign \`${build} && ${command}\`, or rebuild it and approve`
  );
}
