import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Installed, parsed } from '../declarations.ts';
import { pathWithin, readText, realPlace } from '../places.ts';
import { pauseIfDue } from '../walk.ts';
import { keysOf, normalName, releaseOf } from './requirements.ts';

const METADATA = /^(.*\/site-packages\/([^/-]+)-([^/]+)\.dist-info)\/METADATA$/;

export interface Distribution extends Installed {
  /** Each file that the installer wrote, with the hash that it recorded, if any. */
  files: Map<string, string | undefined>;
  /** What it needs, under its name, and what each extra needs, under `name[extra]`. */
  needs: [key: string, needed: string][];
  /** The folder of the project that it was built from. */
  source: string | null;
}

/** The distributions in an environment, from the names of their .dist-info folders. */
export function installedIn(environment: string, paths: Iterable<string>): Installed[] {
  return [...paths].flatMap((path) => {
    const [, folder, name = '', version = ''] = (path.startsWith(`${environment}/`) && path.match(METADATA)) || [];
    return folder ? [{ key: normalName(name), name: normalName(name), version: releaseOf(version), folder }] : [];
  });
}

export async function readDistribution(root: string, installed: Installed): Promise<Distribution> {
  await pauseIfDue();
  const { name, folder } = installed;
  const rows = (readText(root, `${folder}/RECORD`) ?? '').matchAll(
    /^"?(.+?)"?,(?:sha256=([\w-]{43})=?|[^,]*),\d*\r?$/gm,
  );
  // In a name, CSV doubles each quote.
  const files = new Map(
    [...rows].map(([, file = '', hash]) => [
      posix.join(folder, '..', file.replaceAll('""', '"').replaceAll('\\', '/')),
      hash,
    ]),
  );
  const requirements = (readText(root, `${folder}/METADATA`) ?? '').match(/(?<=^Requires-Dist: ).*/gm) ?? [];
  const needs = requirements.flatMap((requirement) => {
    const extra = requirement.match(/extra *== *["'](.*?)["']/)?.[1];
    return keysOf(requirement).map((key): [string, string] => [extra ? normalName(`${name}[${extra}]`) : name, key]);
  });
  const origin = parsed(readText(root, `${folder}/direct_url.json`), (json) => {
    const { url, dir_info: isFolder } = JSON.parse(json);
    return isFolder && realPlace(fileURLToPath(url));
  });
  const source = origin ? pathWithin(realpathSync.native(root), origin) : null;
  return { ...installed, files, needs, source: source === '' ? '.' : source };
}
