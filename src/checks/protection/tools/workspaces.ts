import { posix } from 'node:path';
import picomatch from 'picomatch';
import { matcherFor } from '../../../workspace/globs.ts';
import { isTable, type Table } from '../parts/formats.ts';
import { within } from '../patterns.ts';
import { stringsAt } from '../project.ts';
import type { Search } from '../search.ts';
import { pathOf, upFrom } from '../shell/call.ts';

export interface Workspace {
  folder: string;
  manifest: Table;
}

/** The packages of the workspace around a folder, without its root. The lists that name them become protected. */
async function allWorkspaces(search: Search, from: string): Promise<Workspace[]> {
  const { project } = search;
  search.protectKeysAround(from, 'package.json', [['workspaces']]);
  search.protectKeysAround(from, 'pnpm-workspace.yaml', [['packages']]);
  for (const root of upFrom(from)) {
    const { workspaces } = await project.settings(posix.join(root, 'package.json'));
    const pnpm = await project.settings(posix.join(root, 'pnpm-workspace.yaml'));
    const globs = [...stringsAt(workspaces), ...stringsAt(workspaces, 'packages'), ...stringsAt(pnpm, 'packages')];
    if (globs.length === 0) continue;
    const isMember = matcherFor(globs.map((glob) => (glob.startsWith('!') ? glob : posix.join(glob, 'package.json'))));
    const manifests = project
      .matching([within(root, '**/package.json')])
      .filter((path) => isMember(posix.relative(root, path)));
    await project.preload(manifests);
    return Promise.all(
      manifests.map(async (path) => ({ folder: posix.dirname(path), manifest: await project.settings(path) })),
    );
  }
  return [];
}

/** The folders of the packages that filters select by name or by path; all of them if there are no filters. */
export async function selectWorkspaces(search: Search, from: string, filters: string[]): Promise<string[]> {
  const all = await allWorkspaces(search, from);
  const selectedBy = (filter: string): Workspace[] => {
    // pnpm's `...` and `[since]` select by the dependency graph and by history, which may reach any package.
    if (/\.\.\.|\[/.test(filter)) return all;
    const path = pathOf(from, filter.replace(/^\{(.*)\}$/, '$1'));
    const inPath = path === null ? undefined : matcherFor([path]);
    const hasName = picomatch(`{,@*/}${filter}`);
    return all.filter(
      ({ folder, manifest }) => inPath?.(folder) || stringsAt(manifest, 'name').some((name) => hasName(name)),
    );
  };
  const wanted = filters.filter((filter) => !filter.startsWith('!'));
  const unwanted = filters
    .filter((filter) => /^![^[]+$/.test(filter) && !filter.includes('...'))
    .flatMap((filter) => selectedBy(filter.slice(1)));
  const chosen = [...new Set(wanted.length === 0 ? all : wanted.flatMap(selectedBy))].filter(
    (each) => !unwanted.includes(each),
  );
  // A renamed package would slip out of its filter.
  if (filters.length > 0)
    for (const { folder } of chosen) search.protectKeys(within(folder, 'package.json'), [['name']]);
  return chosen.map(({ folder }) => folder);
}

export async function scriptsOf(search: Search, folder: string): Promise<Table> {
  const { scripts } = await search.project.settings(posix.join(folder, 'package.json'));
  return isTable(scripts) ? scripts : {};
}
