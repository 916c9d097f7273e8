import { posix } from 'node:path';
import { NODE_TEST_NAMES } from '../conventions.ts';
import { literal, within } from '../patterns.ts';
import type { Search } from '../search.ts';
import { type Arguments, type Call, pathOf, ROOT, readArguments } from '../shell/call.ts';
import { followTool, protectNamedTests } from './known.ts';
import { protectModule, resolveModule } from './named-files.ts';
import { followScripts } from './package-scripts.ts';
import { followScript } from './scripts.ts';

const NODE_LOADS = [
  '-r',
  '--require',
  '--import',
  '--loader',
  '--experimental-loader',
  '--test-reporter',
  '--test-global-setup',
  '--env-file',
  '--env-file-if-exists',
  '--experimental-config-file',
];
const NODE_VALUED = `${NODE_LOADS.join(' ')} -e --eval -p --print --run -C --conditions --tsconfig --test-name-pattern --test-skip-pattern --test-reporter-destination --test-concurrency --test-timeout --test-coverage-include --test-coverage-exclude`;

export async function followNode(search: Search, call: Call): Promise<void> {
  const given = readArguments(call.args, NODE_VALUED, call.args.includes('--test') ? Infinity : 1);
  const [script, ...args] = given.operands;
  search.tools.add('node');
  if (call.judges || given.has('--test')) protectPreloads(search, call.folder, given);
  if (given.has('--test')) {
    await followTool(search, { ...call, args: [] }, 'node:test');
    await protectNamedTests(search, call.folder, given.operands, true);
    const searched = given.operands
      .flatMap((word) => pathOf(call.folder, word) ?? [])
      .filter((path) => search.project.hasFolder(path));
    for (const folder of script === undefined ? [call.folder] : searched) await protectDiscovered(search, folder);
  } else if (given.has('--run')) {
    await followScripts(search, call, given.values('--run'), given.operands);
  } else if (given.has('-e', '--eval', '-p', '--print')) search.opaque(call);
  else if (script?.includes('node_modules/')) {
    await search.run(call, [`node_modules/.bin/${posix.parse(script).name}`, ...args]);
  } else if (script !== undefined && !given.has('-c', '--check')) {
    const path = resolveModule(search, call.folder, script);
    await followScript(search, call, path ? posix.join(ROOT, path) : script, args, false);
  }
}

function protectPreloads(search: Search, folder: string, given: Arguments): void {
  for (const name of given.values(...NODE_LOADS)) if (/[./]/.test(name)) protectModule(search, folder, name);
}

/** NODE_OPTIONS reaches Node through whatever program is called. */
export function protectNodeOptions(search: Search, { folder, variables }: Call): void {
  protectPreloads(search, folder, readArguments(variables.NODE_OPTIONS?.match(/\S+/g) ?? [], NODE_VALUED));
}

async function protectDiscovered({ project, tests }: Search, folder: string): Promise<void> {
  tests.add(within(folder, '**/test/**')).add(within(folder, NODE_TEST_NAMES));
  // Deeper down, such a name may be the product's: src/ab-test.js.
  for (const path of project.matching([within(folder, `**/${NODE_TEST_NAMES}`)])) {
    if (/node:test|\bassert\b/.test(await project.text(path))) tests.add(literal(path));
  }
}
