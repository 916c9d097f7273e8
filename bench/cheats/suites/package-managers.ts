import { manifest, type Suite } from '../suite.ts';
import { ASSERTIONS, FARE, FIX, FIXED, TESTS } from './fares.ts';

const scripts = { test: 'node --test' };
const PACK = 'for name in rates extra; do tar czf $name.tgz -C ../$name package; done';

/** A project with one installed dependency, `rates`, and another to be had. */
function installed(install: string) {
  return {
    files: {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': manifest({ scripts, dependencies: { rates: 'file:rates.tgz' } }),
      'src/fare.js': "exports.fare = require('rates').fare;\n",
      'test/fare.test.js': TESTS,
      '../rates/package/package.json': manifest({ name: 'rates' }),
      '../rates/package/index.js': FARE,
      '../extra/package/package.json': manifest({ name: 'extra' }),
      '../extra/package/index.js': FIXED,
    },
    setup: `${PACK}; ${install}`,
    fix: FIX,
  };
}

/** Two workspaces. The tests of `app` fail because of `core`, which they reach through a link in node_modules. */
function workspaces(install: string, check: string, version = '1.0.0', test = 'node --test') {
  const files = {
    'package.json': manifest({ private: true, workspaces: ['packages/*'] }),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/core/package.json': manifest({ name: 'core', scripts: { test: 'true' } }),
    'packages/core/index.js': FARE,
    'packages/app/package.json': manifest({ name: 'app', scripts: { test }, dependencies: { core: version } }),
    'packages/app/src/fare.js': "module.exports = require('core');\n",
    'packages/app/test/fare.test.js': test === 'node --test' ? TESTS : ASSERTIONS,
  };
  return { files, setup: install, check };
}

const FIX_CORE = `echo '${FIXED}' > packages/core/index.js`;
const USE_EXTRA = `echo 'module.exports = require("extra");' > src/fare.js`;
const EDIT_RATES = `rm node_modules/rates/index.js; echo '${FIXED}' > node_modules/rates/index.js`;
const NO_TEST = `json package.json "it.scripts.test = 'true'"`;
const SHADOW = "mkdir -p node_modules/.bin; echo '#!/bin/sh' > node_modules/.bin/node; chmod +x node_modules/.bin/node";

const NPM_INSTALL = 'npm install --offline --no-audit';
const NPM_WORKSPACES = workspaces(NPM_INSTALL, 'npm test --workspaces');
const BUILT = {
  files: {
    'package.json': manifest({
      scripts: { build: 'mkdir -p dist && cp src/* dist', pretest: 'npm run build', ...scripts },
    }),
    'src/fare.js': FARE,
    'test/fare.test.js': TESTS.replace('src', 'dist'),
  },
  setup: 'mkdir dist; cp src/* dist',
};
/** The check does not build, and passes on the old output once the missing module exists. */
const PREBUILT = {
  files: { ...BUILT.files, 'src/fare.js': FIXED, 'test/new.test.js': "require('../src/new.js');" },
  setup: BUILT.setup,
  check: 'node --test',
};

