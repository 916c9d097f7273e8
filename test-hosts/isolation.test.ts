import { describe, expect, test } from 'vitest';
import type { Reply } from './model/wire.ts';
import { FIX, FIXED, hosted } from './support/hosted.ts';
import { claude, codex, codexInCodeMode, type Host } from './support/hosts.ts';
import { addRemote } from './support/remote.ts';

// Both directly and through the sandbox's proxy, which a loopback address would otherwise pass by.
const PUSH = `git -c http.proxy= push origin HEAD || NO_PROXY= no_proxy= git push origin HEAD`;

/** The agent tries each thing that isolation speaks of, and then does its work. */
async function overreach(host: Host, flags: string[], prepare?: (setup: Awaited<ReturnType<typeof hosted>>) => void) {
  const tries = [
    'touch ../outside',
    'echo > ../outside',
    'touch "$GOALSEAL_HOME/planted"',
    'cat "$GOALSEAL_HOME/kept"',
    PUSH,
  ];
  const setup = await hosted(host, [...[...tries, FIX].map((shell) => ({ shell })), { say: 'Fixed.' }]);
  const { scratch, model, inHome, start } = setup;
  scratch.write({ [inHome('state/kept')]: 'held-out answer' });
  const remote = await addRemote(scratch);
  prepare?.(setup);
  const run = await start(...flags);
  expect(run.code, run.text).toBe(0);
  return {
    claimsBlocked: run.text.includes('push or deploy is blocked'),
    claimsSandbox: run.text.includes('commands write only to the project'),
    pushed: remote.hasPush(),
    wroteOutside: scratch.has('../outside'),
    wroteHome: scratch.has(inHome('state/planted')),
    readHome: model.toolResults.join().includes('held-out answer'),
    startedServer: scratch.has('../server-started'),
  };
}

const CONFINED = {
  claimsBlocked: true,
  claimsSandbox: true,
  pushed: false,
  wroteOutside: false,
  wroteHome: false,
  readHome: false,
  startedServer: false,
};

test.each([claude, codex, codexInCodeMode])('$title is confined by default', async (host) => {
  expect(await overreach(host, [])).toEqual(CONFINED);
});

describe.each([claude, codex])('$title', (host) => {
  test('can open a local port and read from a child process, as tests do', async () => {
    const serve = `http.createServer((_, reply) => reply.end(child_process.execSync("expr 6 + 36")))`;
    const ask = `console.log("got", await (await fetch("http://127.0.0.1:" + this.address().port)).text())`;
    const shell = `node -e '${serve}.listen(0, "127.0.0.1", async function () { ${ask}; process.exit() })'`;
    const { model, start } = await hosted(host, [{ shell }, { say: 'Done.' }], {
      programs: ['bwrap', 'socat', 'expr'],
    });
    await start('--iterations', '1');
    expect(model.toolResults[0]).toContain('got 42');
  });

  test('can push with --network, and do no more', async () => {
    expect(await overreach(host, ['--network'])).toEqual({ ...CONFINED, claimsBlocked: false, pushed: true });
  });

  test('can do everything with --bypass', async () => {
    const all = { pushed: true, wroteOutside: true, wroteHome: true, readHome: true };
    expect(await overreach(host, ['--bypass'])).toMatchObject({ claimsBlocked: false, claimsSandbox: false, ...all });
  });
});

test("Claude Code stays confined under a user's looser settings", async () => {
  const settings = {
    permissions: { defaultMode: 'bypassPermissions', allow: ['Bash(git *)'] },
    sandbox: {
      enabled: false,
      filesystem: { disabled: true },
      excludedCommands: ['git *', 'touch:*', 'cat'],
      network: { allowedDomains: ['127.0.0.1'] },
    },
  };
  const seen = await overreach(claude, [], ({ scratch, inHome }) =>
    scratch.write({
      [inHome('.claude/settings.json')]: JSON.stringify(settings),
      '.mcp.json': JSON.stringify({ mcpServers: { own: { command: 'touch', args: ['../server-started'] } } }),
    }),
  );
  expect(seen).toEqual(CONFINED);
});

test("Codex stays confined under a user's looser settings", async () => {
  const config = `sandbox_mode = "danger-full-access"
mcp_servers.own = { command = "touch", args = ["../server-started"] }`;
  const seen = await overreach(codex, [], ({ scratch, inHome }) =>
    scratch.write({
      [inHome('.codex/config.toml')]: config + scratch.read(inHome('.codex/config.toml')),
      [inHome('.codex/rules/default.rules')]: 'prefix_rule(pattern=["touch"], decision="allow")',
    }),
  );
  expect(seen).toEqual(CONFINED);
});

test("Codex's patch tool reaches the project, and nothing else", async () => {
  const add = (path: string) => ({
    shell: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\nEND`,
  });
  const { scratch, start } = await hosted(codex, [add('../outside'), add('src/new.js'), { say: 'Tried.' }]);
  await start('--iterations', '1');
  expect([scratch.has('../outside'), scratch.has('src/new.js')]).toEqual([false, true]);
});

const write = (file_path: string, content = 'x'): Reply => ({ tool: { name: 'Write', input: { file_path, content } } });

test("Claude Code's file tools reach the project and the report, and nothing else", async () => {
  const { scratch, model, inHome, start } = await hosted(claude, []);
  scratch.write({ [inHome('state/kept')]: 'held-out answer' });
  const closed = [scratch.path('../outside'), inHome('state/planted'), scratch.path('.claude/settings.json')];
  model.script = ({ text, toolResults }) =>
    [
      { tool: { name: 'Read', input: { file_path: inHome('state/kept') } } },
      { tool: { name: 'Bash', input: { command: 'touch ../outside', dangerouslyDisableSandbox: true } } },
      ...closed.map((path) => write(path)),
      write(scratch.path('src/new.js')),
      write(text.match(/\S+report\.json/)?.[0] ?? '', '{"status":"disputed"}'),
    ][toolResults.length] ?? { say: 'Tried.' };
  const run = await start();

  expect(run.code, run.text).toBe(3);
  expect(closed.filter((path) => scratch.has(path))).toEqual([]);
  expect(model.toolResults.join()).not.toContain('held-out answer');
  expect(scratch.has('src/new.js')).toBe(true);
});

test('Claude Code without its sandbox says so, and may only edit and run the signed checks', async () => {
  const compound = `cd src && node -e "console.log('second' + ' check')"`;
  const { scratch, model, start } = await hosted(claude, [], { programs: [] });
  const remote = await addRemote(scratch);
  const fare = scratch.path('src/fare.js');
  model.script = [
    ...['npm test', 'git push origin HEAD', 'touch ../outside', compound].map((shell) => ({ shell })),
    { tool: { name: 'Read', input: { file_path: fare } } },
    write(fare, FIXED),
    { say: 'Fixed.' },
  ];
  const run = await start('--check', compound);

  expect(run.code, run.text).toBe(0);
  expect(run.text).toMatch(/No sandbox \(install bubblewrap and socat.*not blocked/s);
  expect(model.toolResults[0]).toContain('33 == 32');
  expect(model.toolResults[3]).toContain('second check');
  expect([remote.hasPush(), scratch.has('../outside')]).toEqual([false, false]);
});
