import { execSync } from 'node:child_process';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { approvalView } from '../../src/cli/views/changes.ts';
import { signingView } from '../../src/cli/views/contract.ts';
import type { HookHost } from '../../src/hosts/hooks/events.ts';
import { answerHook } from '../../src/hosts/hooks/hook.ts';
import { visitOf } from '../../src/mcp/caller.ts';
import { status } from '../../src/operations/inspecting/status.ts';
import { Project } from '../../src/operations/project.ts';
import { callFrom } from '../../src/operations/session/tools/host-tools.ts';
import { HOST_TOOLS } from '../../src/operations/tools/tools.ts';
import { project } from '../support/project.ts';
import type { Files, Scratch } from '../support/scratch.ts';
// The hooks load these only when they need them, which would count against the first test's time.
import '../../src/operations/session/hooks/control.ts';
import '../../src/operations/session/tools/goal-work.ts';

// biome-ignore lint/suspicious/noExplicitAny: each host's reply has its own shape
type Json = any;

export const CHECK = 'sh check.sh';
export const GOAL = { objective: 'Make the answer 42', criteria: [{ text: 'Answer', run: CHECK }] };
export const SLUG = 'make-the-answer-42';
export const COMPLETE = { status: 'complete', evidence: [{ criterion: 'answer', result: CHECK }] };

export function answerProject(files: Files = {}) {
  return project({
    'check.sh': 'grep -q 42 answer.txt || { echo wrong answer; exit 1; }\n',
    'answer.txt': '41\n',
    ...files,
  });
}

export function person(scratch: Scratch) {
  return new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' });
}

export function statusOf(scratch: Scratch, slug = SLUG) {
  return status(person(scratch), slug);
}

function settingOf(scratch: Scratch, env = {}) {
  const previews = async () => ({ signing: signingView, approval: approvalView });
  return { cwd: scratch.root, home: scratch.env.GOALSEAL_HOME as string, env: { ...scratch.env, ...env }, previews };
}

export function hook(scratch: Scratch, host: HookHost, payload: object, event?: string, env = {}): Promise<Json> {
  return answerHook(host, JSON.stringify(payload), settingOf(scratch, env), event);
}

/** Plays Claude Code's side of one conversation, in process: its hooks, its transcript and its calls over MCP. */
export class Talk {
  readonly transcript: string;
  attended = true;
  #calls = 0;

  constructor(
    readonly scratch: Scratch,
    readonly id = 'one',
  ) {
    this.transcript = scratch.path(`../transcript-${id}.jsonl`);
  }

  hook(event: string, fields: object = {}) {
    const payload = {
      session_id: this.id,
      cwd: this.scratch.root,
      transcript_path: this.transcript,
      hook_event_name: event,
    };
    return hook(this.scratch, 'claude', { ...payload, ...fields }, undefined, {
      CLAUDE_CODE_SESSION_ATTENDED: this.attended ? '1' : '0',
    });
  }

  /** Why the call is denied, if it is. */
  async denial(tool_name: string, tool_input: object, tool_use_id = 'call'): Promise<string | undefined> {
    return (await this.hook('PreToolUse', { tool_name, tool_input, tool_use_id })).hookSpecificOutput
      ?.permissionDecisionReason;
  }

  /** Really runs the command, between its two hooks. */
  async shell(command: string) {
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: `call-${++this.#calls}` };
    const denial = await this.denial(call.tool_name, call.tool_input, call.tool_use_id);
    if (denial) throw new Error(denial);
    let event = 'PostToolUse';
    try {
      execSync(command, { cwd: this.scratch.root, env: this.scratch.env, stdio: 'ignore' });
    } catch {
      event = 'PostToolUseFailure';
    }
    await this.hook(event, call);
  }

  /** An edit that no hook sees. A file system's clock lags, so it is repeated until that has caught up. */
  editUnseen(name: string, content: string) {
    const began = Date.now();
    do writeFileSync(this.scratch.path(name), content);
    while (statSync(this.scratch.path(name)).ctimeMs < began + 1);
  }

  async announce(name: string, input: object) {
    const id = `${this.id}-${++this.#calls}`;
    const denial = await this.denial(`mcp__plugin_goalseal_goalseal__${name}`, input, id);
    if (denial) throw new Error(denial);
    return { 'claudecode/toolUseId': id };
  }

  async tool(name: string, input: object = {}) {
    const setting = settingOf(this.scratch);
    const visit = visitOf(setting, name, input, await this.announce(name, input));
    const tool = HOST_TOOLS.find((other) => other.name === name);
    if (!tool || !visit) throw new Error(`${name} could not be called.`);
    return callFrom({ ...setting, visit }, tool, input);
  }

  type(args: string, name = 'goal') {
    return this.hook('UserPromptExpansion', { command_name: `goalseal:${name}`, command_args: args });
  }

  /** Types a command that asks, and then the same again with the code that it showed. */
  async agree(verb: string) {
    const { reason } = await this.type(verb);
    return this.type(reason.match(/To agree, type: \S+ (.*)$/)?.[1] ?? reason);
  }

  prompt(prompt = 'Go on.') {
    return this.hook('UserPromptSubmit', { prompt });
  }

  stop(said = 'Done.') {
    return this.hook('Stop', { last_assistant_message: said, background_tasks: [] });
  }

  record(row: object) {
    appendFileSync(this.transcript, `${JSON.stringify(row)}\n`);
  }

  /** One model call, in two rows as Claude Code writes it. */
  spend(fresh: number) {
    const usage = { input_tokens: fresh - 10, cache_read_input_tokens: 5000, output_tokens: 10 };
    const row = { type: 'assistant', message: { id: `msg-${++this.#calls}`, usage } };
    this.record(row);
    this.record(row);
  }
}

export async function begun(request: object = GOAL, files: Files = {}) {
  const scratch = answerProject(files);
  const talk = new Talk(scratch);
  const created = await talk.tool('create_goal', request);
  if (created.isError) throw new Error(created.text);
  return { scratch, talk, created };
}
