import { posix } from 'node:path';
import { isTestName, SCRIPT_EXTENSIONS } from '../conventions.ts';
import { within } from '../patterns.ts';
import { stringsAt } from '../project.ts';
import type { Follower, Search } from '../search.ts';
import { type Arguments, type Call, movedTo, pathOf, readArguments, upFrom } from '../shell/call.ts';
import { protectModule } from './named-files.ts';
import { ALIASES, TOOLS, type Tool } from './table.ts';

type Extra = (search: Search, call: Call, given: Arguments) => Promise<void>;

/** What a row of the table can't say. */
const EXTRAS: Record<string, Extra> = {
  // Vitest reads Vite's configuration only where it has none of its own.
  async vitest(search, { folder }, given): Promise<void> {
    if (given.has('-c', '--config')) return;
    for (const each of upFrom(folder)) {
      if (search.project.matching([within(each, 'vitest.config.*')]).length > 0) return;
      search.config.add(within(each, `vite.config.${SCRIPT_EXTENSIONS}`));
    }
  },
  async mocha(search, { folder }, { operands }): Promise<void> {
    for (const path of operands.flatMap((word) => pathOf(folder, word) ?? [])) {
      if (search.project.hasFolder(path) && !/^(\.|src|lib)$/.test(path)) search.tests.add(within(path, '**'));
    }
  },
  async pytest(search, { folder }, given): Promise<void> {
    for (const plugin of given.values('-p')) protectModule(search, folder, `${plugin.replaceAll('.', '/')}.py`);
    const read = (name: string): Promise<string> => search.project.text(posix.join(folder, name));
    const inIni = (await Promise.all(['pytest.ini', 'tox.ini', 'setup.cfg'].map(read))).join('\n');
    const project = await search.project.settings(posix.join(folder, 'pyproject.toml'));
    const lists = [
      inIni.match(/^python_files\s*[=:](.*(?:\n[ \t].*)*)/m)?.[1] ?? '',
      ...stringsAt(project, 'tool', 'pytest', 'python_files'),
      ...stringsAt(project, 'tool', 'pytest', 'ini_options', 'python_files'),
    ];
    for (const glob of lists.join(' ').match(/\S+/g) ?? []) if (glob !== '*.py') search.tests.add(`**/${glob}`);
  },
  async unittest(search, _call, given): Promise<void> {
    search.tests.add(`**/${given.values('-p', '--pattern')[0] ?? 'test_*.py'}`).add('**/test.py');
  },
  async tsc(search, { folder }, given): Promise<void> {
    const projects = [...given.values('-p', '--project'), ...(given.has('-b', '--build') ? given.operands : [])];
    for (const word of projects) protectModule(search, folder, word, ['', '/tsconfig.json']);
    search.mayHaveBuilt ||= !given.has('--noEmit');
  },
};

/** The follower for a program that the table knows. */
export function knownTool({ program, args }: Call): Follower | undefined {
  const subcommand = readArguments(args, '-C --config --color -Z').operands.find((word) => !word.startsWith('+'));
  const name = [`${program} ${subcommand}`, program]
    .map((each) => (Object.hasOwn(ALIASES, each) ? (ALIASES[each] ?? each) : each))
    .find((each) => Object.hasOwn(TOOLS, each));
  return name === undefined ? undefined : (search, call): Promise<void> => followTool(search, call, name);
}

export async function followTool(search: Search, from: Call, name: string): Promise<void> {
  const tool = TOOLS[name] as Tool;
  const { kind, language, loads = '', moves = '', valued = '' } = tool;
  const given = readArguments(from.args, `${loads} ${moves} ${valued}`);
  const call = movedTo(from, given.values(...moves.split(' '))[0]);
  search.tools.add(name);
  if (language) search.languages.add(language);
  if (kind === 'runner') search.reached.runners++;
  else if (kind === 'linter') search.reached.linters++;
  else if (language) search.opaque(call);
  else search.mayHaveBuilt = true;

  search.protectAround(call.folder, tool.config ?? []);
  for (const [pattern, keys] of Object.entries(tool.settings ?? {})) {
    search.protectKeysAround(
      call.folder,
      pattern,
      keys.split(/\s+/).map((key) => key.split('.')),
    );
  }
  for (const word of given.values(...loads.split(' '))) protectModule(search, call.folder, word);
  if (kind === 'runner')
    await protectNamedTests(search, call.folder, given.operands, tool.runsOperands && !given.has('--doctest-modules'));
  await EXTRAS[name]?.(search, call, given);
}

export async function protectNamedTests(
  search: Search,
  folder: string,
  operands: string[],
  runsAny = false,
): Promise<void> {
  for (const word of operands.map((operand) => operand.replace(/::.*/s, ''))) {
    const path = pathOf(folder, word);
    if (path === null || !/\.([cm]?[jt]sx?|py|\{.*\})$/.test(path)) continue;
    // A runner that takes operands as filters finds a test by the end of its path.
    const isFilter = !runsAny && search.project.paths.some((each) => each.endsWith(`/${word}`));
    if (runsAny || (isTestName(path) && !isFilter)) await search.require('tests', folder, word);
  }
}
