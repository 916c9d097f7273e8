import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { visitOf } from '../../src/mcp/caller.ts';
import { fake } from '../support/secrets.ts';
import { begun, hook } from './support.ts';

const SECRET = fake.githubToken;

test("neither a call's input nor the agent's last message is stored, and both still serve", async () => {
  const { scratch, talk } = await begun();
  const home = scratch.env.GOALSEAL_HOME as string;
  const cursor = (hook_event_name: string, fields: object) =>
    hook(scratch, 'cursor', { conversation_id: talk.id, cwd: scratch.root, hook_event_name, ...fields });
  await cursor('preToolUse', { tool_name: 'MCP:update_goal', tool_input: { status: 'blocked', reason: SECRET } });
  await cursor('afterAgentResponse', { text: `Is ${SECRET} the right token?` });

  const files = readdirSync(home, { recursive: true }).map((name) => join(home, String(name)));
  expect(files.filter((path) => statSync(path).isFile() && readFileSync(path).includes(SECRET))).toEqual([]);

  writeFileSync(join(home, 'tickets', `${Date.now()}-torn`), '');
  const callerOf = (input: object) => visitOf({ home, cwd: scratch.root }, 'update_goal', input)?.host;
  expect(callerOf({ status: 'blocked', reason: 'Another.' })).toBe('mcp');
  expect(callerOf({ reason: SECRET, status: 'blocked' })).toBe('cursor');
  expect((await cursor('stop', { status: 'completed' })).followup_message).toBeUndefined();
  expect((await cursor('stop', { status: 'completed' })).followup_message).toContain('Keep going');
});

test('a hook that cannot note that it fired still denies', async () => {
  const { scratch, talk } = await begun();
  const marks = join(scratch.env.GOALSEAL_HOME as string, 'hooks');
  rmSync(marks, { recursive: true });
  writeFileSync(marks, '');
  expect(await talk.denial('Bash', { command: 'goalseal sign' })).toContain('Only a person');
});
