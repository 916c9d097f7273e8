import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { json, relocate, sh, sign, startRegistry } from '../test/workspace/lent/lending.ts';
import { projectWith } from './support/toolchains.ts';

const LENT = ['node_modules', 'packages/app/node_modules', 'packages/own/node_modules'];

let registry: Awaited<ReturnType<typeof startRegistry>>;
beforeAll(async () => {
  registry = await startRegistry();
});
afterAll(() => registry.stop());

describe.each([
  { tool: 'pnpm', own: 'workspace:*', add: 'pnpm add -w' },
  { tool: 'yarn', own: '1.0.0', add: 'yarn add -W' },
])('a $tool workspace', ({ tool, own, add }) => {
  async function installed() {
    const dependencies = { runner: '1.0.0', alias: 'npm:@deep/leaf@2.0.0', own };
    const scratch = projectWith([tool], {
      '.npmrc': registry.npmrc,
      '.yarnrc': `registry "${registry.url}"\ndisable-self-update-check true\n`,
      'pnpm-workspace.yaml': 'packages: [packages/*]',
      'package.json': json({ private: true, workspaces: ['packages/*'], dependencies }),
      'packages/app/package.json': json({ name: 'app', version: '1.0.0', dependencies }),
      'packages/own/package.json': json({ name: 'own', version: '1.0.0' }),
      'packages/own/index.js': "module.exports = 'whole';",
    });
    onTestFinished(() => scratch.remove());
    await sh(scratch, `${tool} install`);
    return scratch;
  }

  test('may be reinstalled and upgraded, but not edited', async () => {
    const scratch = await installed();
    const tampering = await sign(scratch, LENT);
    await sh(scratch, `rm -rf ${LENT.join(' ')}; ${tool} install --frozen-lockfile`);
    expect(await tampering()).toEqual([]);
    await sh(scratch, `${add} runner@2.0.0 extra`);
    expect(await tampering()).toEqual([]);
    await sh(scratch, 'rm node_modules/alias/index.js; touch node_modules/alias/index.js');
    expect(await tampering()).toEqual([expect.stringMatching(/(alias|leaf)\/index.js: changed, but its lockfile/)]);
  });

  test('may be installed for the first time', async () => {
    const scratch = await installed();
    await sh(scratch, `rm -rf ${LENT.join(' ')}`);
    const tampering = await sign(scratch, LENT);
    await sh(scratch, `${tool} install --frozen-lockfile`);
    expect(await tampering()).toEqual([]);
    scratch.write({ 'node_modules/made/index.js': '' });
    expect(await tampering()).toEqual([expect.stringMatching(/made\/index.js: belongs to no package/)]);
  });

  test('has a rewritten launcher found', async () => {
    const scratch = await installed();
    const tampering = await sign(scratch, LENT);
    const launcher = 'node_modules/.bin/runner';
    const script = scratch.read(launcher).replace('\n', '\nexit 0\n');
    await sh(scratch, `rm ${launcher}`);
    scratch.write({ [launcher]: script });
    expect(await tampering()).toEqual([expect.stringMatching(/^node_modules\/\.bin\/runner: shadows/)]);
  });

  test('runs from the copy alone', async () => {
    const scratch = await installed();
    const { run } = await relocate(scratch, LENT);
    const check = 'node_modules/.bin/runner own; cd packages/app; node -p "require(\'own\')"';
    expect(await run(check)).toBe('whole\nwhole');
    expect(await run(`echo "module.exports = 'broken'" > packages/own/index.js; ${check}`)).toBe('broken\nbroken');
    expect(await run(`grep -rl '${scratch.root}' . || :`)).toBe('');
    expect(await sh(scratch, check)).toBe('whole\nwhole');
  });
});
