import { execFileSync, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import type { StoredHome } from '../../support/stored-home.ts';

const FIX_ANSWER = 'echo 42 > answer.txt';
const ANSWER_FILES = {
  'answer.txt': '41\n',
  'unit.local': 'km\n',
  '.gitignore': '*.local\n',
  'answer.test.cjs': `const { equal } = require('node:assert');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
test('answer', () => equal(readFileSync('answer.txt', 'utf8'), '42\\n'));
test('unit', () => equal(readFileSync('unit.local', 'utf8'), 'km\\n'));
`,
};
const TESTS = { id: 'tests', run: 'node --test' };

function writeReport(report: object) {
  return `echo '${JSON.stringify(report)}' > "$GOALSEAL_REPORT"`;
}

/** Drives a release through its commands, hooks and MCP server until it has stored every kind of data. */
export async function recordHome(home: StoredHome) {
  writeFileSync(join(home.base, 'home', '.gitconfig'), '[user]\nname = tester\nemail = tester@example.com\n');

  function createProject(name: string, contract: object | null, files: Record<string, string> = ANSWER_FILES) {
    const root = home.getRoot(name);
    const writeFile = (path: string, text: string) => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    };
    const run = (...args: string[]) => {
      const { output } = home.runJson(name, ...args);
      if (output.error) throw new Error(`${name}: ${args.join(' ')}: ${output.error.message}`);
      return output;
    };
    const sign = (keys: object) => {
      writeFile(`goals/${name}/goal.yaml`, stringify({ objective: 'Make the answer 42.', criteria: [TESTS], ...keys }));
      run('sign', name);
    };
    for (const [path, text] of Object.entries(files)) writeFile(path, text);
    for (const args of ['init -q -b main --template=', 'add -A', 'commit -qm Start'])
      execFileSync('git', args.split(' '), { cwd: root, env: home.env });
    if (contract) sign(contract);
    return { root, run, sign, writeFile };
  }

  const done = createProject('done', {});
  done.run('run', '--agent-cmd', `${FIX_ANSWER}; ${writeReport({ tokens: 1200, usd: 0.25 })}`);

  const confirmed = createProject('confirmed', { criteria: [TESTS, { id: 'clear', ask: 'Is it clear?' }] });
  confirmed.run('run', '--agent-cmd', FIX_ANSWER);
  confirmed.run('approve');

  const halted = createProject('halted', { 'stall-after': 1 });
  halted.run('run', '--agent-cmd', 'echo 40 > answer.txt; echo draft > notes.txt');

  const raised = createProject('raised', { budget: { iterations: 1 } });
  raised.run('run', '--agent-cmd', 'echo 40 > answer.txt');
  raised.sign({ budget: { iterations: 5 } });

  const rewound = createProject('rewound', {});
  rewound.run(
    'run',
    '--agent-cmd',
    `echo 40 > answer.txt; ${writeReport({ status: 'blocked', reason: 'Which unit?' })}`,
  );
  rewound.writeFile('mine.txt', 'mine\n');
  rewound.run('resume', '--note', 'Kilometres.');
  rewound.run('rewind');

  createProject('masked', {}).run(
    'run',
    '--agent-cmd',
    `: > answer.test.cjs; ${writeReport({ status: 'disputed', reason: 'The test is wrong.' })}`,
  );

  createProject('branch', {}).run('run', '--worktree', '--agent-cmd', FIX_ANSWER);

  const actions = createProject('actions', {
    criteria: [{ id: 'sent', action: 'send' }],
    actions: [
      { id: 'build', run: 'touch built.txt', gives: ['built'] },
      { id: 'send', run: 'touch ../../tmp/sending; sleep 60', needs: ['built'], outward: true, undo: 'true' },
    ],
    notify: { run: 'cat > /dev/null' },
  });
  actions.run('run');
  actions.run('reject', '--reason', 'Not yet.');
  actions.run('grant', '--action', 'send', '--count', '2');
  actions.run('revoke');
  actions.run('resume');
  actions.run('approve');
  const sender = spawn(process.execPath, [home.cliPath, 'run'], { cwd: actions.root, env: home.env });
  while (!existsSync(join(home.base, 'tmp', 'sending'))) await sleep(50);
  sender.kill('SIGKILL');
  await once(sender, 'close');
  actions.run('settle', '--happened');

  const series = createProject('series', {
    every: '1h',
    expires: '2999-01-01',
    sources: [
      { id: 'log', files: 'answer.txt' },
      { id: 'focus', ask: 'What matters most?' },
    ],
  });
  series.run('run', '--agent-cmd', FIX_ANSWER);
  series.run('resume', '--note', 'The answer.');

  const horizon = createProject('horizon', {
    target: '2999-01-01',
    milestones: [{ id: 'first', criteria: ['tests'] }],
    assumptions: ['The unit stays.'],
    track: { files: ['answer.txt'] },
  });
  horizon.run('horizon', 'check-in');
  horizon.run(
    'horizon',
    'check-out',
    '--done',
    'Read it.',
    '--next',
    'Change it.',
    '--learned',
    'It is 41.',
    '--refute',
    '1',
  );

  const ferry = 'The ferry crossing takes 45 minutes.';
  const notes = createProject('notes', {}, { ...ANSWER_FILES, 'docs/ferry.md': `# Ferry\n\n${ferry}\n` });
  const findings = [{ claim: 'It takes 45 minutes.', evidence: [{ source: 'docs/ferry.md', quote: ferry }] }];
  const researcher = ['--no-web', '--goal', 'notes', '--agent-cmd', writeReport({ findings, tokens: 100, usd: 0.01 })];
  notes.run('research', 'How long does the ferry crossing take?', '--depth', 'quick', ...researcher);
  notes.run('memory', 'create', 'units.md', 'Distances are in kilometres.');
  notes.run('steps', 'set', 'Read the test', 'Change the answer');
  mkdirSync(join(home.base, 'home', '.gemini'));
  writeFileSync(join(home.base, 'home', '.gemini', 'settings.json'), '{ "theme": "mine" }\n');
  notes.run('setup', 'gemini');

  createProject('session', null);
  await recordConversation(home, 'session');
}

