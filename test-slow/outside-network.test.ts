import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { project } from '../test/support/project.ts';
import { CLI } from '../test/support/scratch.ts';

/** A documentation address (RFC 5737). It exists only in the test's own network namespace, where it stands for another machine. */
const OUTSIDE = '192.0.2.1';
const NAMESPACES = ['--map-root-user', '--net', '--mount'];
const hasNamespaces =
  spawnSync('unshare', [...NAMESPACES, 'sh', '-c', 'ip link set lo up && bwrap --unshare-user --bind / / true'])
    .status === 0;

const SERVERS = `const serve = (port, host) => new Promise((resolve) => require('http').createServer((request, response) => {
    require('fs').appendFileSync('../requests', request.url + '\\n');
    response.end();
  }).listen(port, host, resolve));
  Promise.all([serve(8080, '${OUTSIDE}'), serve(443, '${OUTSIDE}'), serve(80, '127.0.0.1')]).then(() =>
    require('child_process').spawn(process.argv[2], process.argv.slice(3), { stdio: 'inherit' }).on('exit', process.exit));`;

test.runIf(hasNamespaces)(
  'a check reaches another machine, by name or address, only once that is granted',
  async () => {
    const urls = [`http://${OUTSIDE}:8080/address`, 'http://outside.test:443/name', 'http://localhost/local'];
    const scratch = project(
      {
        '../hosts': `127.0.0.1 localhost\n${OUTSIDE} outside.test\n`,
        '../servers.js': SERVERS,
        'check.js': `Promise.allSettled(${JSON.stringify(urls)}.map((url) => fetch(url))).then((results) => {
        for (const { reason } of results) if (reason) console.log(reason.cause.message);
        process.exit(1);
      });`,
      },
      ['bwrap', 'unshare', 'ip', 'mount'],
    );
    await scratch.cli('new', 'goal', '--objective', 'Make it so.', '--check', 'node check.js');
    // goalseal runs as an ordinary user, who has no capability outside the sandbox.
    const setup = `ip link set lo up && ip address add ${OUTSIDE} dev lo && mount --bind ../hosts /etc/hosts &&
    exec node ../servers.js unshare --map-user=1000 --map-group=1000 node "$@"`;
    const sign = async (...options: string[]) => {
      scratch.write({ '../requests': '' });
      const args = [...NAMESPACES, 'sh', '-c', setup, 'sh', CLI, 'sign', 'goal', '--yes', ...options];
      const { stderr } = await promisify(execFile)('unshare', args, { cwd: scratch.root, env: scratch.env });
      return { stderr, requests: [...new Set(scratch.read('../requests').trim().split('\n'))].sort() };
    };

    const refused = await sign();
    expect(refused.requests).toEqual(['/local']);
    const options = refused.stderr.match(/To grant it: goalseal sign goal (.*)/)[1];
    expect(options).toBe(`--allow-net outside.test --allow-net ${OUTSIDE}:8080`);
    expect((await sign(...options.split(' '))).requests).toEqual(['/address', '/local', '/name']);
  },
);
