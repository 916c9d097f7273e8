import { SCRIPT_EXTENSIONS as JS, type Language } from '../conventions.ts';

/** In patterns, a leading `**` means anywhere; otherwise the working folder and those above it are meant. */
export interface Tool {
  /** A runner protects its language's tests; a linter only its configuration. */
  kind: 'runner' | 'linter' | 'driver';
  language?: Language;
  config?: string[];
  /** Dotted keys, separated by spaces, by the pattern of the mixed file that holds them. */
  settings?: Record<string, string>;
  /** Options that name a configuration file or a module to load first. */
  loads?: string;
  /** Options that name the folder to work in. */
  moves?: string;
  /** Other options whose value could be taken for an operand. */
  valued?: string;
  /** Operands that are files are run as tests, whatever their names. Otherwise they are filters, or source. */
  runsOperands?: boolean;
  /** Python modules that a file in the working folder could stand in for. */
  modules?: string[];
}

const PYTEST: Tool = {
  kind: 'runner',
  language: 'python',
  config: ['**/{,.}pytest.{ini,toml}', '.coveragerc'],
  settings: {
    '**/pyproject.toml': 'tool.pytest tool.coverage project.entry-points.pytest11',
    '**/setup.cfg': 'tool:pytest coverage:run coverage:report',
    '**/tox.ini': 'pytest coverage:run coverage:report',
  },
  loads: '-c --config-file --cov-config',
  valued: '-k -m -p -o -W -n --ignore --ignore-glob --deselect --cov --rootdir --junitxml --junit-xml --basetemp',
  runsOperands: true,
  modules: ['_pytest', 'pluggy', 'iniconfig', 'py'],
};

const CARGO: Tool = { kind: 'driver', config: ['.cargo/config{,.toml}', 'rust-toolchain{,.toml}'] };
const CARGO_MEMBERS = 'workspace.members workspace.default-members workspace.exclude';
const CARGO_TEST: Tool = {
  ...CARGO,
  kind: 'runner',
  language: 'rust',
  config: [...(CARGO.config ?? []), '.config/nextest.toml'],
  settings: {
    '**/Cargo.toml': `test lib.test lib.harness lib.doctest bin.*.test bin.*.harness package.autotests package.autolib
      package.autobins ${CARGO_MEMBERS} profile.test profile.dev.debug-assertions profile.dev.overflow-checks patch replace`,
  },
};
const GO_TEST: Tool = { kind: 'runner', language: 'go', config: ['go.work'], settings: { '**/go.mod': 'replace' } };
const BABEL = ['**/.babelrc{,.*}', 'babel.config.*', '.swcrc'];
const TSC: Tool = { kind: 'linter', config: ['tsconfig.json'], loads: '-p --project' };

function linter(config: string[], settings?: Tool['settings'], loads = '-c --config'): Tool {
  return { kind: 'linter', config, settings, loads };
}

