import { posix } from 'node:path';
import { literal } from './patterns.ts';
import type { Search } from './search.ts';
import { mentionsIn, resolveModule } from './tools/named-files.ts';

const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(([^)]{0,4000})\)|(.+))/gm;

/** Patterns for the project's JavaScript and Python modules that the executed scripts import, at any depth. */
export async function findImportedModules(search: Search): Promise<string[]> {
  const scripts = search.project.matching([...search.executed]);
  const searchPath = ['.', 'src', ...scripts.map((script) => posix.dirname(script))];
  const paths = new Set(scripts);
  for (const path of paths) {
    const text = await search.project.text(path);
    const isPython = path.endsWith('.py') || /^#!.*python/.test(text);
    const modules = isPython ? listPythonImports(search, path, text, searchPath) : listNodeImports(search, path, text);
    for (const module of modules) paths.add(module);
  }
  return [...paths].slice(scripts.length).map(literal);
}

function listNodeImports(search: Search, path: string, text: string): string[] {
  return mentionsIn(text)
    .filter(({ keys, value }) => keys.at(-1) === 'import' && value.startsWith('.'))
    .flatMap(({ value }) => resolveModule(search, posix.dirname(path), value) ?? [])
    .filter((module) => !module.endsWith('.json'));
}

function listPythonImports({ project }: Search, path: string, text: string, searchPath: string[]): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from = '', groupedNames, names = groupedNames ?? '']) => {
    const level = from.match(/^\.*/)?.[0].length ?? 0;
    const directories = level > 0 ? [posix.join(path, '../'.repeat(level))] : searchPath;
    return names.split(',').flatMap((name) => {
      const parts = `${from}.${name.trim().split(/\s/)[0]}`.split('.').filter(Boolean);
      // Importing a.b.c also runs a and a.b.
      const stems = parts.flatMap((_, index) =>
        directories.map((directory) => posix.join(directory, ...parts.slice(0, index + 1))),
      );
      return stems.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`]).filter((file) => project.has(file));
    });
  });
}
