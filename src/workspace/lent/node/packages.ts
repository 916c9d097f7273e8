import { resolve } from 'node:path';
import { type Installed, parsed } from '../declarations.ts';
import { readText, realPlace } from '../places.ts';
import { type Loan, projectPathOf } from '../walk.ts';
import { releaseOf } from './lockfiles.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies', 'devDependencies'] as const;

export type Manifest = Partial<Record<(typeof DEPENDENCY_FIELDS)[number], Record<string, string>>> & {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  workspaces?: string[] | { packages?: string[] };
};

export interface NodePackage extends Installed {
  manifest: Manifest;
}

export function parseManifest(text: string | null): Manifest {
  return parsed(text, (json) => JSON.parse(json.trim())) ?? {};
}

export function requirementsOf(manifest: Manifest): [key: string, range: string][] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.entries(manifest[field] ?? {}));
}

/** The innermost package folder that holds `path`, or is it. */
export function packageFolderOf(path: string): string | undefined {
  return path.match(/^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/.@][^/]*/)?.[0];
}

export function packageFolders(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    const folder = packageFolderOf(path);
    if (folder && (path === folder || path === `${folder}/package.json`)) folders.add(folder);
  }
  return folders;
}

export function readPackage(root: string, folder: string): NodePackage {
  const manifest = parseManifest(readText(root, `${folder}/package.json`));
  const key = folder.replace(/.*node_modules\//, '');
  return { key, name: manifest.name ?? key, version: releaseOf(manifest.version) ?? '', folder, manifest };
}

export function identityOf({ name, version }: Installed): string {
  return `${name}@${version}`;
}

/** The project path that `path` leads to, or null if that is outside or nowhere. */
export function destinationOf(root: string, loans: readonly Loan[], path: string): string | null {
  const place = realPlace(resolve(root, path));
  return place && projectPathOf(root, loans, place);
}
