import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fleetList, fleetStatus } from '../src/operations/fleet/steer.ts';
import { Project } from '../src/operations/project.ts';
import { goalFile } from '../test/support/goals.ts';
import { type Files, Scratch } from '../test/support/scratch.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}

/** A project with a remote, two people's keys of which workers trust Ada's, and a Temporal server of its own. */
export class Fleet {
  readonly scratch = new Scratch({}, ['ssh-keygen', 'temporal', 'bwrap']);
  readonly workers: ReturnType<Scratch['launch']>[] = [];
  readonly remote = this.scratch.path('../remote.git');
  server: ChildProcess | undefined;
  #port = '';

  /** By default a goal is met once `<slug>.txt` exists. Agents and actions leave their traces in `$OUT`. */
  async open(goals: Record<string, object>, files: Files = {}) {
    const { scratch } = this;
    for (const [slug, contract] of Object.entries(goals)) {
      scratch.write(goalFile({ criteria: [{ id: 'made', run: `test -f ${slug}.txt` }], ...contract }, slug));
    }
    scratch.write(files);
    this.#port = await freePort();
    Object.assign(scratch.env, { TEMPORAL_ADDRESS: this.address, OUT: scratch.path('../out') });
    mkdirSync(scratch.path('../out'));
    for (const name of ['ada', 'eve']) {
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', scratch.path(`../${name}`)]);
    }
    scratch.write({ '../trusted': `ada@example.com ${scratch.read('../ada.pub')}` });
    scratch.git('init', '-q', '--bare', this.remote);
    scratch.git('init', '-q', '-b', 'main');
    scratch.git('config', 'gpg.format', 'ssh');
    scratch.git('config', 'user.signingkey', scratch.path('../ada'));
    scratch.git('remote', 'add', 'origin', this.remote);
    scratch.git('add', '-A');
    scratch.git('commit', '-qm', 'Start');
    scratch.git('push', '-q', 'origin', 'main');
    await this.startServer();
    return this;
  }

  get address() {
    return `127.0.0.1:${this.#port}`;
  }

  async startServer() {
    const { scratch } = this;
    const args = [
      '--headless',
      '--ip',
      '127.0.0.1',
      '--port',
      this.#port,
      '--db-filename',
      scratch.path('../temporal.db'),
    ];
    this.server = spawn('temporal', ['server', 'start-dev', ...args], {
      env: { ...scratch.env, TEMPORAL_VERSION_CHECK_DISABLED: 'true' },
      stdio: 'ignore',
    });
    await this.until(() => this.list().catch(() => false));
  }

  async killServer() {
    if (this.server?.kill('SIGKILL')) await once(this.server, 'exit');
  }

  /** Each has a home of its own, as on another machine. */
  startWorker(agent: string, jobs = 1, env: NodeJS.ProcessEnv = {}) {
    const home = this.scratch.path(`../worker-${this.workers.length}`);
    mkdirSync(home);
    const args = ['fleet', 'worker', '--trust', '../../trusted', '--jobs', String(jobs), '--agent-cmd', agent];
    mkdirSync(`${home}/here`);
    const worker = this.scratch.launch([...args, '--address', this.address], {
      cwd: `${home}/here`,
      env: { HOME: home, GOALSEAL_HOME: `${home}/state`, ...env },
    });
    this.workers.push(worker);
    return worker;
  }

  /** The command's JSON. It throws on a refusal. */
  async call(...args: string[]) {
    const { code, stdout, text } = await this.scratch.cli(
      'fleet',
      ...args,
      '--address',
      this.address,
      '--yes',
      '--json',
    );
    assert.equal(code, 0, text);
    return JSON.parse(stdout);
  }

  runRemoteGit(...args: string[]) {
    return this.scratch.git('-C', this.remote, ...args).trim();
  }

  /** The ids, by slug. */
  async submit(...args: string[]): Promise<Record<string, string>> {
    return Object.fromEntries((await this.call('submit', ...args)).map(({ slug, id }) => [slug, id]));
  }

  /** In process, since it is asked often. */
  status(id: string) {
    return fleetStatus(this.#project, { id });
  }

  list() {
    return fleetList(this.#project);
  }

  get #project() {
    return new Project({ cwd: this.scratch.root, env: this.scratch.env, channel: 'cli' });
  }

  /** The goal, once it has that status or reason. */
  reaches(id: string, wanted: string) {
    return this.until(async () => {
      const goal = await this.status(id);
      if (goal.status === wanted || goal.reason === wanted) return goal;
      const isStuck = ['done', 'failed'].includes(goal.status) || goal.reason === 'stalled';
      assert(!isStuck, `${id} is ${goal.status}, not ${wanted}: ${goal.problem ?? goal.detail}`);
      return false;
    });
  }

  async until<Value>(condition: () => Value | Promise<Value>, everyMs = 500) {
    for (const deadline = Date.now() + 900_000; Date.now() < deadline; await sleep(everyMs)) {
      const value = await condition();
      if (value) return value;
    }
    throw new Error(`Gave up waiting for ${condition}\n${this.log}`);
  }

  /** The lines of a file in `$OUT`. */
  traces(name: string) {
    return this.scratch.has(`../out/${name}`) ? this.scratch.read(`../out/${name}`).split('\n').slice(0, -1) : [];
  }

  get log() {
    return this.workers.map(({ seen }) => seen.stderr).join('\n---\n');
  }

  async close() {
    for (const { child } of this.workers) child.kill('SIGKILL');
    await Promise.all([...this.workers.map(({ ended }) => ended), this.killServer()]);
    this.scratch.remove();
  }
}
