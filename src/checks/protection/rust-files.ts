import { posix } from 'node:path';
import { outlineRust, type RustPart } from './parts/rust-items.ts';
import { literal, within } from './patterns.ts';
import { stringsAt } from './project.ts';
import type { Search } from './search.ts';
import { pathOf } from './shell/call.ts';

/** Makes Rust source mixed, and protects whole the files that are test modules or test targets. */
export async function protectRustTests(search: Search): Promise<void> {
  const { project, tests } = search;
  search.protectKeys('**/*.rs', []);
  for (const manifest of project.matching(['**/Cargo.toml'])) {
    const targets = [(await project.settings(manifest)).test].flat();
    for (const word of targets.flatMap((target) => stringsAt(target, 'path'))) {
      const path = pathOf(posix.dirname(manifest), word);
      if (path) tests.add(literal(path));
    }
  }
  const sources = project.matching(['**/*.rs']);
  await project.preload(sources);
  for (const path of sources) {
    for (const part of partsOf(await project.text(path))) {
      if (part.kind === 'config' && part.header === 'cfg ( test )' && part.scope.length === 0) tests.add(literal(path));
      if (part.kind === 'tests' && part.meaning.endsWith(';'))
        for (const pattern of moduleFiles(path, part)) tests.add(pattern);
    }
  }
}

function partsOf(source: string): RustPart[] {
  try {
    return /cfg\s*\([^\]]{0,300}\btest\b/.test(source) ? outlineRust(source).parts : [];
  } catch {
    return [];
  }
}

/** Where the compiler looks for the body of `mod name;`. */
function moduleFiles(declaredIn: string, { header, meaning, scope }: RustPart): string[] {
  const name = header.match(/^mod (?:r#)?(\w+)$/)?.[1];
  if (!name) return [];
  const { dir, name: stem } = posix.parse(declaredIn);
  const chosen = meaning.match(/# \[ path = "([^"]+)" \]/)?.[1];
  const ownsItsFolder = /^(lib|main|mod)$/.test(stem) || posix.basename(dir) === 'bin';
  const folder = posix.join(dir, ownsItsFolder ? '' : stem, ...scope.map((each) => each.replace('mod ', '')));
  if (chosen) return [literal(posix.join(scope.length === 0 ? dir : folder, chosen))];
  return [within(folder, `${name}.rs`), within(folder, `${name}/**`)];
}
