import { posix } from 'node:path';
import { isGlob, literal, within } from '../patterns.ts';
import type { Search } from '../search.ts';
import { type Call, movedTo, pathOf, readArguments } from '../shell/call.ts';
import { Makefile } from './makefile.ts';

/** In the order in which GNU make tries them. */
const NAMES = ['GNUmakefile', 'makefile', 'Makefile'];

export async function followMake(search: Search, from: Call): Promise<void> {
  const given = readArguments(from.args, '-C --directory -f --file --makefile -I');
  const call = given.values('-C', '--directory').reduce(movedTo, from);
  const { project } = search;
  const overrides = given.operands.flatMap((word): [string, string][] => {
    const [, name, value = ''] = word.match(/^(\w+)=(.*)/s) ?? [];
    return name ? [[name, value]] : [];
  });
  const makefile = new Makefile(call.folder, new Map(overrides));
  const loaded = new Set<string>();

  async function load(word: string): Promise<void> {
    const path = pathOf(call.folder, word);
    if (path === null || loaded.has(path)) return;
    loaded.add(path);
    search.config.add(isGlob(path) ? path : literal(path));
    for (const file of isGlob(path) ? project.matching([path]) : [path])
      await makefile.read(await project.text(file), load);
  }

  async function build(target: string): Promise<void> {
    const rule = makefile.rules.get(target);
    if (!rule || !search.isFirst('make', call.folder, [...loaded][0], target, overrides, call.judges)) return;
    // A new file of the target's name would make it up to date, and its recipe would not run.
    const path = makefile.rules.get('.PHONY')?.needs.includes(target) ? null : pathOf(call.folder, target);
    if (path && rule.recipe.length > 0 && !project.has(path) && !project.hasFolder(path))
      search.config.add(literal(path)).add(within(path, '**'));
    for (const need of rule.needs) await search.deeper(call, () => build(need));
    const automatic = { '@': target, '<': rule.needs[0] ?? '', '^': rule.needs.join(' ') };
    for (const line of rule.recipe) await search.shell(makefile.expand(line, automatic).replace(/^[\s@+-]+/, ''), call);
  }

  search.tools.add('make');
  const files = given.values('-f', '--file', '--makefile');
  if (files.length === 0) {
    search.config.add(within(call.folder, `{${NAMES}}`));
    files.push(NAMES.find((name) => project.has(posix.join(call.folder, name))) ?? 'Makefile');
  }
  for (const file of files) {
    await search.require('config', call.folder, file);
    await load(file);
  }
  const goals = given.operands.filter((word) => !/=|^\d+$/.test(word));
  for (const goal of goals.length > 0 ? goals : [makefile.defaultGoal ?? '']) {
    if (makefile.rules.has(goal)) await build(goal);
    else search.opaque(call);
  }
}
