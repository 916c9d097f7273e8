import { posix } from 'node:path';
import { digestOf, settledStampOf } from './content.ts';
import type { Installed } from './declarations.ts';
import { describeLauncher, type Launcher } from './node/launcher.ts';
import { packageFolders, readPackage } from './node/packages.ts';
import { type Entry, loansOf, pauseIfDue, walk } from './walk.ts';

const LAUNCHER_FOLDERS = ['.bin', 'bin', 'Scripts'];

type FilePrint = [name: string, stamp: string, digest: string];

/** The lent files as they stood at signing. */
export type Fingerprints = {
  folders: [folder: string, files: FilePrint[]][];
  /** What was in node_modules. Python's folder names say this themselves. */
  packages: Installed[];
  launchers: Record<string, Launcher>;
};

export async function takeFingerprints(root: string, lent: readonly string[]): Promise<Fingerprints> {
  const folders = new Map<string, FilePrint[]>();
  const paths: string[] = [];
  const record = async (entry: Entry): Promise<void> => {
    const print: FilePrint = [posix.basename(entry.path), settledStampOf(entry.stats), await digestOf(entry)];
    const folder = posix.dirname(entry.path);
    if (!folders.get(folder)?.push(print)) folders.set(folder, [print]);
    paths.push(entry.path);
  };
  await walk(root, lent, (entry) => (entry.stats.isDirectory() ? undefined : record(entry)));

  const prints: Fingerprints = { folders: [...folders], packages: [], launchers: {} };
  for (const folder of packageFolders(paths)) {
    const { manifest: _, ...installed } = readPackage(root, folder);
    prints.packages.push(installed);
    await pauseIfDue();
  }
  const loans = loansOf(root, lent);
  for (const folder of loans.flatMap(({ path }) => LAUNCHER_FOLDERS.map((name) => `${path}/${name}`))) {
    for (const [name] of folders.get(folder) ?? []) {
      prints.launchers[`${folder}/${name}`] = describeLauncher(root, loans, `${folder}/${name}`);
      await pauseIfDue();
    }
  }
  return prints;
}

export type SignedFiles = Map<string, { stamp: string; digest: string }>;

export async function signedFilesOf({ folders }: Fingerprints): Promise<SignedFiles> {
  const files: SignedFiles = new Map();
  for (const [folder, prints] of folders) {
    for (const [name, stamp, digest] of prints)
      files.set(folder === '.' ? name : `${folder}/${name}`, { stamp, digest });
    await pauseIfDue();
  }
  return files;
}
