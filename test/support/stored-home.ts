import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { loadSqlite } from '../../src/ledger/sqlite.ts';
import { folderIdentity } from '../../src/workspace/project.ts';
import { makePath } from './path.ts';
import { CLI } from './scratch.ts';

/** Where test/ledger/formats/record.ts runs a release, and so the prefix of every absolute path in an archive. */
export const RECORDING_DIRECTORY = '/tmp/goalseal-recording';

/** File contents by relative path. A directory is null. */
export type Archive = Record<string, { text: string } | { base64: string } | null>;

/** A user's home, state directory and projects under `base`, with one build of goalseal on PATH. */
export class StoredHome {
  readonly env: NodeJS.ProcessEnv;
  readonly stateDirectory: string;

  constructor(
    readonly base: string,
    readonly cliPath = CLI,
  ) {
    this.stateDirectory = join(base, 'state');
    const PATH = makePath(join(base, 'bin'));
    symlinkSync(cliPath, join(PATH, 'goalseal'));
    const [HOME, TMPDIR] = [join(base, 'home'), join(base, 'tmp')];
    for (const directory of [HOME, TMPDIR]) mkdirSync(directory);
    this.env = { PATH, HOME, TMPDIR, GOALSEAL_HOME: this.stateDirectory, USER: 'tester', LANG: 'C.UTF-8' };
  }

  /** Unpacks what a release of `format` stored, as if it had been run in `base`. The ledger stays in that format. */
  restore(format: number) {
    const archive: Archive = JSON.parse(
      brotliDecompressSync(readFileSync(`test/ledger/formats/${format}-home.json.br`)).toString(),
    );
    const relocate = (text: string) => text.replaceAll(RECORDING_DIRECTORY, this.base);
    for (const [name, entry] of Object.entries(archive)) {
      const path = join(this.base, name);
      mkdirSync(entry ? dirname(path) : path, { recursive: true });
      if (entry) writeFileSync(path, 'text' in entry ? relocate(entry.text) : Buffer.from(entry.base64, 'base64'));
    }
    const connection = this.connect();
    for (const { root } of connection.prepare('SELECT DISTINCT root FROM goals').all()) {
      const sql = 'UPDATE goals SET root = ?, folder = ? WHERE root = ?';
      connection.prepare(sql).run(relocate(root), folderIdentity(relocate(root)), root);
    }
    connection.close();
    // A setup record is named by the digest of the host's directory.
    const [from, to] = [RECORDING_DIRECTORY, this.base].map((base) =>
      join(this.stateDirectory, 'setup', `${hash('sha256', `${base}/home/.gemini`).slice(0, 16)}.json`),
    );
    renameSync(from, to);
    return this;
  }

  /** A connection that migrates nothing. */
  connect(fileName = 'ledger.sqlite') {
    return new (loadSqlite().DatabaseSync)(join(this.stateDirectory, fileName));
  }

  getRoot(projectName: string) {
    return join(this.base, 'projects', projectName);
  }

  readFile(projectName: string, path: string) {
    return readFileSync(join(this.getRoot(projectName), path), 'utf8');
  }

  #spawn(projectName: string, args: readonly string[], input = '') {
    const options = { cwd: this.getRoot(projectName), env: this.env, input, encoding: 'utf8' } as const;
    return spawnSync(process.execPath, [this.cliPath, ...args], options);
  }

  /** Runs a command with `--json --yes`. */
  runJson(projectName: string, ...args: string[]) {
    const { status, stdout, stderr } = this.#spawn(projectName, [...args, '--json', '--yes']);
    if (!stdout) throw new Error(`goalseal ${args.join(' ')} exited with ${status} and no JSON: ${stderr}`);
    return { exitCode: status, output: JSON.parse(stdout) };
  }

  /** Sends a Claude Code hook event of the conversation that has the project's name as its id. */
  runHook(projectName: string, eventName: string, fields: object = {}) {
    const payload = { session_id: projectName, cwd: this.getRoot(projectName), hook_event_name: eventName, ...fields };
    return JSON.parse(this.#spawn(projectName, ['hook', 'claude'], JSON.stringify(payload)).stdout || '{}');
  }

  async connectMcp(projectName: string) {
    const client = new Client({ name: 'test', version: '1.0.0' });
    const server = { command: process.execPath, args: [this.cliPath, 'mcp'], cwd: this.getRoot(projectName) };
    await client.connect(new StdioClientTransport({ ...server, env: this.env }));
    return client;
  }
}

/** What goalseal 0.1.0 stored, in a temporary directory that is removed when the test ends. */
export function restoreFormat1Home() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'goalseal-test-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true, maxRetries: 5 }));
  return new StoredHome(base).restore(1);
}