/** By program, or by program and subcommand. */
export const TOOLS: Record<string, Tool> = {
  vitest: {
    kind: 'runner',
    language: 'javascript',
    config: [`**/vitest.{config,workspace,projects}.{json,${JS.slice(1)}`],
    loads: '-c --config --workspace --reporter --environment',
    moves: '-r --root',
    valued: '-t --testNamePattern --exclude --project --dir --outputFile',
  },
  jest: {
    kind: 'runner',
    language: 'javascript',
    config: ['**/jest.config.*', ...BABEL],
    settings: { 'package.json': 'jest babel' },
    loads: '-c --config --setupFiles --setupFilesAfterEnv --globalSetup --env --reporters',
    moves: '--rootDir',
    valued: '-t --testNamePattern --testPathIgnorePatterns --outputFile',
  },
  mocha: {
    kind: 'runner',
    language: 'javascript',
    config: ['.mocharc.*', ...BABEL],
    settings: { 'package.json': 'mocha' },
    loads: '--config -r --require --file --loader --import -R --reporter',
    valued:
      '-g --grep -f --fgrep --ignore --exclude --extension --watch-files -t --timeout -u --ui -O --reporter-option',
    runsOperands: true,
  },
  'node:test': { kind: 'runner', language: 'javascript' },
  pytest: PYTEST,
  unittest: { kind: 'runner', language: 'python', valued: '-k -s -p -t', runsOperands: true },
  'go test': GO_TEST,
  'cargo test': CARGO_TEST,

  // Drivers run tests whose results goalseal can't ask for, or build what the tests run.
  tox: { ...PYTEST, kind: 'driver', config: [...(PYTEST.config ?? []), 'tox.{ini,toml}'], runsOperands: false },
  nox: { ...PYTEST, kind: 'driver', config: [...(PYTEST.config ?? []), 'noxfile.py'], runsOperands: false },
  gotestsum: { ...GO_TEST, kind: 'driver' },
  'cargo nextest': { ...CARGO_TEST, kind: 'driver' },
  'cargo llvm-cov': { ...CARGO_TEST, kind: 'driver' },
  'bun test': { kind: 'driver', language: 'javascript', config: ['bunfig.toml'], loads: '--preload' },
  'deno test': { kind: 'driver', language: 'javascript', settings: { 'deno.json': 'test exclude' } },
  'playwright test': { kind: 'driver', language: 'javascript', config: ['playwright.config.*'], loads: '-c --config' },
  ava: { kind: 'driver', language: 'javascript', config: ['ava.config.*'], settings: { 'package.json': 'ava' } },
  rspec: { kind: 'driver', language: 'other', config: ['.rspec'] },
  just: { kind: 'driver', language: 'other', config: ['{justfile,Justfile,.justfile}'], loads: '-f --justfile' },
  'cargo build': CARGO,
  'cargo run': CARGO,
  'go build': { kind: 'driver' },
  'go mod': { kind: 'driver' },

  eslint: linter(
    ['**/eslint.config.*', '**/.eslintrc{,.*}', '.eslintignore', 'eslint-suppressions.json'],
    { 'package.json': 'eslintConfig eslintIgnore' },
    '-c --config --ignore-path',
  ),
  oxlint: linter(['**/.oxlintrc.json', '.eslintignore']),
  biome: linter(['**/biome.json{,c}', '**/.editorconfig'], {}, '--config-path'),
  prettier: linter(
    ['**/.prettierrc{,.*}', '**/prettier.config.*', '.prettierignore', '**/.editorconfig'],
    { 'package.json': 'prettier' },
    '--config --ignore-path',
  ),
  stylelint: linter(['**/.stylelintrc{,.*}', '**/stylelint.config.*', '.stylelintignore'], {
    'package.json': 'stylelint',
  }),
  knip: linter(['{,.}knip.{json,jsonc,js,ts}', 'knip.config.*'], { 'package.json': 'knip' }),
  depcruise: linter(['.dependency-cruiser.*']),
  tsc: TSC,
  'vue-tsc': TSC,
  ruff: linter(['**/{,.}ruff.toml'], { '**/pyproject.toml': 'tool.ruff' }),
  black: linter([], { 'pyproject.toml': 'tool.black' }, '--config'),
  isort: linter(
    ['.isort.cfg'],
    { 'pyproject.toml': 'tool.isort', 'setup.cfg': 'isort tool:isort', 'tox.ini': 'isort' },
    '--settings-path',
  ),
  flake8: linter(['.flake8'], { 'setup.cfg': 'flake8', 'tox.ini': 'flake8' }, '--config'),
  pylint: linter(['{,.}pylintrc{,.toml}'], { 'pyproject.toml': 'tool.pylint' }, '--rcfile'),
  mypy: linter(['{,.}mypy.ini'], { 'pyproject.toml': 'tool.mypy', 'setup.cfg': 'mypy mypy-*' }, '--config-file'),
  pyright: linter(['pyrightconfig.json'], { 'pyproject.toml': 'tool.pyright' }, '-p --project'),
  'pre-commit': linter(['.pre-commit-config.yaml']),
  shellcheck: linter(['**/{,.}shellcheckrc'], {}, '--rcfile'),
  'go vet': linter(['go.work']),
  gofmt: linter([]),
  staticcheck: linter(['**/staticcheck.conf']),
  'golangci-lint': linter(['.golangci.{yml,yaml,toml,json}']),
  'cargo check': linter(CARGO.config ?? [], { 'Cargo.toml': CARGO_MEMBERS }),
  'cargo clippy': linter([...(CARGO.config ?? []), '**/{,.}clippy.toml'], {
    '**/Cargo.toml': `lints workspace.lints ${CARGO_MEMBERS}`,
  }),
  'cargo fmt': linter([...(CARGO.config ?? []), '**/{,.}rustfmt.toml']),
};

export const ALIASES: Record<string, string> = { 'py.test': 'pytest', _mocha: 'mocha', 'cargo t': 'cargo test' };
