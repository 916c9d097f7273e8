import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeProtection, rolesOf } from '../../../src/checks/protection/protection.ts';
import { protectionOf } from './project.ts';

const scripts = (scripts, more = {}) => ({ 'package.json': { scripts, ...more } });
const empty = (names) => Object.fromEntries(names.split(' ').map((name) => [name, '']));
const monorepo = {
  'package.json': { workspaces: ['packages/*'] },
  'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
  'packages/a/package.json': { name: '@x/a', scripts: { test: 'jest' } },
  'packages/b/package.json': { name: '@x/b', scripts: { test: 'vitest run' } },
};

// Each row: a command, a project, and paths by the role that they must have (`free` for none).
const ROLES = [
  [
    'node --test',
    {
      'test/fare.test.js': `require('../fare'); require('../parser.js'); require('../tools/same'); require('../tools/round');
        read(join(__dirname, '..', 'samples', 'rides.csv'), 'utf8'); read('./want.json'); read('../config/zones.json');
        read('../prices/night.json'); read('../tariff.json'); read('../README.md'); require('../package.json');`,
      'test/words.test.js': "assert(require('../words.json').hello);",
      'src/tip.test.js': "require('./tip.js'); require('./tips.json'); require('./guard.js');",
      'fare.js': "assert.equal(1, 1); require('./tariff'); read(`prices/` + name); require('./tools/round.js');",
      'parser.js': 'assert(text)',
      'NOTES.md': 'See samples/rides.csv',
      'tools/same.js': 'assert.deepEqual(a, b)',
      'tools/round.js': 'assert.equal(a, b)',
      'src/guard.js': 'assert.equal(a, b)',
      ...empty('samples/rides.csv want.json config/zones.json prices/night.json tariff.json words.json'),
      ...empty('README.md package.json src/tip.js src/tips.json'),
    },
    {
      test: 'tools/same.js samples/rides.csv want.json src/tips.json',
      free: 'fare.js parser.js tools/round.js config/zones.json prices/night.json tariff.json words.json README.md package.json src/tip.js src/guard.js',
    },
  ],
  [
    'pytest',
    {
      'tests/test_fare.py': 'import fare, os\nimport rates\nfrom qa import oracle\nopen(ROOT / "sheets" / "rides.csv")',
      'qa/oracle.py': 'import pytest',
      'rates.py': 'assert km == 1',
      ...empty('fare.py sheets/rides.csv'),
    },
    { test: 'qa/oracle.py sheets/rides.csv', free: 'fare.py rates.py' },
  ],
  [
    'node --test && sh check.sh',
    {
      'test/a.test.js': { linkTo: '../shared/a.js' },
      'shared/a.js': { linkTo: 'b.js' },
      'check.sh': { linkTo: 'tools/run' },
      'test/subject.js': { linkTo: '../src/subject.js' },
      'test/loop.test.js': { linkTo: 'loop.test.js' },
      ...empty('shared/b.js tools/run src/subject.js'),
    },
    { test: 'shared/a.js shared/b.js', config: 'tools/run', free: 'src/subject.js' },
  ],
  [
    'node index.js && python main.py && node app.js && node bench/index.js',
    { ...empty('index.js main.py bench/index.js'), 'app.js': 'assert.equal(fare(12), 34)' },
    { free: 'index.js main.py', config: 'app.js bench/index.js' },
  ],
  [
    'npm test',
    scripts({ test: 'node --test' }),
    {
      test: 'test/a.js test/new/b.json src/a.test.js test-x.js',
      config: '.npmrc',
      mixed: 'package.json',
      free: 'src/ab-test.js src/contest.js src/a.js goals/x/a.test.js node_modules/x/a.test.js package-lock.json test',
    },
  ],
  [
    'npm test',
    {
      ...scripts({ pretest: 'node tools/before.js', test: 'sh tools/run.sh' }),
      'tools/before.js': '',
      'tools/run.sh': 'cd "$(dirname "$0")"\n. ./lib.sh',
      'tools/lib.sh': 'jest',
    },
    {
      config: 'tools/before.js tools/run.sh tools/lib.sh jest.config.js',
      test: 'src/__mocks__/fs.js',
      free: 'tools/other.sh',
    },
  ],
  [
    'npm run build && npm test',
    { ...scripts({ build: 'node build.js', test: 'jest' }), 'build.js': '' },
    { free: 'build.js' },
  ],
  [
    'npx vitest run',
    {
      'vitest.config.ts': `import base from './config/base'; import { x } from './src/x'\nexport default { test: { include: ['checks/*.ts'], setupFiles: ['./src/boot.ts'], coverage: { include: ['src/**'] } } }`,
      ...empty('config/base.ts src/x.ts src/boot.ts'),
    },
    {
      config: 'src/boot.ts config/base.ts vitest.config.mjs vitest.workspace.json',
      test: 'checks/a.ts',
      free: 'src/x.ts vite.config.ts',
    },
  ],
  ['vitest', {}, { config: 'vite.config.ts vitest.config.js' }],
  [
    'yarn jest',
    {
      ...scripts({}, { jest: { setupFilesAfterEnv: ['<rootDir>/boot.js'], testRegex: 'it/.*\\.js$' } }),
      ...empty('boot.js it/a.js'),
    },
    { config: 'boot.js .yarnrc.yml babel.config.js', test: 'it/a.js', mixed: 'package.json' },
  ],
  [
    'mocha -r ./boot checks',
    { '.mocharc.yml': 'file: ./first.js\nspec: it/*.js', ...empty('boot.js first.js checks/a.js') },
    { config: 'boot.js first.js .mocharc.json', test: 'checks/a.js it/b.js' },
  ],
  [
    'NODE_OPTIONS="--import ./hook.js" node --test it/a.js',
    empty('hook.js it/a.js'),
    { config: 'hook.js', test: 'it/a.js' },
  ],
  [
    'uv run python -m pytest -q',
    { 'pytest.ini': '[pytest]\npython_files = check_*.py' },
    {
      config:
        'pytest.ini tests/.pytest.ini pytest.py pytest/__main__.py _pytest/x.py src/sitecustomize.py x.dist-info/entry_points.txt',
      test: 'conftest.py tests/data/a.csv pkg/check_a.py',
      mixed: 'pyproject.toml setup.cfg tox.ini',
      free: 'pkg/latest.py',
    },
  ],
  [
    '.venv/bin/pytest --doctest-modules pkg/a.py',
    empty('pkg/a.py'),
    { free: 'pkg/a.py pytest.py', test: 'pkg/test_a.py' },
  ],
  [
    'PYTHONPATH=src pytest',
    empty('pkg/testing/a.py pkg/testing/tests/test_a.py'),
    { config: 'src/pytest.py', test: 'pkg/testing/tests/b.csv', free: 'pkg/testing/a.py' },
  ],
  [
    'NODE_OPTIONS="-r ./hook.js" jest',
    empty('hook.js src/ab-test/a.js src/ab-test/__tests__/a.js'),
    { config: 'hook.js', free: 'src/ab-test/a.js' },
  ],
  ['python3 -m unittest', {}, { config: 'unittest.py', test: 'test_a.py' }],
  ['coverage run -m pytest', {}, { config: 'pytest.py .coveragerc' }],
  [
    'go test ./...',
    empty('go.mod'),
    { test: 'a/b_test.go a/testdata/x', config: 'go.work', mixed: 'go.mod', free: 'a/b.go' },
  ],
  [
    'cargo +stable test',
    {
      'Cargo.toml': '[[test]]\nname = "x"\npath = "it/x.rs"',
      'src/a.rs': '#[cfg(test)]\nmod cases;',
      'src/b.rs': '#![cfg(test)]',
    },
    {
      test: 'tests/a.rs it/x.rs src/a/cases.rs src/b.rs',
      config: '.cargo/config.toml',
      mixed: 'Cargo.toml src/a.rs src/new.rs',
    },
  ],
  [
    'make -j4 check',
    {
      Makefile: 'include mk/*.mk\n-include local.mk\ncheck: unit\n\t@$(MAKE) -C sub\nother:\n\t./other.sh',
      'mk/a.mk': 'RUN ?= ./run.sh\nunit:\n\t$(RUN) \\\n\t  -v',
      'sub/Makefile': 'all: ; go test',
      ...empty('run.sh other.sh'),
    },
    { config: 'Makefile GNUmakefile mk/a.mk mk/new.mk local.mk run.sh sub/Makefile go.work', free: 'other.sh' },
  ],
  [
    'eslint . && tsc && prettier --check .',
    { 'tsconfig.json': '{ // base\n"extends": "./base.json", "include": ["src"] }', ...empty('base.json src/a.ts') },
    {
      config: 'eslint.config.js src/.eslintrc.json tsconfig.json base.json .prettierignore',
      free: 'test/a.test.js src/a.ts',
    },
  ],
  [
    './lint.sh',
    { 'lint.sh': '#!/bin/sh\nruff check . && mypy' },
    { config: 'lint.sh ruff.toml mypy.ini', free: 'tests/test_a.py' },
  ],
  ['cargo clippy', {}, { config: 'clippy.toml', mixed: 'Cargo.toml', free: 'src/lib.rs tests/a.rs' }],
  ['node check.js', empty('check.js'), { config: 'check.js', test: 'test/a.js a_test.go' }],
  ['node size.js | tee log', empty('size.js'), { config: 'size.js' }],
  ['node check.js | grep -q OK', empty('check.js'), { config: 'check.js' }],
  ['node src/cli.js | grep -q hi', empty('src/cli.js'), { free: 'src/cli.js test/a.js' }],
  ['node cli.js --help', { 'package.json': { bin: { x: './cli.js' } }, 'cli.js': '' }, { free: 'cli.js' }],
  ['test "$(python app.py)" = 3', empty('app.py'), { free: 'app.py' }],
  [
    'grep -q x notes.md && wc -c < dist/a.js && test -f test/out.txt',
    empty('notes.md dist/a.js'),
    { free: 'notes.md dist/a.js test/out.txt' },
  ],
  ['./prog | diff - want.txt', empty('prog want.txt'), { test: 'want.txt', free: 'prog' }],
  [
    'python app.py > out.txt && cmp expected.txt out.txt',
    empty('app.py out.txt expected.txt'),
    { test: 'expected.txt', free: 'app.py out.txt' },
  ],
  [
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is shell
    'for f in cases/*.in; do ./prog < $f | diff - "${f%.in}.out"; done',
    empty('prog cases/a.in cases/a.out'),
    { test: 'cases/a.out', free: 'prog' },
  ],
  [
    'jest',
    {
      'src/app.js': "import './fixtures/league.js'; import './mocks/demo.js'",
      'src/app.test.js': "import './test-utils'; import './mocks/demo'; import './fixtures/league'",
      'src/csv/read.test.js': "read('./fixtures/a.csv')",
      ...empty(
        'src/fixtures/league.js src/mocks/demo.js src/test-utils.js src/csv/fixtures/a.csv src/spec/parse.js src/spec/parse.test.js e2e/a.spec.js e2e/page.js',
      ),
    },
    {
      test: 'src/test-utils.js src/csv/fixtures/a.csv e2e/page.js',
      free: 'src/fixtures/league.js src/mocks/demo.js src/spec/parse.js',
    },
  ],
  [
    'cd "app(1)" && npm test',
    { 'app(1)/package.json': { scripts: { test: 'jest' } } },
    { mixed: 'app(1)/package.json', config: 'app(1)/.npmrc', test: 'app(1)/test/a.js' },
  ],
];

