import { expect, test } from 'vitest';
import { connect } from '../support/mcp.ts';
import { project } from '../support/project.ts';

test('the official client lists the tools in at most 10 KB, and calls them', async () => {
  const scratch = project();
  const { client, call } = await connect(scratch);
  const listed = await client.listTools();

  expect(listed.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['memory', 'index']));
  expect(Buffer.byteLength(JSON.stringify(listed.tools))).toBeLessThanOrEqual(10_000);

  await call('memory', { command: 'create', path: '/memories/fares.md', file_text: 'Fares are in cents.' });
  expect((await call('memory', { command: 'view', path: '/memories/fares.md' })).text).toContain('in cents');
  expect(await call('memory', { command: 'burn' })).toMatchObject({ isError: true });
  await expect(call('no_such_tool')).rejects.toThrow('There is no tool no_such_tool');
});
