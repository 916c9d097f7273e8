import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { relocatedEnv } from '../../../src/workspace/lent/environment.ts';
import { takeFingerprints } from '../../../src/workspace/lent/fingerprints.ts';
import { mirror } from '../../../src/workspace/lent/mirror.ts';
import { readText } from '../../../src/workspace/lent/places.ts';
import { findTampering } from '../../../src/workspace/lent/tampering.ts';
import { Scratch } from '../../support/scratch.ts';

export const json = JSON.stringify;

export async function sh(scratch: Scratch, script: string, { cwd = scratch.root, env = scratch.env } = {}) {
  const run = promisify(execFile)('sh', ['-ec', script], { cwd, env });
  const { stdout } = await run.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)));
  return stdout.trim();
}

function copySource(scratch: Scratch, name: string) {
  const copy = join(scratch.base, name);
  cpSync(scratch.root, copy, {
    recursive: true,
    filter: (path) => !['node_modules', '.venv'].includes(basename(path)),
  });
  return copy;
}

/** Signs the project as it stands. The result lists what has been tampered with since, as "path: problem". */
export async function sign(scratch: Scratch, paths = ['node_modules'], programs = ['runner']) {
  const { root } = scratch;
  const lent = () => paths.filter((path) => scratch.has(path));
  const source = copySource(scratch, 'signed');
  const signed = JSON.parse(json(await takeFingerprints(root, lent())));
  const signedText = async (path: string) => readText(source, path);
  return async () =>
    (await findTampering({ root, signed, lent: lent(), programs, signedText })).map(
      ({ path, problem }) => `${path}: ${problem}`,
    );
}

/** A copy of the project at another path, with `lent` mirrored into it. */
export async function relocate(scratch: Scratch, lent = ['node_modules']) {
  const copy = copySource(scratch, 'the copy');
  const sync = (paths = lent) => mirror(scratch.root, copy, paths, join(scratch.base, 'state'));
  await sync();
  const run = async (script: string) =>
    sh(scratch, script, { cwd: copy, env: await relocatedEnv(scratch.env, scratch.root, copy) });
  return { copy, sync, run };
}

const PUBLISHED = [
  { name: 'runner', version: '1.0.0', bin: { runner: 'cli.js' }, dependencies: { '@deep/leaf': '1.0.0' } },
  { name: 'runner', version: '2.0.0', bin: { runner: 'cli.js' }, dependencies: { '@deep/leaf': '2.0.0' } },
  { name: '@deep/leaf', version: '1.0.0' },
  { name: '@deep/leaf', version: '2.0.0' },
  { name: 'extra', version: '1.0.0', dependencies: { helper: '1.0.0' } },
  { name: 'helper', version: '1.0.0' },
  { name: 'impostor', version: '1.0.0', bin: { runner: 'cli.js', node: 'cli.js' } },
];

/** Serves the packages above on loopback. `runner NAME` prints what the package NAME exports. */
export async function startRegistry() {
  const store = new Scratch();
  for (const [at, manifest] of PUBLISHED.entries()) {
    store.write({
      [`${at}/package.json`]: json(manifest),
      [`${at}/index.js`]: `module.exports = '${manifest.name} ${manifest.version}';`,
      [`${at}/cli.js`]: '#!/usr/bin/env node\nconsole.log(require(process.argv[2]));',
    });
  }
  const files = (await sh(store, `npm pack -s ${PUBLISHED.map((_, at) => `./${at}`).join(' ')}`)).split('\n');
  const server = createServer((request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    if (files.includes(name)) return response.end(readFileSync(store.path(name)));
    const versions = PUBLISHED.flatMap((manifest, at) => {
      const integrity = `sha512-${createHash('sha512')
        .update(readFileSync(store.path(files[at])))
        .digest('base64')}`;
      return manifest.name === name
        ? [[manifest.version, { ...manifest, dist: { integrity, tarball: url + files[at] } }]]
        : [];
    });
    response.writeHead(versions.length > 0 ? 200 : 404, { 'content-type': 'application/json' });
    const time = Object.fromEntries(versions.map(([version]) => [version, '2020-01-01T00:00:00Z']));
    response.end(
      json({ name, time, versions: Object.fromEntries(versions), 'dist-tags': { latest: versions.at(-1)?.[0] } }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    npmrc: `registry=${url}\naudit=false\nfund=false\n`,
    url,
    stop() {
      server.close();
      store.remove();
    },
  };
}
