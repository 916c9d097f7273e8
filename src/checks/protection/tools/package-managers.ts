import { regexFrom } from '../patterns.ts';
import type { Search } from '../search.ts';
import { type Arguments, type Call, movedTo, readArguments } from '../shell/call.ts';
import { followScripts, packageFolder } from './package-scripts.ts';
import { followScript } from './scripts.ts';
import { scriptsOf, selectWorkspaces } from './workspaces.ts';

interface Manager {
  config: string[];
  moves: string[];
  filters: string[];
  everywhere: string[];
}

const MANAGERS: Record<string, Manager> = {
  npm: {
    config: ['.npmrc'],
    moves: ['--prefix', '-C'],
    filters: ['-w', '--workspace'],
    everywhere: ['--workspaces', '-ws', '--ws'],
  },
  pnpm: {
    config: ['.npmrc', '.pnpmfile.{cjs,mjs}'],
    moves: ['-C', '--dir', '--prefix'],
    filters: ['-F', '--filter'],
    everywhere: ['-r', '--recursive'],
  },
  yarn: {
    config: ['.npmrc', '.yarnrc{,.yml}', '.yarn/{releases,plugins}/**'],
    moves: ['--cwd'],
    filters: ['--include', '--from'],
    everywhere: [],
  },
  bun: {
    config: ['.npmrc', 'bunfig.toml'],
    moves: ['--cwd'],
    filters: ['-F', '--filter'],
    everywhere: ['--workspaces'],
  },
};
const SHORT_FORMS: Record<string, [manager: string, verb: string]> = {
  npx: ['npm', 'exec'],
  pnpx: ['pnpm', 'dlx'],
  bunx: ['bun', 'x'],
};
export const PACKAGE_MANAGERS: string[] = [...Object.keys(MANAGERS), ...Object.keys(SHORT_FORMS)];

const PNPM_SETTINGS = ['scriptShell', 'shellEmulator', 'nodeOptions', 'enablePrePostScripts', 'bail', 'pnpmfile'];
const VALUED = '--loglevel --reporter --package --call --workspace-concurrency --exclude --jobs';
const RUN = /^(run|run-script|rum|urn)$/;
const EXEC = /^(exec|dlx|x)$/;
const BUILT_IN =
  /^(i|install|ci|add|audit|ls|list|outdated|pack|publish|view|info|why|dedupe|prune|rebuild|config|link)$/;

/** Each name stands for its pre and post steps too, which is all that `publishOnly` has. */
const LIFECYCLES = new Map(
  Object.entries({
    publish: ['publishOnly', 'pack', 'prepare', 'publish'],
    pack: ['pack', 'prepare'],
    version: ['version'],
    'i install ci add rebuild': ['install', 'publish', 'prepare'],
  }).flatMap(([verbs, scripts]) => verbs.split(' ').map((verb) => [verb, scripts])),
);

export async function followPackageManager(search: Search, from: Call): Promise<void> {
  const [name, ...implied] = SHORT_FORMS[from.program] ?? [from.program];
  const manager = MANAGERS[name] as Manager;
  const args = [...implied, ...from.args].map((word) => (word === '-ws' ? '--ws' : word));
  const read = (operands: number): Arguments =>
    readArguments(args, [...manager.moves, ...manager.filters, VALUED].join(' '), operands);
  const lead = leadingWords(name, read(Infinity).operands);
  // npm reads its options anywhere before `--`; the others pass on whatever follows the script's name.
  const given = read(name === 'npm' && implied.length === 0 ? Infinity : lead.count);
  const words = given.operands.slice(lead.skipped).filter((word) => word !== '--');
  const filters = [...given.values(...manager.filters), ...lead.filters];
  const isMany = filters.length > 0 || lead.everywhere || given.has(...manager.everywhere);
  const call = movedTo(from, given.values(...manager.moves)[0]);
  if (name === 'pnpm' && given.has('-w', '--workspace-root'))
    call.folder = search.project.nearest(call.folder, 'pnpm-workspace.yaml') ?? '.';

  search.tools.add(name);
  search.protectAround(call.folder, manager.config);
  if (name === 'pnpm')
    search.protectKeysAround(
      call.folder,
      'pnpm-workspace.yaml',
      PNPM_SETTINGS.map((key) => [key]),
    );
  const folders = isMany ? await selectWorkspaces(search, call.folder, filters) : [call.folder];
  if (isMany && (folders.length === 0 || given.has('--include-workspace-root') || (name === 'yarn' && lead.everywhere)))
    folders.push(call.folder);
  for (const folder of folders) {
    if (name === 'npm' || name === 'pnpm') search.protectAround(folder, ['.npmrc']);
    for (const text of given.values('--call')) await search.shell(text, { ...call, folder });
    await followVerb(search, { ...call, program: name, folder }, words, isMany || given.has('--if-present'));
  }
}

/** How many operands belong to the manager itself, and what Yarn's workspace commands among them select. */
function leadingWords(
  manager: string,
  operands: string[],
): { count: number; skipped: number; filters: string[]; everywhere: boolean } {
  const [first, second = ''] = manager === 'yarn' ? operands : [];
  const skipped = first === 'workspace' || second === 'foreach' ? 2 : first === 'workspaces' ? 1 : 0;
  const verb = operands[skipped] ?? '';
  const count = skipped + (RUN.test(verb) || EXEC.test(verb) ? 2 : 1);
  return { count, skipped, filters: first === 'workspace' ? [second] : [], everywhere: first === 'workspaces' };
}

async function followVerb(search: Search, call: Call, words: string[], isOptional: boolean): Promise<void> {
  const [verb = 'install', ...rest] = words;
  if (EXEC.test(verb)) {
    return search.run(
      call,
      rest.map((word, index) => (index === 0 ? word.replace(/(?<=.)@[^/]*$/, '') : word)),
    );
  }
  if (search.followsLifecycles) await followScripts(search, call, LIFECYCLES.get(verb) ?? []);
  if (BUILT_IN.test(verb)) return;
  const [name, ...args] = RUN.test(verb) ? rest : [/^(t|tst)$/.test(verb) ? 'test' : verb, ...rest];
  if (name === undefined) return;
  const scripts = Object.keys(await scriptsOf(search, packageFolder(search, call.folder)));
  const pattern = call.program === 'pnpm' ? name.match(/^\/(.+)\/$/)?.[1] : undefined;
  if (pattern)
    return followScripts(
      search,
      call,
      scripts.filter((script) => regexFrom(pattern).test(script)),
      args,
    );
  const needsScript =
    call.program === 'npm' || name === 'test' || (call.program === 'pnpm' && (isOptional || RUN.test(verb)));
  if (needsScript || scripts.includes(name)) {
    if (call.program !== 'npm' || RUN.test(verb) || /^(test|start|stop|restart)$/.test(name))
      await followScripts(search, call, [name], args, isOptional);
  } else if (call.program === 'bun' && /\.\w+$/.test(name)) await followScript(search, call, name, args);
  else {
    // The name falls through to an installed program, so a script of that name would shadow it.
    search.protectKeysAround(call.folder, 'package.json', [['scripts', name]]);
    await search.run(call, [name, ...args]);
  }
}
