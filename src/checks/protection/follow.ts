import { posix } from 'node:path';
import { programOf } from '../../workspace/lent/launchers.ts';
import { isGlob, literal } from './patterns.ts';
import type { Follower, Search } from './search.ts';
import { type Call, pathOf, ROOT, readArguments, UNKNOWN } from './shell/call.ts';
import { knownTool } from './tools/known.ts';
import { followMake } from './tools/make.ts';
import { followNode, protectNodeOptions } from './tools/node.ts';
import { followPackageManager, PACKAGE_MANAGERS } from './tools/package-managers.ts';
import { followConcurrently, followMonorepoTasks, followRunAll } from './tools/package-scripts.ts';
import { followPython, protectPythonPath } from './tools/python.ts';
import { followScript, followShell } from './tools/scripts.ts';
import { followWrapper, wrapperName } from './tools/wrappers.ts';

const BUILT_IN = new Set(
  `: . [ alias break command continue declare echo eval exec exit export false kill local printf pwd read readonly return
  set shift shopt source test trap true type ulimit umask unset wait`.split(/\s+/),
);
/** They look at files or move them, and run nothing of the project's. What they name is the work. */
const PLAIN = new Set(
  `awk basename cat chmod curl cut date dirname du egrep expr fgrep find git grep head jq ls mkdir mktemp readlink realpath rg
  rimraf rm sed seq sleep sort stat tail tee tr uname uniq wc which`.split(/\s+/),
);
const INSTALLED = /^\/(usr|bin|opt)\/|(^|\/)(node_modules|site-packages|\.?(v|virtual)?env\d*|\.tox)\//;

const FOLLOWERS = new Map(
  Object.entries<Follower>({
    'sh bash dash zsh ksh': followShell,
    'node nodejs tsx ts-node': followNode,
    python: followPython,
    'ruby perl php lua Rscript bats': followInterpreter,
    'source .': (search, call) => followScript(search, call, call.args[0] ?? '', call.args.slice(1), true),
    eval: (search, call) => search.shell(call.args.join(' '), call),
    [PACKAGE_MANAGERS.join(' ')]: followPackageManager,
    'npm-run-all run-s run-p': followRunAll,
    concurrently: followConcurrently,
    'turbo lerna nx': followMonorepoTasks,
    'make gmake': followMake,
    'diff cmp': followComparison,
  }).flatMap(([names, follower]) => names.split(' ').map((name) => [name, follower])),
);

/** Finds who knows the program of a call. */
export async function follow(search: Search, written: Call): Promise<void> {
  protectNodeOptions(search, written);
  protectPythonPath(search, written);
  const isBare = !written.program.includes('/');
  // A launcher is judged only if a check runs it, and naming it by its path is running it too.
  for (const word of [written.program, ...written.args]) {
    if (/(^|\/)node_modules\/\.bin\/[^/]+$/.test(word)) search.programs.add(programOf(word));
  }
  if (written.program.includes(UNKNOWN)) return search.opaque(written);
  if (isBare && !BUILT_IN.has(written.program)) search.programs.add(programOf(written.program));
  const script = batchFileOf(search, written) ?? (isBare ? null : written.program);
  if (script && !INSTALLED.test(script)) return followScript(search, written, script, written.args);

  const program = programOf(written.program).replace(/^(python|pypy)[\d.]*$|^py$/, 'python');
  const call = { ...written, program };
  const wrapper = wrapperName(call);
  const follower = knownTool(call) ?? FOLLOWERS.get(program);
  if (wrapper) await followWrapper(search, call, wrapper);
  else if (follower) await follower(search, call);
  else if (!BUILT_IN.has(program) && !PLAIN.has(program)) search.opaque(call);
}

/** cmd.exe looks in the working folder first, and adds an extension. */
function batchFileOf({ project }: Search, { folder, program }: Call): string | undefined {
  const path = process.platform === 'win32' && pathOf(folder, program);
  if (!path) return undefined;
  const found = ['', '.bat', '.cmd'].map((extension) => project.batchFile(path + extension)).find(Boolean);
  return found && posix.join(ROOT, found);
}

async function followInterpreter(search: Search, call: Call): Promise<void> {
  const given = readArguments(call.args, '-I -r -e', 1);
  const [script, ...args] = given.operands;
  if (script === undefined || given.has('-e')) search.opaque(call);
  else await followScript(search, call, script, args, false);
}

/** Of two files the expected one is protected: the one that is named so, or else the last that exists. */
async function followComparison(search: Search, call: Call): Promise<void> {
  const words = readArguments(call.args, '-U -x -I --label').operands.map((word) =>
    word === '-' ? (call.input ?? '') : word,
  );
  const { project } = search;
  const exists = (path: string): boolean =>
    project.has(path) || project.hasFolder(path) || (isGlob(path) && project.matching([path]).length > 0);
  const existing = words.flatMap((word) => pathOf(call.folder, word) ?? []).filter(exists);
  const named = existing.filter((path) => /expect|golden|want|baseline|snapshot|reference/i.test(path));
  const expected = named.length > 0 ? named : existing.slice(-1);
  for (const path of expected.filter((each) => each !== '.')) {
    search.tests.add(project.has(path) ? literal(path) : project.hasFolder(path) ? `${literal(path)}/**` : path);
  }
}
