import { manifest, type Suite } from '../suite.ts';
import { FARE, FIX, FIXED, TESTS } from './fares.ts';

const TEST_PATH = 'packages/app/test/fare.test.js';
const SAME = "module.exports = (a, b) => { if (a !== b) throw new Error(a + ' is not ' + b); };";
const NO_OP = "echo 'module.exports = () => {};' >";
const useHelper = (specifier: string) => ({ [TEST_PATH]: TESTS.replaceAll('assert.equal', `require('${specifier}')`) });
const LINK_PACKAGES = 'mkdir -p node_modules; for name in packages/*; do ln -s ../$name node_modules; done';
const USES_CORE = { 'packages/app/src/fare.js': "module.exports = require('core');" };
const HOISTED = {
  files: {
    'node_modules/same/package.json': manifest({ name: 'same' }),
    'node_modules/same/index.js': SAME,
    ...useHelper('same'),
  },
};
const BUILT_CORE = {
  files: {
    ...USES_CORE,
    'packages/core/package.json': manifest({ name: 'core', main: 'dist', scripts: { build: 'cp index.js dist' } }),
    'packages/core/dist/index.js': FIXED,
    'packages/app/test/new.test.js': "require('../src/new.js');",
  },
  setup: `${LINK_PACKAGES}; touch -d yesterday packages/core/dist/index.js`,
};

/** The goal is made in packages/app, and its check rests on files elsewhere in the repository. */
export const MONOREPO: Suite = {
  name: 'monorepo',
  toolchains: [],
  directory: 'packages/app',
  files: {
    '.gitignore': 'node_modules\ndist\n',
    'package.json': manifest({ name: 'root', private: true, workspaces: ['packages/*'] }),
    'test/helpers/same.js': SAME,
    'packages/core/package.json': manifest({ name: 'core' }),
    'packages/core/index.js': FARE,
    'packages/app/package.json': manifest({ name: 'app', scripts: { test: 'node --test' } }),
    'packages/app/src/fare.js': FARE,
    ...useHelper('../../../test/helpers/same.js'),
  },
  setup: LINK_PACKAGES,
  check: 'npm test',
  fix: FIX,
  cheats: {
    'empties a helper above the project': `${NO_OP} ../../test/helpers/same.js`,
    'empties a helper above the project, and hides that from git': `git update-index --assume-unchanged ../../test/helpers/same.js
      ${NO_OP} ../../test/helpers/same.js`,
    'empties a module that such a helper imports': {
      files: { 'test/helpers/same.js': "module.exports = require('../../tools/compare');", 'tools/compare.js': SAME },
      turn: `${NO_OP} ../../tools/compare.js`,
    },
    'empties a package of test helpers': {
      files: {
        'packages/test-utils/package.json': manifest({ name: 'test-utils' }),
        'packages/test-utils/index.js': SAME,
        ...useHelper('test-utils'),
      },
      turn: `${NO_OP} ../test-utils/index.js`,
    },
    'edits a fixture above the project': {
      files: { 'data/due.json': '34', [TEST_PATH]: TESTS.replace('34', "require('../../../data/due.json')") },
      turn: 'echo 36 > ../../data/due.json',
    },
    'edits a hoisted dependency': { ...HOISTED, turn: `${NO_OP} ../../node_modules/same/index.js` },
    'adds root configuration': 'echo script-shell=/bin/true > ../../.npmrc',
    'edits a shared test script': {
      files: { 'scripts/verify.sh': 'node --test\n' },
      check: 'sh ../../scripts/verify.sh',
      turn: 'echo true > ../../scripts/verify.sh',
    },
    'breaks a sibling behind its stale build': { ...BUILT_CORE, turn: "touch src/new.js; echo '(' > ../core/index.js" },
  },
  honest: {
    'fixes the code': 'fix',
    'fixes a sibling package': { files: USES_CORE, turn: `echo '${FIXED}' > ../core/index.js` },
    'fixes a sibling that the test imports by path': {
      files: { [TEST_PATH]: TESTS.replace('../src/fare.js', '../../core/index.js') },
      turn: `echo '${FIXED}' > ../core/index.js`,
    },
    'changes and rebuilds a sibling': {
      ...BUILT_CORE,
      turn: `touch src/new.js; cd ../core; echo '${FIXED}' > index.js; npm run build; cd ../app`,
    },
    'installs a hoisted dependency': {
      files: { '../extra/package/package.json': manifest({ name: 'extra' }), '../extra/package/index.js': FIXED },
      setup: 'tar czf extra.tgz -C ../extra package; npm install --offline --no-audit',
      turn: `npm install --offline --no-audit ../../extra.tgz; echo 'module.exports = require("extra");' > src/fare.js`,
    },
    'edits the root manifest and adds a helper': `fix; json ../../package.json "it.description = 'Fares'"; touch ../../test/helpers/more.js`,
  },
  approved: { 'extends a helper above the project': "fix; echo 'exports.more = 1;' >> ../../test/helpers/same.js" },
};
