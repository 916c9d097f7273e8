import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../lent/places.ts';
import { OwnGit } from '../own-git.ts';

/** Null if `directory` is no repository. Its configuration may be an agent's, so run only commands that read objects. */
export function openSubmodule(directory: string, env: NodeJS.ProcessEnv): OwnGit | null {
  const gitPath = join(directory, '.git');
  // An empty list of protocols keeps a partial clone from starting a fetch.
  return existsSync(gitPath)
    ? new OwnGit(directory, { ...env, GIT_ALLOW_PROTOCOL: '' }, [`--git-dir=${gitPath}`])
    : null;
}

/** A checkout that goalseal will remove, and the user's own. */
interface Checkouts {
  top: string;
  projectTop: string | null;
  env: NodeJS.ProcessEnv;
}

/**
 * A repository with the submodule's `commit`, provided that it is still available once `top` is removed:
 * the user's own submodule has it, or a remote does.
 */
export async function findSubmoduleCommit(
  { top, projectTop, env }: Checkouts,
  path: string,
  commit: string,
): Promise<OwnGit | null> {
  const registeredPaths = [...(readText(top, '.gitmodules') ?? '').matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)];
  if (!registeredPaths.some(([, registered]) => registered === path)) return null;
  const inProject = projectTop === null ? null : openSubmodule(join(projectTop, path), env);
  if (await inProject?.resolve(commit)) return inProject;
  const inCheckout = openSubmodule(join(top, path), env);
  const args = ['for-each-ref', '--count=1', `--contains=${commit}`, 'refs/remotes'];
  return (await inCheckout?.line(args, { accept: () => true })) ? inCheckout : null;
}
