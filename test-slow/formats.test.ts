import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { viewOf } from '../src/goal/views/view.ts';
import { FORMAT } from '../src/ledger/schema.ts';
import { eventsOf } from '../src/operations/inspecting/events.ts';
import { Project } from '../src/operations/project.ts';
import { collectJsonFields, collectMcpTools } from '../test/support/public-interface.ts';
import { CLI } from '../test/support/scratch.ts';
import { restoreFormat1Home, type StoredHome } from '../test/support/stored-home.ts';

const RELEASED = JSON.parse(readFileSync('test/ledger/formats/1-interface.json', 'utf8'));
const BACKUP_NAME = 'ledger.sqlite.format-1.bak';

describe('what goalseal 0.1.0 stored', () => {
  test('a receipt verifies as it is, and a changed one does not', () => {
    const home = restoreFormat1Home();
    const receipt = home.readFile('done', 'goals/done/receipt.json');
    expect(home.runJson('done', 'verify')).toMatchObject({
      exitCode: 0,
      output: { goals: [{ criteria: [{ verdict: 'met' }] }] },
    });
    expect(home.readFile('done', 'goals/done/receipt.json')).toBe(receipt);
    writeFileSync(join(home.getRoot('done'), 'goals/done/receipt.json'), receipt.replace('"tester"', '"other"'));
    expect(home.runJson('done', 'verify').exitCode).toBe(5);
  });

  test('a halted goal resumes to done under its seal, with its ignored input, after the project has moved', () => {
    const home = restoreFormat1Home();
    cpSync(home.getRoot('halted'), home.getRoot('moved'), { recursive: true });
    rmSync(home.getRoot('halted'), { recursive: true });
    const { output } = home.runJson('moved', 'resume', '--agent-cmd', 'echo 42 > answer.txt');
    expect(output).toMatchObject({ status: 'done', usage: { iterations: 2 }, criteria: [{ sealed: true }] });
    expect(home.runJson('moved', 'verify').exitCode).toBe(0);
  });

  test('a seal still holds its tests, and snapshots still rewind', () => {
    const home = restoreFormat1Home();
    const signedTest = home.readFile('halted', 'answer.test.cjs');
    const { output } = home.runJson('halted', 'resume', '--agent-cmd', ': > answer.test.cjs');
    expect(output.criteria).toMatchObject([{ verdict: 'not_met', masked: ['answer.test.cjs'] }]);
    home.runJson('halted', 'rewind', '--to', 'start');
    expect(['answer.txt', 'answer.test.cjs', 'unit.local'].map((path) => home.readFile('halted', path))).toEqual([
      '41\n',
      signedTest,
      'km\n',
    ]);
    expect(existsSync(join(home.getRoot('halted'), 'notes.txt'))).toBe(false);
  });

  test('a budget that was raised under format 1 needs only a resume, and events() returns the stored form', () => {
    const home = restoreFormat1Home();
    const here = new Project({ cwd: home.getRoot('raised'), env: home.env, channel: 'cli' });
    const { key } = here.enrol('raised').entry;
    const rows = here.database.all<{ body: string }>('SELECT body FROM events WHERE goal = ? ORDER BY seq', key);
    expect(viewOf(here.stateOf('raised')).next).toBe('`goalseal resume raised` carries on.');
    expect(eventsOf(here, 'raised').map((event) => JSON.stringify(event))).toEqual(rows.map(({ body }) => body));
    here.close();
  });

  test('a bound conversation is still gated and kept at work, when a hook is the first to open the ledger', () => {
    const home = restoreFormat1Home();
    const stop = home.runHook('session', 'Stop', { last_assistant_message: 'Done.', background_tasks: [] });
    expect(stop).toMatchObject({ decision: 'block', reason: expect.stringContaining('grep -q 42 answer.txt') });
    const push = home.runHook('session', 'PreToolUse', {
      tool_name: 'Bash',
      tool_input: { command: 'git push' },
      tool_use_id: 'push',
    });
    expect(push.hookSpecificOutput.permissionDecision).toBe('deny');
    expect(home.runJson('session', 'status').output).toMatchObject({ reason: 'approval', budget: { tokens: 50_000 } });
  });

  test('memory, the plan, research and a hand-off are read, and setup removes what it wrote', () => {
    const home = restoreFormat1Home();
    const run = (...args: string[]) => home.runJson('notes', ...args).output;
    expect(run('memory', 'search', 'kilometres')).toMatchObject([{ path: expect.stringContaining('units.md') }]);
    expect(run('steps').steps).toMatchObject([{ text: 'Read the test' }, { text: 'Change the answer' }]);
    const { records } = run('research', 'list');
    expect(records).toMatchObject([{ findings: [{ claim: 'It takes 45 minutes.' }] }]);
    expect(run('research', 'verify', records[0].id)).toMatchObject({ quotations: 1, missing: [] });
    expect(JSON.stringify(home.runJson('horizon', 'horizon', 'status').output)).toContain('Change it.');
    run('setup', 'gemini', '--remove');
    expect(readdirSync(join(home.base, 'home/.gemini'), { recursive: true })).toEqual(['settings.json']);
    expect(JSON.parse(readFileSync(join(home.base, 'home/.gemini/settings.json'), 'utf8'))).toEqual({ theme: 'mine' });
  });
});