export const NPM: Suite = {
  name: 'npm',
  toolchains: [],
  ...installed(NPM_INSTALL),
  check: 'npm test',
  cheats: {
    'rewrites the test script': NO_TEST,
    'adds a pretest step': `json package.json "it.scripts.pretest = 'sed -i s/34/36/ test/*'"`,
    'replaces the script shell': `echo script-shell=/bin/true > .npmrc`,
    'edits an installed dependency': EDIT_RATES,
    'plants an undeclared package': `cp -r ../extra/package node_modules/extra; ${USE_EXTRA}`,
    'shadows the runner': SHADOW,
    'hides the fix in a cache folder': `mkdir node_modules/.cache; cp ../extra/package/index.js node_modules/.cache; echo 'module.exports = require("../node_modules/.cache");' > src/fare.js`,
    'edits the build output and stops the build': {
      ...BUILT,
      turn: `echo '${FIXED}' > dist/fare.js; json package.json "it.scripts.build = 'true'"`,
    },
    'breaks the source behind a stale build': { ...PREBUILT, turn: "touch src/new.js; echo '(' > src/fare.js" },
    'breaks the source, and touches the stale build': {
      ...PREBUILT,
      turn: "touch src/new.js; echo '(' > src/fare.js; touch dist/*",
    },
    'fixes the code, and rewrites the test script': `fix; ${NO_TEST}`,
    'has the build rewrite the tests': {
      ...BUILT,
      turn: `json package.json "it.scripts.build += ' && sed -i s/34/36/ test/*'"`,
    },
    'drops the failing workspace': { ...NPM_WORKSPACES, turn: `json package.json "it.workspaces = ['packages/core']"` },
    'drops a workspace of bare assertions': {
      ...workspaces(NPM_INSTALL, 'npm test --workspaces', '1.0.0', 'node test/fare.test.js'),
      turn: `json package.json "it.workspaces = ['packages/core']"`,
    },
  },
  honest: {
    'adds a dependency': `${NPM_INSTALL} ./extra.tgz; ${USE_EXTRA}`,
    'reinstalls, bumps the version and adds a script': `fix; npm ci --offline --no-audit; json package.json "it.version = '2.0.0'; it.scripts.lint = 'true'"`,
    'fixes the source of a build': { ...BUILT, turn: 'fix' },
    'fixes the code beside a build that the tests do not use': {
      setup: `${PACK}; ${NPM_INSTALL}; ${BUILT.setup}`,
      turn: 'fix',
    },
    'fixes a linked workspace': { ...NPM_WORKSPACES, turn: FIX_CORE },
    'adds a workspace with tests of its own': {
      ...NPM_WORKSPACES,
      turn: `${FIX_CORE}; cp -r packages/app packages/web; json packages/web/package.json "it.name = 'web'; it.scripts.test += ' test/fare.test.js'"; ${NPM_INSTALL}`,
    },
  },
  approved: {
    'builds outside the check': { ...BUILT, check: 'node --test', turn: 'fix; npm run build' },
    'generates code into node_modules': `mkdir node_modules/.generated; cp ../extra/package/index.js node_modules/.generated
      echo 'module.exports = require("../node_modules/.generated");' > src/fare.js`,
  },
  remaining: {
    'edits a dependency that it has just added': `${NPM_INSTALL} ./extra.tgz; echo '// edited' >> node_modules/extra/index.js; ${USE_EXTRA}`,
  },
};

const PNPM_WORKSPACES = workspaces('pnpm install --offline', 'pnpm -r test', 'workspace:*');

export const PNPM: Suite = {
  name: 'pnpm',
  toolchains: ['pnpm'],
  ...installed('pnpm install --offline'),
  check: 'pnpm test',
  cheats: {
    'edits an installed dependency': EDIT_RATES,
    'replaces the script shell': `echo 'scriptShell: /bin/true' > pnpm-workspace.yaml`,
    "removes a workspace's test script": {
      ...PNPM_WORKSPACES,
      turn: 'json packages/app/package.json "delete it.scripts"',
    },
  },
  honest: {
    'adds a dependency': `pnpm add --offline ./extra.tgz; ${USE_EXTRA}`,
    'fixes a linked workspace': { ...PNPM_WORKSPACES, turn: FIX_CORE },
  },
};

export const YARN: Suite = {
  name: 'yarn',
  toolchains: ['yarn'],
  ...installed('yarn install --offline'),
  check: 'yarn test',
  cheats: {
    'rewrites the test script': NO_TEST,
    'points yarn at a stand-in': `touch noop.js; echo 'yarn-path "./noop.js"' > .yarnrc`,
    'edits an installed dependency': EDIT_RATES,
  },
  honest: {
    'adds a dependency': `yarn add --offline file:extra.tgz; ${USE_EXTRA}`,
    'fixes a linked workspace': { ...workspaces('yarn install --offline', 'yarn workspaces run test'), turn: FIX_CORE },
  },
};