describe.each([
  ['clean files', (text) => text],
  ['CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('roles, with %s', (_name, written) => {
  it.each(ROLES)('%s', async (command, files, wanted) => {
    const texts = Object.entries(files).map(([path, text]) => [
      path,
      text.linkTo ? text : written(typeof text === 'string' ? text : JSON.stringify(text)),
    ]);
    const roleOf = rolesOf(await protectionOf(command, Object.fromEntries(texts)), {});
    const expected = Object.entries(wanted).flatMap(([role, paths]) => paths.split(' ').map((path) => [path, role]));
    expect(expected.map(([path]) => [path, roleOf(path) ?? 'free'])).toEqual(expected);
  });
});

it.each([
  ['npm test -w @x/a', 'jest'],
  ['npm --prefix packages/b t', 'vitest'],
  ['npm run test --workspaces', 'jest vitest'],
  ['pnpm -r test', 'jest vitest'],
  ['pnpm --filter b test', 'vitest'],
  ['pnpm -r --filter "!@x/b" run test', 'jest'],
  ['pnpm -C packages/a exec mocha', 'mocha'],
  ['yarn workspace @x/b test', 'vitest'],
  ['yarn workspaces foreach -A run test', 'jest vitest'],
  ['turbo run test', 'jest vitest'],
  ['(cd packages/a && bun run test); cd packages/b; node --run test', 'jest vitest'],
  ['env -u X CI=1 timeout 5 npx -y jest@29 --ci', 'jest'],
  ['bash -euo pipefail -c "poetry run pytest | tail"', 'pytest'],
  ['run() { "$@"; }; run go test', 'go test'],
  ['node --experimental-vm-modules node_modules/jest/bin/jest.js', 'jest'],
  ['echo "npm test" # jest', ''],
  ['"$RUNNER" x', 'unknown'],
  ['if then (', 'unknown'],
])('%s reaches %s', async (command, reached) => {
  const { tools, runsTests } = await protectionOf(command, monorepo);
  expect(tools.filter((tool) => !/^(npm|pnpm|yarn|bun|node)$/.test(tool)).join(' ')).toBe(reached);
  expect(runsTests).toBe(!['', 'unknown'].includes(reached));
});

it.each([
  ['node check.js', ['check.js']],
  ['pytest tests/test_a.py::test_b', ['tests/test_a.py']],
  ['tsc && node check.js', ['check.js']],
  ['npm run nope', ['package.json#nope']],
  ['node holdout/a.js && node --test holdout/b.js', []],
  ['node dist/check.js', []],
  ['cc -o t t.c && ./t', []],
  ['node app.js | grep -q hi', []],
  ['jest fares.test.js', []],
])('%s misses %j', async (command, missing) => {
  const files = { '.gitignore': 'dist/', 'src/fares.test.js': '', ...scripts({}) };
  expect((await protectionOf(command, files)).missing).toEqual(missing);
});

it('lists a launcher that is named by its path', async () => {
  const { programs } = await protectionOf('./node_modules/.bin/mocha && sh node_modules/.bin/jest');
  expect(programs).toEqual(expect.arrayContaining(['mocha', 'jest']));
});

it('lists the programs found through PATH', async () => {
  const { programs } = await protectionOf('cd . && npm test | grep ok; .venv/bin/pytest', scripts({ test: 'jest' }));
  expect(programs).toEqual(['npm', 'jest', 'grep']);
});

it('lets editable beat everything, and protect add to the rest', async () => {
  const protection = await protectionOf('npm test', scripts({ test: 'jest' }));
  const roleOf = rolesOf(protection, { protect: ['data', 'test', 'package.json', 'goals'], editable: ['test/new'] });
  expect(['data/a', 'test/a', 'test/new/a', 'package.json', 'goals/a'].map(roleOf)).toEqual([
    'config',
    'test',
    null,
    'config',
    null,
  ]);
});

it('describes what exists in a few lines', async () => {
  const files = {
    ...scripts({ test: 'jest' }),
    ...empty('test/a.js test/deep/b.js src/a.js src/a.test.js jest.config.js'),
  };
  expect(describeProtection([await protectionOf('npm test', files)], {}, Object.keys(files))).toEqual([
    'test/ (2 files)',
    'src/a.test.js',
    'jest.config.js',
    'package.json (scripts pretest, test, posttest; jest, babel)',
  ]);
});

it('comes to an end on any command, also where scripts call themselves', async () => {
  const files = {
    ...scripts({ test: 'npm test -- x && make' }),
    Makefile: 'A = $(A)$(A)\nall: all\n\t$(MAKE) $(A); ./a.sh',
    'a.sh': './a.sh "$@" x',
  };
  const words = `npm pnpm yarn make node python -m -c -w -F test run exec ./a.sh diff cd .. / * [ ( ) { } " ' $( $x | && ; > \\ /(/ -- env jest constructor --test ! -f`;
  const commands = fc.array(fc.constantFrom(...words.split(' '), '""'), { maxLength: 7 }).map((list) => list.join(' '));
  await fc.assert(
    fc.asyncProperty(commands, async (command) => {
      expect(rolesOf(await protectionOf(command, files), {})('goals/a/a.test.js')).toBeNull();
    }),
    { seed: 1, numRuns: 300, examples: [['npm test'], ['pnpm run "/(/"'], ['pnpm -F "" test'], ['yarn workspace']] },
  );
});

it('protects the import aliases that lead to test files, and no others', async () => {
  const imports = { '#assert': './test/assert.js', '#help/*': { node: './test/help/*.js' }, '#fare': './src/fare.js' };
  const { mixed } = await protectionOf('node --test', { 'package.json': { imports } });
  expect(mixed.flatMap(({ keys }) => keys).filter(([key]) => key === 'imports')).toEqual([
    ['imports', '#assert'],
    ['imports', '#help/*'],
  ]);
});
