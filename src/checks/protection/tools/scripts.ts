import { posix } from 'node:path';
import { isTestName } from '../conventions.ts';
import { literal } from '../patterns.ts';
import { stringsAt } from '../project.ts';
import type { Search } from '../search.ts';
import { type Call, pathOf, ROOT, readArguments } from '../shell/call.ts';

const NAMED_AS_A_CHECK = /(^|[-_./])(checks?|verify|tests?|spec|judge|grade)([-_./]|$)/;
const NAMED_AS_AN_ENTRY = /^(main|index|app|cli|server)\.([cm]?[jt]s|py)$/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|z|k)?sh\b/;

/** A script judges unless its output goes to another judge, or it is the product. Its name can overrule the first. */
async function isJudge(search: Search, { judges }: Call, path: string): Promise<boolean> {
  if (isTestName(path)) return true;
  if (/(^|\/)src\//.test(path)) return false;
  if (NAMED_AS_AN_ENTRY.test(path) && !/assert|unittest|pytest|node:test/.test(await search.project.text(path)))
    return false;
  const home = search.project.nearest(posix.dirname(path), 'package.json') ?? '.';
  const { bin, main } = await search.project.settings(posix.join(home, 'package.json'));
  const entries = stringsAt([main, bin, ...Object.values(bin instanceof Object ? bin : {})]);
  return !entries.some((entry) => pathOf(home, entry) === path) && (judges || NAMED_AS_A_CHECK.test(path));
}

/** A file that the command executes. Shell scripts are followed; anything else is opaque. */
export async function followScript(
  search: Search,
  call: Call,
  word: string,
  args: string[],
  inShell?: boolean,
): Promise<void> {
  const path = pathOf(call.folder, word);
  if (path === null) return search.opaque(call);
  search.executed.add(literal(path));
  const judges = await isJudge(search, call, path);
  const text = await search.project.text(path);
  const protect = (): Promise<void> =>
    search.require(isTestName(path) || /(^|\/)tests?\//.test(path) ? 'tests' : 'config', call.folder, word);
  if (judges) await protect();
  if (text === '' || !(inShell ?? (SHELL_SHEBANG.test(text) || /\.(ba)?sh$/.test(path)))) {
    return search.opaque({ ...call, judges });
  }
  if (!search.isFirst('script', path, call.folder, judges, args.slice(0, 3))) return;
  const before = { ...search.reached };
  await search.shell(text, { folder: call.folder, judges }, [posix.join(ROOT, path), ...args]);
  if (search.reached.runners > before.runners) await protect();
  else if (search.reached.linters === before.linters && call.program !== 'source' && call.program !== '.') {
    search.isHandWritten ||= judges;
  }
}

export async function followShell(search: Search, call: Call): Promise<void> {
  const valued = ['-o', '-O', ...call.args.filter((word) => /^-[a-z]+o$/.test(word))].join(' ');
  const given = readArguments(call.args, valued, 1);
  const [first = call.input, ...args] = given.operands;
  const flags = call.args.slice(0, call.args.length - given.operands.length);
  if (given.has('-n')) return;
  if (first === undefined) search.opaque(call);
  else if (flags.some((flag) => /^-[a-z]*c[a-z]*$/.test(flag))) await search.shell(first, call, args);
  else await followScript(search, call, first, args, true);
}
