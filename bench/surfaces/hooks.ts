import assert from 'node:assert/strict';
import { CLI, type Scratch } from '../../test/support/scratch.ts';
import { execute } from '../measure.ts';
import type { Step } from './step.ts';

/** A conversation in Claude Code. The other hosts' events are translated to the same moments. */
export function hookSteps(scratch: Scratch): Step[] {
  const { root: cwd, env } = scratch;
  const hook = (name: string | undefined, event: string, fields: object, expected = /^\{\}$/m): Step => ({
    name: name && `The hook ${name}`,
    run(round) {
      const input = JSON.stringify({ session_id: `hooks-${round}`, cwd, hook_event_name: event, ...fields });
      assert.match(execute([process.execPath, CLI, 'hook', 'claude'], { cwd, env, input }), expected);
    },
  });
  const typed = (command_args: string) => ({ command_name: 'goalseal:goal', command_args });
  const around = (what: string, call: object, file?: string): Step[] => [
    hook(`before ${what}`, 'PreToolUse', call),
    { run: (round) => file && scratch.write({ [file]: `Round ${round}` }) },
    hook(`after ${what}`, 'PostToolUse', call),
  ];
  return [
    hook('for `/goal OBJECTIVE`', 'UserPromptExpansion', typed('Keep at it'), /running/),
    hook('at a prompt', 'UserPromptSubmit', { prompt: 'Go on.' }, /./),
    hook('after a compaction', 'SessionStart', { source: 'compact' }, /Keep at it/),
    ...around('a command', { tool_name: 'Bash', tool_input: { command: 'npm test | tail' } }),
    ...around('an edit', { tool_name: 'Write', tool_input: { file_path: scratch.path('edit.txt') } }, 'edit.txt'),
    ...around('a command that writes', { tool_name: 'Bash', tool_input: { command: 'date > date.txt' } }, 'date.txt'),
    hook('at a stop', 'Stop', { last_assistant_message: 'All done.' }, /block/),
    hook(undefined, 'UserPromptExpansion', typed('clear'), /./),
  ];
}
