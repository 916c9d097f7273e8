import { posix } from 'node:path';
import type { Pin } from '../declarations.ts';

interface NpmEntry {
  name?: string;
  version?: string;
  resolved?: string;
  integrity?: string;
  link?: boolean;
  dependencies?: Record<string, NpmEntry>;
}

function npmPins(text: string, project: string): Pin[] {
  const lock: NpmEntry & { packages?: Record<string, NpmEntry> } = JSON.parse(text);
  // The first format nests its entries.
  const nested = (parent: string, { dependencies = {} }: NpmEntry): [string, NpmEntry][] =>
    Object.entries(dependencies).flatMap(([name, entry]) => {
      const folder = posix.join(parent, 'node_modules', name);
      return [[folder, entry], ...nested(folder, entry)];
    });
  return (lock.packages ? Object.entries(lock.packages) : nested('', lock))
    .filter(([folder, { link }]) => folder.includes('node_modules/') && !link)
    .map(([folder, { name, version, integrity, resolved }]) => ({
      name: name ?? version?.match(/^npm:(.+)@/)?.[1] ?? folder.replace(/.*node_modules\//, ''),
      version: releaseOf(version),
      folder: posix.join(project, folder),
      source: integrity ?? resolved ?? '',
    }));
}

// The tools write the next three one entry at a time. Cutting them up so takes milliseconds; a YAML parser, seconds.

function pnpmPins(text: string): Pin[] {
  const section = (name: string): string[] =>
    text
      .split(/^(?=\S)/m)
      .filter((part) => part.startsWith(`${name}:`))
      .flatMap((part) => part.split(/^ {2}(?=\S)/m).slice(1));
  const patches = section('patchedDependencies');
  return section('packages').map((entry) => {
    const [name, version] = splitLocator(entry.replace(/^'?\/?|(\(|'?:\r?\n).*/gs, ''));
    return {
      name: field(entry, 'name') ?? name,
      version: releaseOf(field(entry, 'version') ?? version),
      source: (entry.match(/integrity: ([^,}\s]+)/)?.[1] ?? field(entry, 'resolution') ?? '') + patchOf(patches, name),
    };
  });
}

function yarnPins(text: string): Pin[] {
  return text
    .split(/^(?=\S)/m)
    .filter((entry) => field(entry, 'version') && !entry.includes('linkType: soft'))
    .flatMap((entry) => {
      const requests = (field(entry, 'resolution') ?? entry.replace(/:\r?\n.*/s, '')).replaceAll('"', '').split(', ');
      const names = requests.map(splitLocator).map(([name, range]) => range.match(/^npm:(.+)@/)?.[1] ?? name);
      const source = field(entry, 'integrity') ?? field(entry, 'checksum') ?? field(entry, 'resolved') ?? '';
      return [...new Set(names)].map((name) => ({ name, version: releaseOf(field(entry, 'version')), source }));
    });
}

function bunPins(text: string): Pin[] {
  const patches = text.match(/^ {2}"patchedDependencies": \{(.*?)\}/ms)?.[1]?.split(/\n +/) ?? [];
  return [...text.matchAll(/^ {4}"[^"]+": \["([^"]+)"(.*)/gm)]
    .filter(([, locator]) => !locator?.includes('@workspace:'))
    .map(([, locator = '', rest = '']) => {
      const [name, version] = splitLocator(locator);
      const source = rest.match(/"(sha\d+-[^"]+)"\]/)?.[1] ?? locator;
      return { name, version: releaseOf(version), source: source + patchOf(patches, name) };
    });
}

export const LOCKFILES: Record<string, (text: string, project: string) => Pin[]> = {
  'package-lock.json': npmPins,
  'npm-shrinkwrap.json': npmPins,
  'pnpm-lock.yaml': pnpmPins,
  'yarn.lock': yarnPins,
  'bun.lock': bunPins,
};

/** A version as registries compare it. Undefined for an address or a path. */
export function releaseOf(version: string | undefined): string | undefined {
  return String(version).match(/^[v=]?(\d+\.\d+\.\d+[^+]*)/)?.[1];
}

function splitLocator(locator: string): [name: string, rest: string] {
  const [, name = locator, rest = ''] = locator.match(/^(.[^@]*)@(.*)/) ?? [];
  return [name, rest];
}

/** Only the entry's first level counts: a dependency can be called "version" too. */
function field(entry: string, name: string): string | undefined {
  const indent = entry.match(/\n( +)/)?.[1] ?? '';
  return entry.match(new RegExp(`\\n${indent}${name}:? ["']?([^"'\\r\\n]+)`))?.[1];
}

function patchOf(patches: string[], name: string): string {
  const isFor = (patch: string): boolean => patch.match(/^["']?(.[^@:"']*)/)?.[1] === name;
  return patches.filter(isFor).join('').replace(/\s/g, '');
}
