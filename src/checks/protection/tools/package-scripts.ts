import { posix } from 'node:path';
import picomatch from 'picomatch';
import { quoted } from '../../../process/quote.ts';
import { within } from '../patterns.ts';
import type { Search } from '../search.ts';
import { type Call, readArguments } from '../shell/call.ts';
import { scriptsOf, selectWorkspaces } from './workspaces.ts';

/** More arguments than any real script passes on; a script that calls itself with more each time ends here. */
const MOST_ARGUMENTS = 50;

export function packageFolder(search: Search, folder: string): string {
  return search.project.nearest(folder, 'package.json') ?? folder;
}

/** Protects and follows package scripts with their pre and post steps, which needn't exist yet to steer a run. */
export async function followScripts(
  search: Search,
  call: Call,
  names: string[],
  args: string[] = [],
  isOptional = false,
): Promise<void> {
  const folder = packageFolder(search, call.folder);
  const scripts = await scriptsOf(search, folder);
  for (const name of names) {
    if (typeof scripts[name] !== 'string') {
      if (isOptional) continue;
      search.missing.add(`${posix.join(folder, 'package.json')}#${name}`);
    }
    for (const step of [`pre${name}`, name, `post${name}`]) {
      search.protectKeys(within(folder, 'package.json'), [['scripts', step]]);
      const [text, passed] = [scripts[step], step === name ? args.slice(0, MOST_ARGUMENTS) : []];
      // A build, like the product's own start script, is part of the work.
      const judges = call.judges && !/^(pre|post)?(build|start|compile)(:|$)/.test(step);
      if (typeof text !== 'string' || !search.isFirst('package script', folder, step, passed, judges)) continue;
      await search.shell(`${text} ${quoted(passed)}`, { folder, judges });
    }
  }
}

/** The scripts that a name selects, where `*` stands for one part between colons. */
export async function scriptsMatching(search: Search, folder: string, glob: string): Promise<string[]> {
  if (!glob.includes('*')) return [glob];
  const matches = picomatch(glob.replaceAll(':', '/'));
  return Object.keys(await scriptsOf(search, packageFolder(search, folder))).filter((name) =>
    matches(name.replaceAll(':', '/')),
  );
}

/** npm-run-all and its short forms. */
export async function followRunAll(search: Search, call: Call): Promise<void> {
  for (const task of readArguments(call.args, '--max-parallel --npm-path').operands) {
    await followScripts(search, call, await scriptsMatching(search, call.folder, task.split(' ')[0] ?? task));
  }
}

export async function followConcurrently(search: Search, call: Call): Promise<void> {
  for (const command of readArguments(call.args, '-n --names -c --prefix-colors -p --prefix -s --success').operands) {
    const name = command.match(/^(?:npm|pnpm|yarn|bun):(\S+)/)?.[1];
    if (name) await followScripts(search, call, await scriptsMatching(search, call.folder, name));
    else await search.shell(command, call);
  }
}

/** Turborepo, Lerna and Nx run a script in every package that has it. */
export async function followMonorepoTasks(search: Search, call: Call): Promise<void> {
  const given = readArguments(call.args, '-F --filter --scope -t --target --targets');
  const tasks = [...given.operands, ...given.values('-t', '--target', '--targets')];
  search.protectAround(call.folder, ['**/turbo.json{,c}', '{lerna,nx}.json']);
  for (const folder of await selectWorkspaces(search, call.folder, given.values('-F', '--filter', '--scope'))) {
    await followScripts(search, { ...call, folder }, tasks, [], true);
  }
  if (call.program === 'nx') search.opaque(call);
}
