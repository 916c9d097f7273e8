import { posix } from 'node:path';
import { within } from '../patterns.ts';
import type { Search } from '../search.ts';
import { type Call, pathOf, ROOT, readArguments } from '../shell/call.ts';
import { knownTool } from './known.ts';
import { resolveModule } from './named-files.ts';
import { followScript } from './scripts.ts';
import { TOOLS } from './table.ts';

export async function followPython(search: Search, call: Call): Promise<void> {
  const at = call.args.findIndex((word) => /^-[mc]/.test(word));
  const [script, ...args] = readArguments(at < 0 ? call.args : call.args.slice(0, at), '-W -X', 1).operands;
  const [module = '', ...moduleArgs] = [call.args[at]?.slice(2) ?? '', ...call.args.slice(at + 1)].filter(Boolean);
  search.tools.add('python');
  if (script !== undefined) {
    search.keepOut(posix.dirname(pathOf(call.folder, script) ?? '.'), call.judges ? ['unittest', 'pytest'] : []);
    return followScript(search, call, script, args, false);
  }
  if (!call.args[at]?.startsWith('-m')) return search.opaque(call);
  const file = resolveModule(search, call.folder, module.replaceAll('.', '/'), ['.py', '/__main__.py']);
  const inner = { ...call, program: module, args: moduleArgs };
  if (file && !knownTool(inner)) {
    // A package that can be run is the product.
    return followScript(
      search,
      { ...call, judges: call.judges && !file.endsWith('__main__.py') },
      posix.join(ROOT, file),
      moduleArgs,
      false,
    );
  }
  const runners = search.reached.runners;
  await search.run(call, [`site-packages/${module}`, ...moduleArgs]);
  if (!knownTool(inner) && search.reached.runners === runners) return;
  // `python -m` puts the working folder first on the import path, plugin metadata included.
  search.keepOut(call.folder, withModules([module]));
  search.config.add(within(call.folder, '*.{dist-info,egg-info}/entry_points.txt'));
}

function withModules(tools: string[]): string[] {
  return tools.flatMap((name) => [name, ...(TOOLS[name]?.modules ?? [])]);
}

/** PYTHONPATH comes before the standard library and installed packages. */
export function protectPythonPath(search: Search, { folder, variables }: Call): void {
  for (const entry of variables.PYTHONPATH?.split(':') ?? []) {
    const path = pathOf(folder, entry);
    if (path !== null) search.keepOut(path, withModules(['pytest', 'unittest']));
  }
}
