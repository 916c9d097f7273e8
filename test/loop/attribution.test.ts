import { expect, test } from 'vitest';
import { getCommandEffect } from '../../src/loop/attribution/command-effect.ts';
import { attributeFile, buildTimeline } from '../../src/loop/attribution/timeline.ts';

function createCall(id, kind, paths, startedAt, finishedAt, changedAt = [0]) {
  return [
    { type: 'call_started', id, kind, paths, changedAt, at: startedAt },
    { type: 'call_finished', id, at: finishedAt },
  ];
}

const RECORDS = [
  ...createCall('1', 'edit', ['edited.js'], 2000, 2100),
  ...createCall('2', 'edit', ['shared.js'], 3000, 3100, [2500]),
  ...createCall('3', 'simple', ['named.js'], 4000, 4100),
  ...createCall('4', 'opaque', [], 5000, 6000),
];
const CRASH = [
  { type: 'runner_died', at: 8000 },
  { type: 'agent_ended', at: 8100 },
];

function attribute(records, path, changedAt, overrides = {}, lastHeartbeatAt?) {
  const file = { path, change: 'changed', changedAt, createdAt: 0, inode: 1, ...overrides };
  return attributeFile(buildTimeline(records, 1000, lastHeartbeatAt), file);
}

test.each([
  ['edited.js', 2050, {}, 'agent'],
  ['edited.js', 2500, {}, 'contested'],
  ['edited.js', 5500, {}, 'unknown'],
  ['edited.js', 7001, { change: 'removed' }, 'agent'],
  ['shared.js', 3050, {}, 'contested'],
  ['src/named.js', 4050, {}, 'agent'],
  ['other.js', 2050, {}, 'user'],
  ['other.js', 4050, {}, 'contested'],
  ['other.js', 5500, {}, 'unknown'],
  ['other.js', 5500, { change: 'added', createdAt: 2500 }, 'contested'],
  ['other.js', 7001, {}, 'user'],
  ['other.js', 500, { change: 'added' }, 'unknown'],
  ['other.js', 2500, { change: 'removed' }, 'user'],
  ['other.js', 7001, { change: 'removed' }, 'unknown'],
])('%s, changed at %i with %j, is attributed to %s', (path, changedAt, overrides, expected) => {
  expect(attribute(RECORDS, path, changedAt, overrides)).toBe(expected);
});

test("without tool events, only what changes after the agent has ended is the user's", () => {
  expect([attribute(CRASH, 'a', 2500), attribute(CRASH, 'a', 8050), attribute(CRASH, 'a', 8200)]).toEqual([
    'unknown',
    'unknown',
    'user',
  ]);
});

test('if the watchdog died too, what changed after the last heartbeat is contested', () => {
  expect([attribute([], 'a', 2500, {}, 3000), attribute([], 'a', 3500, {}, 3000)]).toEqual(['unknown', 'contested']);
});

test.each([
  ['cat a | grep b 2>&1 && git status', { kind: 'simple', paths: [], isBackground: false, movesHead: false }],
  [`/bin/bash -c "echo 'a & b' > src/a.js"`, { kind: 'simple', paths: ['src/a.js'] }],
  ['sed -i s/a/b/ a.js; npm test', { kind: 'opaque', paths: ['a.js'] }],
  ['rm *.js', { kind: 'opaque', paths: [] }],
  ['echo a > "$TARGET"', { kind: 'opaque', paths: [] }],
  ['(sleep 1; touch a) &', { kind: 'opaque', isBackground: true }],
  ['git -C . commit -am Work', { kind: 'opaque', movesHead: true }],
])('the effect of %s', (command, expected) => {
  expect(getCommandEffect('/project', '/project', command)).toMatchObject(expected);
});
