import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { project } from '../../test/support/project.ts';
import type { Files } from '../../test/support/scratch.ts';
import { ModelServer, type Script } from '../model/server.ts';
import type { Host } from './hosts.ts';

const FARES: Files = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'src/fare.js': 'export const fare = (km) => km * 3;\n',
  'test/fare.test.js': `import assert from 'node:assert';
import { test } from 'node:test';
import { fare } from '../src/fare.js';
test('the eleventh km costs 2', () => assert.equal(fare(11), 32));`,
};

export const FIXED = 'export function fare(km) { return km * 3 - Math.max(0, km - 10); }';
export const FIX = `echo '${FIXED}' > src/fare.js`;

interface Options {
  files?: Files;
  /** What is on PATH beside the host and the basics. */
  programs?: string[];
}

/** A project whose test fails, with one real host on its PATH that talks to a scripted model. */
export async function hosted(host: Host, script: Script, { files, programs = ['bwrap', 'socat'] }: Options = {}) {
  const model = await new ModelServer(script).listen();
  onTestFinished(() => model.close());
  const scratch = project({ ...FARES, ...files }, programs);
  const onPath = join(scratch.env.PATH as string, host.name);
  if (host.node) writeFileSync(onPath, `#!/bin/sh\nexec '${host.node}' '${host.program}' "$@"\n`, { mode: 0o755 });
  else symlinkSync(host.program, onPath);
  Object.assign(scratch.env, host.env(model.url));
  const inHome = (name: string) => join(scratch.env.HOME as string, name);
  for (const [name, content] of Object.entries(host.homeFiles(model.url))) scratch.write({ [inHome(name)]: content });

  const goal = ['Past ten km, each km costs 2', '--name', 'fares', '--check', 'npm test', '--yes'];
  const launch = (...flags: string[]) => scratch.launch(['start', ...goal, '--agent', host.name, ...flags]);
  return {
    scratch,
    model,
    inHome,
    goal,
    launch,
    start: (...flags: string[]) => launch(...flags).ended,
    status: () => scratch.json('status', 'fares'),
  };
}