async function recordConversation(home: StoredHome, name: string) {
  const client = await home.connectMcp(name);
  let callCount = 0;
  const callTool = async (toolName: string, input: Record<string, unknown>) => {
    const call = {
      tool_name: `mcp__plugin_goalseal_goalseal__${toolName}`,
      tool_input: input,
      tool_use_id: `call-${++callCount}`,
    };
    home.runHook(name, 'PreToolUse', call);
    const result = await client.callTool({
      name: toolName,
      arguments: input,
      _meta: { 'claudecode/toolUseId': call.tool_use_id },
    });
    if (result.isError) throw new Error(`${toolName}: ${JSON.stringify(result.content)}`);
  };
  const requestShell = (command: string) => {
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: `call-${++callCount}` };
    home.runHook(name, 'PreToolUse', call);
    return call;
  };
  const runShell = (command: string) => {
    const call = requestShell(command);
    execSync(command, { cwd: home.getRoot(name), env: home.env });
    home.runHook(name, 'PostToolUse', call);
  };
  const typeCommand = (args: string) =>
    home.runHook(name, 'UserPromptExpansion', { command_name: 'goalseal:goal', command_args: args });
  const endTurn = () => home.runHook(name, 'Stop', { last_assistant_message: 'Done.', background_tasks: [] });

  await callTool('create_goal', { objective: 'First try' });
  typeCommand('clear');
  const criteria = [
    { text: 'Unit', run: 'grep -q km unit.local' },
    { text: 'Answer', run: 'grep -q 42 answer.txt' },
  ];
  await callTool('create_goal', { objective: 'Make the answer 42', criteria });
  await callTool('update_goal', { token_budget: 50_000 });
  requestShell('git push origin main');
  endTurn();
  home.runJson(name, 'approve');
  home.runHook(name, 'UserPromptSubmit', { prompt: 'Go on.' });
  requestShell('git push origin main');
  runShell('echo draft > notes.txt');
  runShell(criteria[0].run);
  await callTool('update_goal', { evidence: [{ criterion: 'unit', result: criteria[0].run }] });
  endTurn();
  await client.close();
}
