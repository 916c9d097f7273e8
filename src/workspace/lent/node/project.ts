import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { groupBy } from '../../../goal/group-by.ts';
import { Declarations, type Declared, parsed, type Texts } from '../declarations.ts';
import type { Inquiry } from '../inquiry.ts';
import { foldersAbove } from '../places.ts';
import { pauseIfDue } from '../walk.ts';
import { LOCKFILES } from './lockfiles.ts';
import * as packages from './packages.ts';

interface Reading extends Declared {
  locks: string[];
}

/** The package or workspace that a node_modules folder is installed for. */
export interface NodeProject {
  declarations: Declarations;
  /** Whether no lockfile and no requirement has changed since signing. */
  isUntouched: boolean;
  isRedeclared(key: string): boolean;
  mentions(key: string): boolean;
  /** Whether an installer would link `key` to this folder of the project. */
  links(key: string, folder: string): boolean;
}

/** The nearest folder above `folder` with a lockfile or workspaces, or else its parent. */
export async function projectFolderOf(folder: string, { currentText }: Inquiry): Promise<string> {
  for (const above of foldersAbove(folder)) {
    const isTop = (await lockfilesIn(above, currentText)).length + (await workspacesOf(above, currentText)).length > 0;
    if (isTop) return above;
  }
  return posix.dirname(folder);
}

export async function readProject(project: string, inquiry: Inquiry): Promise<NodeProject> {
  const { root, loans, paths, signedText, currentText } = inquiry;
  const installed: packages.NodePackage[] = [];
  const members = new Set([project, ...loans.map(({ path }) => posix.dirname(path))]);
  for (const folder of packages.packageFolders(paths)) {
    installed.push(packages.readPackage(root, folder));
    const destination = packages.destinationOf(root, loans, folder);
    if (destination && !packages.packageFolderOf(destination)) members.add(destination);
    await pauseIfDue();
  }
  const byKey = groupBy(installed, ({ key }) => key);
  const dependenciesOf = (key: string): string[] =>
    (byKey.get(key) ?? [])
      .flatMap(({ manifest }) => packages.requirementsOf({ ...manifest, devDependencies: {} }))
      .map(([dependency]) => dependency);

  const [signed, now] = [await read(project, members, signedText), await read(project, members, currentText)];
  // In a lockfile that was made after signing every entry is new, so it shows nothing.
  const isLocked = signed.locks.length > 0 && now.locks.length > 0;
  const binding = ({ pins, wanted }: Declared): Declared =>
    isLocked ? { pins, wanted: new Map() } : { pins: [], wanted };
  const isRedeclared = (key: string): boolean => signed.wanted.get(key) !== now.wanted.get(key);
  const workspaces = await workspacesOf(project, currentText);
  const isWorkspace = picomatch(
    workspaces.filter((glob) => glob[0] !== '!').map((glob) => posix.join(project, glob, '.')),
  );
  return {
    declarations: new Declarations(binding(signed), binding(now), dependenciesOf),
    isUntouched: String(signed.locks) === String(now.locks) && ![...now.wanted.keys()].some(isRedeclared),
    isRedeclared,
    mentions: (key) => !isLocked || now.locks.some((text) => text.includes(key)),
    links: (key, folder) =>
      /^(file:|link:|portal:|workspace:|\.)/m.test(now.wanted.get(key) ?? '') ||
      (isWorkspace(folder) && [packages.readPackage(root, folder).name, posix.basename(folder)].includes(key)),
  };
}

async function read(project: string, members: Set<string>, texts: Texts): Promise<Reading> {
  const reading: Reading = { locks: [], pins: [], wanted: new Map() };
  for (const [name, text] of await lockfilesIn(project, texts)) {
    reading.locks.push(text);
    reading.pins.push(...(parsed(text, (lock) => LOCKFILES[name]?.(lock, project)) ?? []));
    await pauseIfDue();
  }
  for (const member of [...members].sort()) {
    const manifest = packages.parseManifest(await texts(posix.join(member, 'package.json')));
    for (const [key, range] of packages.requirementsOf(manifest)) {
      reading.wanted.set(key, `${reading.wanted.get(key) ?? ''}${range}\n`);
    }
  }
  return reading;
}

async function lockfilesIn(folder: string, texts: Texts): Promise<[name: string, text: string][]> {
  const found: [string, string][] = [];
  for (const name of Object.keys(LOCKFILES)) {
    const text = await texts(posix.join(folder, name));
    if (text !== null) found.push([name, text]);
  }
  return found;
}

async function workspacesOf(folder: string, texts: Texts): Promise<string[]> {
  const { workspaces } = packages.parseManifest(await texts(posix.join(folder, 'package.json')));
  const pnpm = parsed(await texts(posix.join(folder, 'pnpm-workspace.yaml')), (text) => parse(text).packages);
  return [pnpm, Array.isArray(workspaces) ? workspaces : workspaces?.packages]
    .flat()
    .filter((glob) => typeof glob === 'string');
}
