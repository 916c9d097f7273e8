import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface SuggestedCheck {
  id: string;
  run: string;
}

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun' };
const CHECK_SCRIPTS = { test: 'tests', typecheck: 'types', lint: 'lint', build: 'build' };

/** The first file that exists, and holds the text if one is given, names the test command. */
const TEST_COMMANDS: [file: string, holds: RegExp | null, run: string][] = [
  ['Cargo.toml', null, 'cargo test'],
  ['go.mod', null, 'go test ./...'],
  ['uv.lock', /pytest/, 'uv run pytest'],
  ['pytest.ini', null, 'pytest'],
  ['conftest.py', null, 'pytest'],
  ['pyproject.toml', null, 'pytest'],
  ['requirements.txt', /pytest/, 'pytest'],
  ['pom.xml', null, 'mvn test'],
  ['gradlew', null, './gradlew test'],
  ['Makefile', /^test:/m, 'make test'],
];

function read(root: string, name: string): string | null {
  const path = join(root, name);
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : null;
}

/** Checks that the project seems to have already. */
export function suggestChecks(root: string): SuggestedCheck[] {
  const scripts = scriptChecks(root);
  if (scripts.some(({ id }) => id === 'tests')) return scripts;
  const tests = TEST_COMMANDS.find(([file, holds]) => read(root, file)?.match(holds ?? /^/));
  return tests ? [{ id: 'tests', run: tests[2] }, ...scripts] : scripts;
}

function scriptChecks(root: string): SuggestedCheck[] {
  const manager = Object.entries(LOCKFILES).find(([file]) => existsSync(join(root, file)))?.[1] ?? 'npm';
  let scripts: Record<string, string | undefined>;
  try {
    scripts = JSON.parse(read(root, 'package.json') ?? '{}').scripts ?? {};
  } catch {
    return []; // Mending that file may be the goal.
  }
  return Object.entries(CHECK_SCRIPTS)
    .filter(([script]) => scripts[script] && !String(scripts[script]).includes('no test specified'))
    .map(([script, id]) => ({
      id,
      run: script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${script}`,
    }));
}

/** The first lines of a YAML file that the project's formatters are to leave alone. */
export function unformattedYamlHead(root: string): string {
  const manifest = read(root, 'package.json') ?? '';
  const usesBiome = manifest.includes('"@biomejs/biome"') || read(root, 'biome.json') || read(root, 'biome.jsonc');
  const forBiome = usesBiome ? '# biome-ignore-all format: written by goalseal\n' : '';
  return forBiome + (manifest.includes('"prettier"') ? '# prettier-ignore\n---\n' : '');
}
