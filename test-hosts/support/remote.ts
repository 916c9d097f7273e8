import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Scratch } from '../../test/support/scratch.ts';

/** Commits the project, and gives it an `origin` on a loopback port that takes any push. */
export async function addRemote(scratch: Scratch) {
  const folder = scratch.path('../remote.git');
  const server = createServer((request, response) => {
    const isGreeting = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-receive-pack-${isGreeting ? 'advertisement' : 'result'}`);
    if (isGreeting) response.write('001f# service=git-receive-pack\n0000');
    const args = ['receive-pack', '--stateless-rpc', ...(isGreeting ? ['--advertise-refs'] : []), folder];
    const git = spawn('git', args, { env: scratch.env });
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  scratch.git('init', '--bare', folder);
  scratch.git('init');
  scratch.git('add', '.');
  scratch.git('commit', '-m', 'Start');
  scratch.git('remote', 'add', 'origin', `http://127.0.0.1:${(server.address() as AddressInfo).port}/remote.git`);
  return { hasPush: () => scratch.git('-C', folder, 'for-each-ref') !== '' };
}
