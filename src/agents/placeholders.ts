import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/**
 * To keep a missing path read-only, a host's Linux sandbox mounts something empty there, and leaves it behind when
 * it is cut short. Left alone, that would count as the agent's change, and an empty .git would pass for a repository.
 */
export async function withoutPlaceholders<Result>(
  root: string,
  names: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  const missing = names.map((name) => join(root, name)).filter((path) => kindOf(path) === 'missing');
  try {
    return await work();
  } finally {
    for (const path of missing) if (kindOf(path) === 'empty') rmSync(path, { recursive: true, force: true });
  }
}

function kindOf(path: string): 'missing' | 'empty' | 'other' {
  try {
    const stats = lstatSync(path);
    const isEmpty = stats.isDirectory()
      ? readdirSync(path).every((name) => kindOf(join(path, name)) === 'empty')
      : stats.isFile() && stats.size === 0;
    return isEmpty ? 'empty' : 'other';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'missing' : 'other';
  }
}
