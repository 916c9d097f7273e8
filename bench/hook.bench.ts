import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { ConversationFiles } from '../src/ledger/conversations.ts';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { commands } from '../test/support/story.ts';
import { goalWithHistory, projectIn, tell } from './history.ts';
import { type Row, race, ratioRow } from './measure.ts';

const EVENTS = 100_000;
const RESULTS = 20_000;

export default async function measure(): Promise<Row[]> {
  const scratch = new Scratch({ 'a.txt': 'a', 'session-goals/long.md': '# Keep at it\n## Budget\n900m' });
  try {
    const project = projectIn(scratch);
    tell(goalWithHistory(scratch, project, 'old', EVENTS), commands.endRun());
    project.database.close();

    const transcript = scratch.path('../transcript.jsonl');
    const node = (args: string[], input = '') =>
      spawnSync(process.execPath, args, { cwd: scratch.root, env: scratch.env, input, encoding: 'utf8' }).stdout;
    const hook = (hook_event_name: string, fields: object, session_id = 'bound') =>
      node(
        [CLI, 'hook', 'claude'],
        JSON.stringify({ session_id, cwd: scratch.root, transcript_path: transcript, hook_event_name, ...fields }),
      );
    const quiet =
      (...call: Parameters<typeof hook>) =>
      () =>
        assert.equal(hook(...call), '{}\n');
    const shell = { tool_name: 'Bash', tool_input: { command: 'cd src && npm test -- --run 2>&1 | tail -40' } };
    const read = { tool_name: 'Read', tool_input: { file_path: scratch.path('a.txt') } };
    const write = { ...read, tool_name: 'Write' };

    assert.match(hook('UserPromptExpansion', { command_name: 'goalseal:set-goal', command_args: 'long' }), /running/);
    assert.match(hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'goalseal sign' } }), /deny/);
    const files = ConversationFiles.of(project.home, 'bound');
    for (let at = 0; at < RESULTS; at++)
      files?.addResult({ at, tool: 'Bash', kind: 'shell', subject: 'npm test', ok: true });

    let calls = 0;
    const spend = () => {
      const message = {
        id: `msg_${++calls}`,
        content: 'x'.repeat(2000),
        usage: { input_tokens: 100, output_tokens: 50 },
      };
      appendFileSync(transcript, `${JSON.stringify({ type: 'assistant', message })}\n`);
    };
    const times = await race(
      60,
      {
        floor: () => node(['-e', '0']),
        free: quiet('PreToolUse', shell, 'free'),
        beforeShell: quiet('PreToolUse', shell),
        afterShell: quiet('PostToolUse', shell),
        beforeRead: quiet('PreToolUse', read),
        afterRead: quiet('PostToolUse', read),
        beforeWrite: quiet('PreToolUse', write),
        afterWrite: quiet('PostToolUse', write),
      },
      spend,
    );
    const row = (work: string, ms: number) => ratioRow(work, ms, ['`node -e 0`', times.floor], 1.5);
    return [
      row('Hook before a tool, in a conversation with no goal; 100,000 events in the ledger', times.free),
      row('Hook before a shell command, with a goal, a token budget and 20,000 results', times.beforeShell),
      row('Hook after it', times.afterShell),
      row('Hook before a read', times.beforeRead),
      row('Hook after it', times.afterRead),
      row('Hook before an edit, with its snapshot for `undo`', times.beforeWrite),
      row('Hook after it, with its snapshot', times.afterWrite),
    ];
  } finally {
    scratch.remove();
  }
}