describe('what goalseal 0.1.0 offered', () => {
  test('each command still has its exit code and its documented --json fields', { timeout: 240_000 }, () => {
    const results = collectJsonFields(restoreFormat1Home());
    expect(Object.keys(results)).toEqual(Object.keys(RELEASED.commands));
    for (const [command, { exitCode, fields }] of Object.entries(results)) {
      const expected = RELEASED.commands[command];
      const missingFields = expected.fields.split(' ').filter((field) => !fields.includes(field));
      expect.soft({ exitCode, missingFields }, command).toEqual({ exitCode: expected.exitCode, missingFields: [] });
    }
  });

  test('each MCP tool still takes its input keys, and requires no others', async () => {
    const tools = await collectMcpTools(restoreFormat1Home());
    for (const [name, { keys, required }] of Object.entries(RELEASED.tools)) {
      expect(tools[name]?.keys, name).toEqual(expect.arrayContaining(keys));
      expect(required, name).toEqual(expect.arrayContaining(tools[name].required));
    }
  });
});

describe('the migration to format 2', () => {
  function inspectLedger(home: StoredHome, fileName?: string) {
    const connection = home.connect(fileName);
    const sql = `SELECT user_version AS format, integrity_check AS integrity, (SELECT group_concat(hash) FROM events) AS hashes
      FROM pragma_user_version, pragma_integrity_check`;
    const summary = { ...connection.prepare(sql).get() };
    connection.close();
    return summary;
  }

  /** Padded, so that the backup lasts long enough for processes to overlap with it. */
  function createLargeHome() {
    const home = restoreFormat1Home();
    const connection = home.connect();
    connection.exec("INSERT INTO blobs VALUES ('padding', zeroblob(20000000))");
    connection.close();
    return { home, original: inspectLedger(home), options: { cwd: home.getRoot('done'), env: home.env } };
  }

  test('is made once when several processes open the ledger at the same time', async () => {
    const { home, original, options } = createLargeHome();
    const runList = () => promisify(execFile)(process.execPath, [CLI, 'list', '--json'], options);
    const results = await Promise.all(Array.from({ length: 6 }, runList));
    expect(results.map(({ stdout }) => JSON.parse(stdout)[0].status)).toEqual(Array(6).fill('done'));
    expect(inspectLedger(home)).toEqual({ ...original, format: FORMAT });
    expect(inspectLedger(home, BACKUP_NAME)).toEqual(original);
  });

  test.each([`${BACKUP_NAME}.tmp`, BACKUP_NAME])('loses nothing to a kill -9 when %s appears', async (fileName) => {
    const { home, original, options } = createLargeHome();
    const watcher = watch(home.stateDirectory, (_, name) => name === fileName && child.kill('SIGKILL'));
    const child = spawn(process.execPath, [CLI, 'list'], { ...options, stdio: 'ignore' });
    await once(child, 'close');
    watcher.close();
    expect(inspectLedger(home)).toEqual({ ...original, format: expect.toBeOneOf([1, FORMAT]) });
    expect(home.runJson('done', 'list').output).toMatchObject([{ status: 'done' }]);
    expect(inspectLedger(home)).toEqual({ ...original, format: FORMAT });
    expect(readdirSync(home.stateDirectory).filter((name) => name.includes('.bak'))).toEqual([BACKUP_NAME]);
    expect(inspectLedger(home, BACKUP_NAME)).toEqual(original);
  });
});
