import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, vi } from 'vitest';
import { runProcess } from '../../src/process/run-process.ts';
import { CLI, type Scratch } from '../../test/support/scratch.ts';
import type { Script } from '../model/server.ts';
import type { Body } from '../model/wire.ts';
import { hosted } from './hosted.ts';
import type { Host } from './hosts.ts';

/** A project with one real host, into which `goalseal setup` has put goalseal. */
export async function setUpIn(host: Host, script: Script) {
  const setting = await hosted(host, script);
  const { scratch } = setting;
  symlinkSync(CLI, join(scratch.env.PATH as string, 'goalseal'));
  const setup = await scratch.cli('setup', host.name, '--yes');
  expect(setup.code, setup.text).toBe(0);
  return setting;
}

/** Runs a host to its end, and gives all that it printed. */
export async function runIn({ root, env }: Scratch, command: [string, ...string[]], more: NodeJS.ProcessEnv = {}) {
  let text = '';
  const onOutput = (chunk: Buffer) => {
    text += chunk;
  };
  const ending = await runProcess({ command, cwd: root, env: { ...env, ...more }, onOutput });
  expect(ending, text).toEqual({ kind: 'exited', code: 0 });
  return text;
}

export interface Conversation {
  /** Types a line, and waits until the host has nothing more to do. */
  type(line: string): Promise<unknown>;
}

/** One process for each line, all in the same session. */
export function claudeConversation(scratch: Scratch): Conversation {
  const flags = ['--session-id', '--resume'];
  const session = randomUUID();
  return {
    type: (line) =>
      runIn(scratch, [
        'claude',
        '-p',
        `${flags[1] ? flags.shift() : flags[0]}=${session}`,
        '--permission-mode=dontAsk',
        '--allowedTools=Bash',
        line,
      ]),
  };
}

export function codexConversation(scratch: Scratch): Conversation {
  const flags = [
    '--enable=plugins',
    '--skip-git-repo-check',
    '--dangerously-bypass-hook-trust',
    '--sandbox=workspace-write',
    '--json',
  ];
  let resume: string[] = [];
  return {
    async type(line) {
      const text = await runIn(scratch, ['codex', 'exec', ...flags, ...resume, line]);
      resume = ['resume', text.match(/"thread_id":"([^"]+)"/)?.[1] ?? ''];
    },
  };
}

/** One Gemini CLI process for each line, all in the same session. */
export function geminiConversation(scratch: Scratch): Conversation {
  const session = randomUUID();
  let flag = '--session-id';
  return {
    type(line) {
      const which = `${flag}=${session}`;
      flag = '--resume';
      return runIn(scratch, ['gemini', '--approval-mode=yolo', which, '-p', line], {
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
      });
    },
  };
}

export function copilotConversation(scratch: Scratch): Conversation {
  const session = randomUUID();
  return { type: (line) => runIn(scratch, ['copilot', '--allow-all', `--session-id=${session}`, '-p', line]) };
}

/** pi in its RPC mode, where the test stands in for the terminal and the person at it. */
export class PiConversation implements Conversation {
  readonly events: Body[] = [];
  /** The answer to any confirm dialog. */
  agrees = false;
  readonly #child;

  constructor({ root, env }: Scratch) {
    this.#child = spawn('pi', ['--mode', 'rpc'], { cwd: root, env, stdio: ['pipe', 'pipe', 'inherit'] });
    onTestFinished(async () => {
      if (this.#child.kill()) await once(this.#child, 'exit');
    });
    createInterface(this.#child.stdout).on('line', (line) => {
      const event = JSON.parse(line);
      this.events.push(event);
      if (event.method === 'confirm')
        this.#write({ type: 'extension_ui_response', id: event.id, confirmed: this.agrees });
    });
  }

  async type(message: string) {
    await this.request({ type: 'prompt', message });
    await this.idle();
  }

  idle() {
    const count = (type: string) => this.events.filter((event) => event.type === type).length;
    const lastOf = (type: string) => this.events.findLastIndex((event) => event.type === type);
    const hasSettled = () => count('agent_start') === 0 || lastOf('agent_settled') > lastOf('agent_start');
    return vi.waitUntil(async () => !(await this.request({ type: 'get_state' })).isStreaming && hasSettled(), 120_000);
  }

  async request(command: object) {
    const id = randomUUID();
    this.#write({ ...command, id });
    const response = await vi.waitUntil(() => this.events.find((event) => event.id === id), 120_000);
    expect(response.error).toBeUndefined();
    return response.data;
  }

  /** What pi was told to show with one of its UI methods. */
  shown(method: 'setStatus' | 'notify' | 'confirm'): string[] {
    return this.events
      .filter((event) => event.method === method)
      .map((event) => event.statusText ?? event.message ?? '');
  }

  #write(record: object) {
    this.#child.stdin.write(`${JSON.stringify(record)}\n`);
  }
}
