import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { PYTHON_MANIFESTS } from './kinds.ts';
import { Relocation } from './relocation.ts';

/**
 * Python imports sitecustomize once the .pth files have run, whichever interpreter a check picks. This one turns what
 * they added to the copy, then hands over to any sitecustomize that it hides.
 */
const redirection = (root: string, copy: string): string => `import os, sys

def moved(path, root=${JSON.stringify(root)}, copy=${JSON.stringify(copy)}):
    real = os.path.realpath(path)
    is_under = lambda folder: (real + os.sep).startswith(folder + os.sep)
    if not os.path.isabs(path) or is_under(copy) or not is_under(root):
        return path
    is_own = is_under(os.path.realpath(sys.prefix)) or is_under(os.path.realpath(sys.base_prefix))
    return path if is_own and not os.path.exists(copy + real[len(root):]) else copy + real[len(root):]

sys.path[:] = [moved(path) for path in sys.path if path != os.path.dirname(__file__)]
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__"):
        mapping, namespaces = getattr(finder, "MAPPING", {}), getattr(finder, "NAMESPACES", {})
        mapping.update({key: moved(path) for key, path in mapping.items()})
        namespaces.update({key: [moved(path) for path in paths] for key, paths in namespaces.items()})

this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as error:
    if error.name != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
`;

/** The environment for a check that runs in `copy`. Call it once the copy is in sync: it may add a file there. */
export async function relocatedEnv(env: NodeJS.ProcessEnv, root: string, copy: string): Promise<NodeJS.ProcessEnv> {
  // Linters, test runners and packagers all pass over this folder.
  const folder = join(copy, '__pycache__');
  redirectPython(root, copy, folder);
  return movedEnv(env, root, copy, folder);
}

/** A sealed copy hides all that is ignored in a worktree, so its redirection lies beside it. */
export function prepareWorktreeEnv(project: string, worktree: string): void {
  redirectPython(project, worktree, `${worktree}-python`);
}

export function worktreeEnv(env: NodeJS.ProcessEnv, project: string, worktree: string): NodeJS.ProcessEnv {
  return existsSync(project) ? movedEnv(env, project, worktree, `${worktree}-python`) : env;
}

function movedEnv(env: NodeJS.ProcessEnv, root: string, copy: string, redirection: string): NodeJS.ProcessEnv {
  const relocation = new Relocation(root, copy, []);
  const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && relocation.text(value)]));
  if (!existsSync(join(redirection, 'sitecustomize.py'))) return moved;
  return { ...moved, PYTHONPATH: [redirection, moved.PYTHONPATH].filter(Boolean).join(delimiter) };
}

function redirectPython(root: string, copy: string, folder: string): void {
  if (!holdsPythonProject(copy, 2)) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(join(folder, '.gitignore'), '*\n');
  writeFileSync(join(folder, 'sitecustomize.py'), redirection(realpathSync.native(root), realpathSync.native(copy)));
}

function holdsPythonProject(folder: string, depth: number): boolean {
  return readdirSync(folder, { withFileTypes: true }).some((entry) =>
    entry.isDirectory()
      ? depth > 0 && !/^\.|^node_modules$/.test(entry.name) && holdsPythonProject(join(folder, entry.name), depth - 1)
      : PYTHON_MANIFESTS.includes(entry.name),
  );
}
