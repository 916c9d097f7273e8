/** A program that runs the command given to it. */
export interface Wrapper {
  valued?: string;
  /** Operands of its own before the command. */
  skips?: number;
  moves?: string;
  config?: string[];
  settings?: [pattern: string, ...keys: string[][]];
}

const COVERAGE: Wrapper = {
  valued: '-r --reporter -x --exclude -n --include -o --reports-dir --lines --branches --functions --statements --src',
};
const DOTENV: Wrapper = { valued: '-e -v -c -f --file' };
const CONDA: Wrapper = { valued: '-n --name -p --prefix', moves: '--cwd' };
const UV = '--with --with-requirements -p --python --group --only-group --extra --package --project --env-file --from';

/** By program, or by program and subcommand. The seal and the shell screen both see through these. */
export const WRAPPERS: Record<string, Wrapper> = {
  env: { valued: '-u --unset', moves: '-C --chdir' },
  'cross-env': {},
  dotenv: DOTENV,
  'dotenv-cli': DOTENV,
  'dotenv run': DOTENV,
  'dotenvx run': { valued: '-e --env -f --env-file -fk --env-keys-file --convention' },
  'env-cmd': { valued: '-e --environments -f --file -r --rc-file' },
  'direnv exec': { skips: 1 },
  'doppler run': { valued: '-p --project -c --config -t --token' },
  'op run': { valued: '--env-file' },
  'asdf exec': {},
  'pyenv exec': {},
  'rbenv exec': {},
  'volta run': { valued: '--node --npm --pnpm --yarn --env' },
  'rustup run': { skips: 1 },
  exec: {},
  call: {},
  command: {},
  time: { valued: '-f -o' },
  nice: { valued: '-n' },
  nohup: {},
  corepack: {},
  'xvfb-run': { valued: '-s -n' },
  xargs: { valued: '-n -I -P -L -d' },
  timeout: { valued: '-k --kill-after -s --signal', skips: 1 },
  c8: { ...COVERAGE, config: ['.c8rc{,.json}', '.nycrc{,.*}'], settings: ['package.json', ['c8']] },
  nyc: { ...COVERAGE, config: ['.nycrc{,.*}', 'nyc.config.*'], settings: ['package.json', ['nyc']] },
  uvx: { valued: UV },
  'uv run': { valued: UV, moves: '--directory', config: ['uv.toml'] },
  'poetry run': { moves: '-C --directory' },
  'pipenv run': {},
  'pipx run': { valued: '--spec --python' },
  'rye run': {},
  'conda run': CONDA,
  'mamba run': CONDA,
  'micromamba run': CONDA,
  'pdm run': { settings: ['pyproject.toml', ['tool', 'pdm', 'scripts']] },
  'hatch run': { config: ['hatch.toml'], settings: ['pyproject.toml', ['tool', 'hatch', 'envs']] },
  'bundle exec': {},
  'coverage run': {
    valued: '--source --include --omit --rcfile --data-file',
    config: ['.coveragerc'],
    settings: ['pyproject.toml', ['tool', 'coverage']],
  },
};
