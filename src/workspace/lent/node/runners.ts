import { posix } from 'node:path';
import type { Inquiry } from '../inquiry.ts';
import { SHADOWED } from '../launchers.ts';
import { foldersAbove } from '../places.ts';
import { describeLauncher, launchedBy } from './launcher.ts';
import { type Manifest, packageFolderOf, parseManifest, readPackage } from './packages.ts';
import type { NodeProject } from './project.ts';

/** Looks at a launcher even if it is as signed, since the package behind it may have been exchanged. */
export async function judgeRunner(
  path: string,
  program: string,
  inquiry: Inquiry,
  project: () => Promise<NodeProject>,
): Promise<string | null> {
  const { root, loans, signed, signedText } = inquiry;
  const [before, now] = [signed.launchers[path], describeLauncher(root, loans, path)];
  if (before?.shape === now.shape && before.leadsTo === now.leadsTo) return null;
  const target = launchedBy(root, loans, path);
  if (target === null) return SHADOWED;

  const folder = packageFolderOf(target);
  if (!folder) {
    for (const above of before ? [] : foldersAbove(target)) {
      const manifest = parseManifest(await signedText(posix.join(above, 'package.json')));
      if (programFile(manifest, above, program) === target) return null;
    }
    return `${SHADOWED}: it leads into the project's own files`;
  }
  const { declarations } = await project();
  const runner = readPackage(root, folder);
  const isGenuine = programFile(runner.manifest, folder, program) === target && declarations.wasDeclared(runner);
  if (!isGenuine) return `${SHADOWED}: it leads to ${target}`;
  // A link cannot be rewritten, and the first shim has nothing to be compared with.
  const isRewritten = before && now.shape !== '' && before.shape !== now.shape;
  const isUpgraded = declarations.standing(runner) === 'redeclared';
  const hasNewInstaller = before?.shape === '' && folder.includes('/.pnpm/');
  return isRewritten && !isUpgraded && !hasNewInstaller ? `${SHADOWED}: it was rewritten` : null;
}

function programFile({ name, bin }: Manifest, folder: string, program: string): string | undefined {
  const file = typeof bin === 'string' ? posix.basename(String(name)) === program && bin : bin?.[program];
  return typeof file === 'string' ? posix.join(folder, file) : undefined;
}
