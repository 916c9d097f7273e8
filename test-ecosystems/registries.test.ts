import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { queryDefaultHosts } from '../src/process/confinement/default-registries.ts';
import { project } from '../test/support/project.ts';
import { projectWith } from './support/toolchains.ts';

const FETCHES = {
  npm: [{ 'package.json': '{ "dependencies": { "is-number": "7.0.0" } }' }, 'npm install --no-audit --dry-run'],
  pip: [{}, 'python3 -m pip download --no-deps -d "$TMPDIR" six==1.16.0'],
  cargo: [
    { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n[dependencies]\nitoa = "=1.0.11"\n', 'src/lib.rs': '' },
    'cargo fetch',
  ],
  go: [{ 'go.mod': 'module a\ngo 1.20\n' }, 'go mod download -modcacherw github.com/google/uuid@v1.6.0'],
};
const TOOLCHAINS = { npm: [], pip: ['pytest'], cargo: ['cargo'], go: ['go'] };
/** What the toolchains need in order to reach their registries from this network. */
const TOOL_VARIABLE = /^(?:GOPROXY|PIP_\w+|npm_config_registry)$|_proxy$|CERT|_CA/i;

describe('a sandboxed check', () => {
  test.each(Object.entries(FETCHES))('fetches a dependency with %s and no grant', async (name, [files, fetch]) => {
    const scratch = projectWith(TOOLCHAINS[name], files, ['bwrap', 'setpriv', 'ip']);
    onTestFinished(() => scratch.remove());
    const inherited = Object.entries(process.env).filter(([variable]) => TOOL_VARIABLE.test(variable));
    Object.assign(scratch.env, { GOPROXY: undefined, CARGO_NET_OFFLINE: undefined }, Object.fromEntries(inherited));
    const criteria = [
      { id: 'fetch', run: fetch },
      { id: 'open', run: 'false' },
    ];
    const { text } = await scratch.sign({ criteria });
    expect(text).toContain('in a sandbox');
    expect((await scratch.json('status')).criteria[0]).toMatchObject({ verdict: 'met' });
  });
});

describe('queryDefaultHosts', () => {
  test('runs a package manager from PATH, and never one from the project', async () => {
    const script = '#!/bin/sh\necho https://packages.test/';
    const scratch = project({ 'bin/inside': script, '../bin/outside': script });
    for (const path of ['bin/inside', '../bin/outside']) chmodSync(scratch.path(path), 0o755);
    const env = { PATH: [scratch.path('bin'), scratch.env.PATH].join(delimiter) };
    const query = (name) => queryDefaultHosts({ configPattern: /x/, command: [name] }, env, scratch.root);
    expect([await query('inside'), await query('outside')]).toEqual([[], ['packages.test']]);
  });
});
