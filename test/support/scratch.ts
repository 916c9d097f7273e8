import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { makePath } from './path.ts';

export const CLI = fileURLToPath(new URL('../../dist/goalseal.cjs', import.meta.url));

export type Files = Record<string, string | Uint8Array>;

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Both streams. */
  text: string;
}

interface CallOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** A throwaway project with its own ledger, home and PATH. Its paths hold spaces and accents on purpose. */
export class Scratch {
  readonly base = realpathSync(mkdtempSync(join(tmpdir(), 'goalseal-test-')));
  readonly root = join(this.base, 'my projét');
  readonly env: NodeJS.ProcessEnv;
  readonly #children = new Set<ChildProcess>();

  /** `programs` are put on PATH beside the basics. */
  constructor(files: Files = {}, programs: string[] = []) {
    this.env = {
      PATH: makePath(join(this.base, 'bin'), programs),
      HOME: join(this.base, 'a hôme'),
      GOALSEAL_HOME: join(this.base, 'a hôme', 'state'),
      TMPDIR: join(this.base, 'tmp'),
      USER: 'tester',
      LANG: 'C.UTF-8',
      npm_config_update_notifier: 'false',
    };
    for (const folder of [this.root, this.env.HOME, this.env.TMPDIR]) mkdirSync(folder as string);
    this.write(files);
  }

  path(name: string) {
    return resolve(this.root, name);
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  has(name: string) {
    return existsSync(this.path(name));
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=tester', '-c', 'user.email=tester@example.com'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** Starts the built command and does not wait for it. */
  launch(args: string[], { cwd = '.', env, input = '' }: CallOptions = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.#children.add(child);
    const seen = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        seen[name] += text;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    const ended = new Promise<Outcome>((done) => {
      child.on('close', (code) => done({ code, ...seen, text: seen.stdout + seen.stderr }));
    });
    return { child, seen, ended };
  }

  cli(...args: string[]) {
    return this.launch(args).ended;
  }

  async json(...args: string[]) {
    const { stdout, text } = await this.cli(...args, '--json');
    if (!stdout) throw new Error(`No JSON from goalseal ${args.join(' ')}: ${text}`);
    return JSON.parse(stdout);
  }

  /** Writes goals/<slug>/goal.yaml and signs it. */
  async sign(contract: object, slug = 'goal') {
    this.write({ [`goals/${slug}/goal.yaml`]: stringify({ objective: 'Make it so.', ...contract }) });
    const outcome = await this.cli('sign', slug, '--yes');
    if (outcome.code !== 0) throw new Error(`Signing failed: ${outcome.text}`);
    return outcome;
  }

  /** A scripted agent for --agent-cmd: one shell script for each turn, the last one repeating. */
  agent(...turns: string[]) {
    const folder = join(this.base, 'agent');
    const cases = turns.map((turn, at) => `${at === turns.length - 1 ? '*' : at + 1})\n${turn}\n;;`);
    const script = `echo >> '${folder}/calls'; turn=$(($(wc -l < '${folder}/calls'))); cat > '${folder}/briefing-'$turn
      case $turn in\n${cases.join('\n')}\nesac`;
    this.write({ [join(folder, 'agent.sh')]: script });
    return `sh '${folder}/agent.sh'`;
  }

  /** What the scripted agent was given, one entry for each call. */
  get briefings() {
    const calls = this.has('../agent/calls') ? this.read('../agent/calls').length : 0;
    return Array.from({ length: calls }, (_, at) => this.read(`../agent/briefing-${at + 1}`));
  }

  remove() {
    for (const child of this.#children) child.kill('SIGKILL');
    // A killed runner's watchdog still writes a snapshot, and rmSync's own retries do not list a directory again.
    for (let attemptCount = 1; ; attemptCount++) {
      try {
        return rmSync(this.base, { recursive: true, force: true, maxRetries: 2 });
      } catch (error) {
        if (error.code !== 'ENOTEMPTY' || attemptCount === 20) throw error;
      }
    }
  }
}
