import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredHome } from './stored-home.ts';

const FIX_ANSWER = ['--agent-cmd', 'echo 42 > answer.txt'];

/** Commands to run in this order, by project of a stored home. `RECORD` is the id of its research record. */
const COMMANDS: Record<string, (string | string[])[]> = {
  done: ['status', 'list', 'check', 'diff', 'trace', 'brief', 'trail', 'verify', 'report', 'status absent'],
  halted: [['resume', ...FIX_ANSWER]],
  raised: ['rewind', 'close'],
  masked: ['reject --reason No', 'cancel'],
  confirmed: ['review'],
  branch: ['integrate'],
  actions: ['plan', 'grant --action send', 'revoke', 'pause', 'stop'],
  series: ['tick'],
  horizon: [
    'horizon status',
    'horizon check-in',
    'horizon check-out --done Nothing',
    'list',
    ['run', '--all', ...FIX_ANSWER],
  ],
  rewound: [['start', 'Again', '--check', 'grep -q 42 answer.txt', ...FIX_ANSWER]],
  notes: [
    'research list',
    'research show RECORD',
    'research verify RECORD',
    'synthesize --no-agent',
    'dossier docs/ferry.md --no-agent --no-web',
    'memory show',
    'memory search kilometres',
    'index search answer',
    'steps',
    'guard scan text',
    'guard status',
    'solve ../../tmp/task.json',
    ...['observe', 'orient', 'decide', 'act'].map((phase) => [phase, ...FIX_ANSWER]),
    ['new', 'next', '--objective', 'Write next.txt', '--check', 'test -f next.txt'],
    'sign next',
    'create-goal Later',
    'set-goal later',
    'doctor',
    'setup gemini --remove',
    'gc',
  ],
};

/** Every key in `value` as a path, such as `criteria[].id`. */
function listFields(value: unknown, prefix = ''): string[] {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => listFields(item, `${prefix}[]`)))];
  if (!value || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const path = prefix ? `${prefix}.${key}` : key;
    return [path, ...listFields(child, path)];
  });
}

/** The exit code and the `--json` fields of each command. */
export function collectJsonFields(home: StoredHome) {
  const task = { want: ['live'], actions: [{ id: 'publish', gives: ['live'] }] };
  writeFileSync(join(home.base, 'tmp', 'task.json'), JSON.stringify(task));
  const [recordFile] = readdirSync(join(home.getRoot('notes'), '.agent/memory/goals-research'));
  const results: Record<string, { exitCode: number | null; fields: string[] }> = {};
  for (const [projectName, commands] of Object.entries(COMMANDS)) {
    for (const command of commands) {
      const args = typeof command === 'string' ? command.split(' ') : command;
      const withId = args.map((arg) => (arg === 'RECORD' ? recordFile.split('.')[0] : arg));
      const { exitCode, output } = home.runJson(projectName, ...withId);
      results[`${projectName}: ${args.join(' ')}`] = { exitCode, fields: listFields(output) };
    }
  }
  return results;
}

/** The input keys of each MCP tool, and those of them that it requires. */
export async function collectMcpTools(home: StoredHome) {
  const client = await home.connectMcp('done');
  const { tools } = await client.listTools().finally(() => client.close());
  return Object.fromEntries(
    tools.map(({ name, inputSchema: { properties = {}, required = [] } }) => [
      name,
      { keys: Object.keys(properties), required },
    ]),
  );
}
