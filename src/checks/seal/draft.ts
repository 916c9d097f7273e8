import { existsSync, realpathSync, statSync } from 'node:fs';
import { type CommandCriterion, commandCriteria } from '../../goal/contract/terms.ts';
import { Refusal } from '../../goal/refusal.ts';
import { readable, splitRaw } from '../../workspace/git.ts';
import { smallContentsOf } from '../../workspace/ignored.ts';
import { EMPTY_TREE, type ObjectStore } from '../../workspace/object-store.ts';
import { isInside } from '../../workspace/paths.ts';
import { readStoredBlobs } from '../../workspace/repository.ts';
import { findProtection, type ProjectFiles } from '../protection/find.ts';
import { describeProtection } from '../protection/protection.ts';
import { outsidePath, type Site } from '../site.ts';
import { describeOutsideFiles, sealOutsideFiles } from './outside-files.ts';
import { type Footing, type Seal, sealedChecks } from './seal.ts';

/** The part of a seal that can be worked out, and shown, before any command has run. */
export type SealDraft = Pick<Seal, 'snapshot' | 'described' | 'footings' | 'outside'>;

export async function projectFiles({ snapshots: { store } }: Site, snapshot: string): Promise<ProjectFiles> {
  const files = await store.changes(EMPTY_TREE, snapshot);
  const links = files.flatMap(({ path, after }) => (after?.mode === '120000' ? path : []));
  const objects = new Map(files.map(({ path, after }) => [path, after?.object ?? '']));
  return {
    paths: [...objects.keys()],
    links,
    async texts(paths: readonly string[]): Promise<string[]> {
      const contents = await readStoredBlobs(
        store,
        paths.map((path) => objects.get(path) ?? ''),
      );
      return contents.map((content) => content.toString());
    },
    holding: (words: readonly string[]): Promise<string[]> => filesHolding(store, snapshot, words),
  };
}

export async function filesHolding(store: ObjectStore, tree: string, words: readonly string[]): Promise<string[]> {
  const call = { input: words.join('\n'), accept: (code: number): boolean => code === 1 };
  const { stdout } = await store.git(['grep', '-lzF', '-f', '-', tree], call);
  return splitRaw(stdout).map((match) => readable(match.slice(tree.length + 1)));
}

/** `holdoutOf` gives the stored copy of a held-out folder, for a criterion that has one. */
export async function draftSeal(
  site: Site,
  snapshot: string,
  holdoutOf: (criterion: CommandCriterion) => Promise<string | null>,
): Promise<SealDraft> {
  const { contract } = site;
  const files = await projectFiles(site, snapshot);
  const footings: Record<string, Footing> = {};
  for (const criterion of commandCriteria(contract.criteria)) {
    const protection = await findProtection(criterion.run, files);
    const holdout = await holdoutOf(criterion);
    footings[criterion.id] = { protection, holdout, expected: null, traces: [], wasRed: false, redAtOrigin: [] };
  }

  const checks = sealedChecks(contract, { footings }).filter(({ criterion }) => !criterion.replaces);
  for (const { criterion, protection, roleOf } of checks) {
    const unwritten = protection.missing.find((path) => roleOf(path) === 'test');
    if (unwritten === undefined || criterion['new-tests']) continue;
    throw new Refusal(
      'bad_input',
      `${criterion.id} names the test ${unwritten}, which does not exist. Tests that the agent adds do not count, so it could never pass.`,
      `Write it first; or add \`new-tests: true\` (--new-tests) to have the agent write it; or list it under \`editable\`.`,
    );
  }
  const protections = checks.map(({ protection }) => protection);
  const outside = await sealOutsideFiles(site, checks, files);
  const described = [
    ...describeProtection(protections, contract, files.paths),
    ...(outside ? describeOutsideFiles(site, outside) : []),
  ];
  return { snapshot, footings, described, outside };
}

/** Copies a criterion's held-out folder into the store. Null if there is no such folder. */
export async function copyHoldout(site: Site, { id, holdout }: CommandCriterion): Promise<string | null> {
  const folder = holdout && outsidePath(site, holdout);
  if (!folder || !existsSync(folder)) return null;
  const refuse = (problem: string, next: string): Refusal =>
    new Refusal('bad_input', `The holdout of ${id}, ${folder}, ${problem}.`, next);
  const real = realpathSync.native(folder);
  if (!statSync(real).isDirectory()) throw refuse('is not a folder', 'Name the folder that holds it.');
  if (isInside(site.root, real)) throw refuse('is in the project, where the agent can read it', 'Move it outside.');
  if (isInside(real, site.root)) throw refuse('holds the project', 'Give the held-out files a folder of their own.');
  const files = smallContentsOf(real, '');
  if (!files) throw refuse('has over 2,000 files or 20 MiB', 'Keep only the held-out checks in it.');
  if (files.length === 0) throw refuse('is empty', 'Put the held-out checks in it.');
  return site.snapshots.store.capture(real, files);
}
