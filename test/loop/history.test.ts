import { readdirSync, rmSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { traceView } from '../../src/cli/views/trace.ts';
import { exportTrace, sendTrace } from '../../src/operations/inspecting/export-trace.ts';
import { list } from '../../src/operations/inspecting/status.ts';
import { brief, trace } from '../../src/operations/inspecting/trace.ts';
import { direct } from '../support/direct.ts';
import { report } from '../support/goals.ts';
import { web } from '../support/web.ts';

function trailOf({ scratch }) {
  const names = readdirSync(scratch.path('goals/goal'), { recursive: true }).map(String).sort();
  return Object.fromEntries(
    names.flatMap((name) => (name.endsWith('.md') ? [[name, scratch.read(`goals/goal/${name}`)]] : [])),
  );
}

test('the trace, the brief and the trail tell each iteration, and a lost trail comes back the same', async () => {
  const contract = {
    sources: [{ id: 'log', files: 'log/*' }],
    criteria: [
      { id: 'note', file: 'note.md' },
      { id: 'sent', action: 'send' },
    ],
    actions: [{ id: 'send', run: 'true', needs: ['note'], outward: true, undo: 'true' }],
  };
  const goal = await direct(contract, { 'log/<b>pump.txt': 'It leaks. ```\n# Heading' });
  await goal.run('echo Noted. > note.md');

  const first = trace(goal.here, { iteration: 1 });
  expect(traceView(first)).toMatch(
    new RegExp(
      `${first.signals[0]?.id}: log/<b>pump[^]*← ${first.signals[0]?.id}[^]*agent → send[^]*changed note.md[^]*note  met`,
    ),
  );
  expect(trace(goal.here, {})).toMatchObject({ iteration: 2, act: null, standing: { reason: 'approval' } });
  expect(() => trace(goal.here, { iteration: 3 })).toThrow('goal has no iteration 3.');
  expect(brief(goal.here).markdown).toMatch(/- log\/\\<b\\>pump[\s\S]*changed note.md[\s\S]*waits for approval/);
  expect([await list(goal.here, ['active']), await list(goal.here, ['done', 'stalled'])]).toMatchObject([[{}], []]);

  await goal.approve();
  await goal.run();
  const trail = trailOf(goal);
  expect(trail['actions/0002.md']).toContain('The outward action send, approved by tester, finished');
  expect(Object.values(trail).join()).toContain('````text\nIt leaks. ```');
  expect(goal.events('turn_finished').map(({ result }) => result.changed.paths)).toEqual([['note.md'], []]);
  for (const name of ['.trail', ...Object.keys(trail)]) rmSync(goal.scratch.path(`goals/goal/${name}`));
  await goal.run();
  expect(trailOf(goal)).toEqual(trail);
});

test('an export has stable ids and no content unless asked, and reaches an endpoint with its credentials', async () => {
  const goal = await direct(
    { criteria: [{ id: 'note', file: 'note.md' }], sources: [{ id: 'log', files: 'log' }] },
    { log: 'Private words' },
  );
  await goal.run('true', `echo Private words; echo . > note.md; ${report({ tokens: 70 })}`);
  const spansIn = (otlp) => otlp.resourceSpans[0].scopeSpans[0].spans;
  const attributeOf = (span, key) => span.attributes.find((attribute) => attribute.key === key)?.value;
  const spans = spansIn(exportTrace(goal.here, { format: 'otel-genai' }));
  expect(spans.map(({ name }) => name)).toEqual([
    'invoke_workflow goal',
    'observe',
    'orient',
    'decide',
    'invoke_agent command',
    'check note',
  ]);
  expect(new Set(spans.slice(1).map(({ parentSpanId }) => parentSpanId))).toEqual(new Set([spans[0].spanId]));
  expect([attributeOf(spans[4], 'goalseal.usage.tokens'), attributeOf(spans[4], 'goalseal.usage.usd')]).toEqual([
    { intValue: '70' },
    undefined,
  ]);
  for (const format of ['otel-genai', 'langfuse', 'raw'] as const) {
    const text = (content) => JSON.stringify(exportTrace(goal.here, { format, all: true, content }));
    expect([/Private|Make it so/.test(text(false)), text(true).includes('Private words')]).toEqual([false, true]);
  }

  const bodies = [];
  const server = await web({
    '/otel/v1/traces': async (response, request) => response.end(void bodies.push(await json(request))),
  });
  Object.assign(goal.scratch.env, { LANGFUSE_PUBLIC_KEY: 'pk', LANGFUSE_SECRET_KEY: 'sk' });
  expect(await sendTrace(goal.here, { format: 'langfuse', all: true }, `${server.url}/otel/`)).toMatchObject({
    traces: 2,
  });
  expect(server.requests[0]?.headers.authorization).toBe('Basic cGs6c2s=');
  expect(
    spansIn(bodies[0])
      .slice(-6)
      .map(({ spanId }) => spanId),
  ).toEqual(spans.map(({ spanId }) => spanId));
  await expect(sendTrace(goal.here, { format: 'langfuse' }, server.url)).rejects.toThrow(/HTTP status 404/);
});
