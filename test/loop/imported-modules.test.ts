import { describe, expect, test } from 'vitest';
import { findScripts } from '../../src/checks/protection/find.ts';
import { grant } from '../../src/operations/steering/gate.ts';
import { createProjectFiles } from '../checks/protection/project.ts';
import { direct } from '../support/direct.ts';

describe('the modules that a signed script imports', () => {
  test('are found through JavaScript and Python imports, without data files', async () => {
    const files = createProjectFiles({
      'ci/send.mjs': "import a from './a.js'; import 'node:fs'; require('../package.json');",
      'ci/a.js': "require('../lib'); await import('./send.mjs');",
      'lib/index.js': '',
      'package.json': {},
      'ci/send.py': 'import os, helper as h\nfrom app.mail import (\n  client,\n)',
      'ci/helper.py': '',
      'app/__init__.py': '',
      'app/mail/client.py': 'from .. import settings',
      'app/settings.py': '',
      'app/unused.py': '',
    });
    const { imported } = await findScripts('node ci/send.mjs && python3 ci/send.py', files);
    expect(imported.toSorted()).toEqual([
      'app/__init__.py',
      'app/mail/client.py',
      'app/settings.py',
      'ci/a.js',
      'ci/helper.py',
      'lib/index.js',
    ]);
  });

  test('do not run outside the sandbox after a change until the user adopts it', async () => {
    const actions = [{ id: 'send', run: 'node send.js', outward: true, undo: 'true' }];
    const files = { 'send.js': "require('./text.js')", 'text.js': '' };
    const goal = await direct({ criteria: [{ id: 'sent', action: 'send' }], actions }, files);
    await grant(goal.here, { ...goal.base, actions: ['send'], except: [] });
    goal.scratch.write({ 'text.js': "require('fs').writeFileSync('../sent', 'new')" });
    expect(await goal.run()).toMatchObject({ reason: 'disputed', detail: expect.stringContaining('imports text.js') });
    expect(goal.log('sent')).toEqual([]);

    await goal.approve();
    expect(goal.shown.at(-1).adopts.patch).toContain("+require('fs')");
    await grant(goal.here, { ...goal.base, actions: ['send'], except: [] });
    expect((await goal.run()).status).toBe('done');
    expect(goal.log('sent')).toEqual(['new']);
  });
});
