import { posix } from 'node:path';
import type { ObjectStore } from '../../workspace/object-store.ts';
import type { Expectation } from './expectation.ts';

const DECLARATION = '^func (Test|Example|Fuzz)[A-Za-z0-9_]*|fn [A-Za-z0-9_]+';

/** Go and Cargo report a test under its package. `editable` and approvals name files, so this finds its file. */
export async function withSources(
  store: ObjectStore,
  tree: string,
  expected: Expectation | null,
): Promise<Expectation | null> {
  if (!expected || expected.tests.every(({ file }) => file === '' || posix.extname(file))) return expected;
  const args = ['grep', '-z', '-o', '-a', '-E', DECLARATION, tree, '--', '*_test.go', '*.rs'];
  const { stdout } = await store.git(args, { accept: (code) => code === 1 });
  const declared = new Map<string, string[]>();
  for (const [, path = '', name = ''] of stdout.toString().matchAll(/^\w+:(.*)\0\w+ (\w+)$/gm)) {
    const key = path.endsWith('.go') ? `${posix.dirname(path)} ${name}` : name;
    if (!declared.get(key)?.push(path)) declared.set(key, [path]);
  }
  const sourceOf = (file: string, steps: string[]): string | undefined => {
    const paths = declared.get(`${file} ${steps[0]}`) ?? declared.get(steps.at(-1) ?? '') ?? [];
    const likely = paths.length === 1 ? paths : paths.filter((path) => steps.includes(posix.parse(path).name));
    return likely.length === 1 ? likely[0] : undefined;
  };
  const tests = expected.tests.map((test) => ({ ...test, source: sourceOf(test.file, test.name.split(' > ')) }));
  return { ...expected, tests };
}
