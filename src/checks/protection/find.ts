import { protectImportAliases, protectLinkTargets } from './aliases.ts';
import { follow } from './follow.ts';
import { findImportedModules } from './imported-modules.ts';
import type { ProjectFiles, Protection } from './model.ts';
import { Project } from './project.ts';
import { protectRustTests } from './rust-files.ts';
import { Search } from './search.ts';
import { protectTestFiles } from './test-files.ts';
import { protectNamedFiles } from './tools/named-files.ts';
import { protectUsedByTests } from './used-by-tests.ts';

export type { ProjectFiles } from './model.ts';

/** Where projects keep hooks among their own files, for `git commit` or `git push` to run. */
const GIT_HOOKS = ['.husky/**', '.githooks/**', '{,.}lefthook{,-local}.y{,a}ml', '.pre-commit-config.yaml'];

/** What a check command rests on, found by reading it and what it delegates to. Nothing is run. */
export async function findProtection(command: string, files: ProjectFiles): Promise<Protection> {
  const search = new Search(new Project(files), follow);
  await search.shell(command, { folder: '.', judges: true });
  await protectNamedFiles(search);
  // Python imports these by itself, from wherever an editable install or PYTHONPATH points.
  if (search.languages.has('python') || (search.tools.has('python') && search.isHandWritten)) {
    search.config.add('**/{site,user}customize.py').add('**/{site,user}customize/**');
  }
  if (search.languages.has('rust') || (search.isHandWritten && search.project.has('Cargo.toml')))
    await protectRustTests(search);
  await protectTestFiles(search);
  await protectUsedByTests(search);
  await protectLinkTargets(search);
  await protectImportAliases(search);
  return protectionFrom(search);
}

export type Scripts = Protection & { executed: string[]; imported: string[] };

/** The scripts and settings behind a command that is no check. Whatever it executes counts, and no test does. */
export async function findScripts(command: string, files: ProjectFiles): Promise<Scripts> {
  const search = new Search(new Project(files), follow);
  search.followsLifecycles = true;
  await search.shell(command, { folder: '.', judges: true });
  if (search.programs.has('git')) search.protectAround('.', GIT_HOOKS);
  const executed = [...search.executed];
  const imported = await findImportedModules(search);
  return { ...protectionFrom(search), tests: [], config: [...search.config, ...executed], executed, imported };
}

function protectionFrom(search: Search): Protection {
  return {
    tools: [...search.tools],
    runsTests: search.reached.runners > 0,
    programs: [...search.programs],
    missing: [...search.missing],
    tests: [...search.tests],
    config: [...search.config],
    mixed: [...search.mixed].map(([pattern, keys]) => ({ pattern, keys: [...keys.values()] })),
  };
}
