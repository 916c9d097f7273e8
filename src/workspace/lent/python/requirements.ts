import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse } from 'smol-toml';
import { type Declared, type Pin, parsed, type Texts } from '../declarations.ts';
import { pauseIfDue } from '../walk.ts';

/** The parts of pyproject.toml that list requirements. */
interface Pyproject {
  project?: { dependencies?: unknown[]; 'optional-dependencies'?: Record<string, unknown[]> };
  'dependency-groups'?: Record<string, unknown[]>;
  tool?: {
    uv?: { 'dev-dependencies'?: unknown[] };
    poetry?: PoetryGroup & { 'dev-dependencies'?: object; group?: Record<string, PoetryGroup> };
  };
}
type PoetryGroup = { dependencies?: object };

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** `a[b,c]>=1` asks for `a`, `a[b]` and `a[c]`. An address or a wheel's path names its package too. */
export function keysOf(requirement: string): string[] {
  const [, name, extras = ''] =
    requirement.match(/#egg=([\w.-]+)/) ??
    requirement.match(/^([a-z\d][\w.-]*) *(?:\[([^\]]*)\] *)?(?:$|[<>=!~;@(])/i) ??
    requirement.match(/(?<![\w.-])([\w.]+)-[^/]{0,255}\.whl/) ??
    [];
  if (!name) return [];
  return [name, ...(extras.match(/[\w.-]+/g) ?? []).map((extra) => `${name}[${extra}]`)].map(normalName);
}

/** What the files in `folders` ask for. `useLocks` is false where uv.lock or poetry.lock came after signing. */
export async function readDeclared(
  root: string,
  folders: string[],
  texts: Texts,
  useLocks: boolean,
): Promise<Declared> {
  const pins = useLocks ? await lockedPins(folders, texts) : [];
  const requirements = await requirementLines(root, folders, texts);
  for (const line of requirements) {
    const [name, version] = [keysOf(line)[0], line.match(/^[^;@]*?==+ *([\w.!+-]+) *(?:;|$)/)?.[1]];
    if (name && version) pins.push({ name, version: releaseOf(version), source: '' });
  }
  for (const folder of useLocks ? [] : folders) {
    requirements.push(...(parsed(await texts(posix.join(folder, 'pyproject.toml')), pyprojectRequirements) ?? []));
  }
  const wanted = new Map<string, string>();
  for (const line of requirements) for (const key of keysOf(line)) wanted.set(key, `${wanted.get(key) ?? ''}${line}\n`);
  return { pins, wanted };
}

/** To pip, 1.0 is 1.0.0, and a pin without a local part matches any. */
export function releaseOf(version: string): string {
  return version.toLowerCase().replace(/(\.0){0,9}(\+.*)?$/, '');
}

export async function lockedPins(folders: string[], texts: Texts): Promise<Pin[]> {
  const pins: Pin[] = [];
  for (const file of folders.flatMap((folder) => ['uv.lock', 'poetry.lock'].map((name) => posix.join(folder, name)))) {
    // One entry at a time, since these files run to megabytes.
    for (const text of (await texts(file))?.split(/^(?=\[\[package\]\])/m).slice(1) ?? []) {
      const [entry] =
        parsed(text, (toml) => parse(toml).package as { name?: string; version?: string; source?: object }[]) ?? [];
      const source = JSON.stringify([entry?.source, text.match(/sha256:\w+/g)]);
      const version = entry?.version === undefined ? undefined : releaseOf(String(entry.version));
      if (entry) pins.push({ name: normalName(String(entry.name)), version, source });
      await pauseIfDue();
    }
  }
  return pins;
}

async function requirementLines(root: string, folders: string[], texts: Texts): Promise<string[]> {
  const files = new Set(
    folders
      .flatMap((folder) => [folder, posix.join(folder, 'requirements')])
      .filter((folder) => existsSync(join(root, folder, '/')))
      .flatMap((folder) => readdirSync(join(root, folder)).map((name) => posix.join(folder, name)))
      .filter((file) => /requirements\/?[^/]*\.txt$/.test(file)),
  );
  const lines: string[] = [];
  for (const file of files) {
    for (const written of (await texts(file))?.replace(/\\\r?\n/g, ' ').split('\n') ?? []) {
      const line = written.replace(/(^|\s)(#|--hash).*/, '').trim();
      const included = line.match(/^(?:-r|--requirement)[ =]*(.+)/)?.[1];
      if (included) files.add(posix.join(posix.dirname(file), included));
      else lines.push(line);
    }
  }
  return lines;
}

function pyprojectRequirements(text: string): string[] {
  const { project, tool, 'dependency-groups': groups }: Pyproject = parse(text);
  const poetryTables = [tool?.poetry, ...Object.values(tool?.poetry?.group ?? {})].map((group) => group?.dependencies);
  return [
    project?.dependencies,
    tool?.uv?.['dev-dependencies'],
    ...Object.values(project?.['optional-dependencies'] ?? {}),
    ...Object.values(groups ?? {}),
    ...[...poetryTables, tool?.poetry?.['dev-dependencies']].map((table) =>
      Object.entries(table ?? {}).map(([name, terms]) => `${name}[${terms.extras ?? ''}]@${JSON.stringify(terms)}`),
    ),
  ]
    .flat()
    .filter((requirement) => typeof requirement === 'string');
}
