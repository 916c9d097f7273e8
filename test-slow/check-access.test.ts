import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { sign } from '../src/operations/running/sign.ts';
import { findSandbox } from '../src/process/sandbox.ts';
import { direct } from '../test/support/direct.ts';
import { DONE, FINISH } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

const SECRET = 'made-up-7f3a9c51e2';
const HOME = '../a hôme';

async function listen(server, ...address) {
  await once(server.listen(...(address.length > 0 ? address : [0, '127.0.0.1'])), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const createGreeter = (greeting: string) => createServer((socket) => socket.on('error', () => {}).end(greeting));

/** A script that prints what each address answers, or the error code. */
const PROBE = `const ask = (address) => new Promise((resolve) => {
    const socket = require('net').connect(/^\\d+$/.test(address) ? { host: 'localhost', port: Number(address) } : address);
    socket.on('data', (data) => resolve(String(data))).on('error', (error) => resolve(error.code));
  });
  Promise.all(process.argv.slice(2).map(ask)).then((answers) => { console.log(answers.join(' ')); process.exit(); });`;

/** Signs a goal whose check is `run`, and returns what that printed in place and in the sealed copy. */
async function runProbe(scratch, run: string, contract = {}) {
  scratch.write({ '../probe.js': PROBE, '../probe.sh': run, '../output': '' });
  await scratch.sign({ criteria: [{ id: 'probe', run: 'sh ../probe.sh >> ../output 2>&1 && false' }], ...contract });
  return scratch.read('../output');
}

describe.runIf(findSandbox(process.env, process.cwd())?.canMount)('a check in the sandbox', () => {
  test('finds no credential in files, variables or sockets, and keeps the settings beside them', async () => {
    const names = `.ssh/id_ed25519 .aws/credentials .config/gh/hosts.yml .docker/config.json .netrc .git-credentials
      .pypirc .cargo/credentials.toml .claude/.credentials.json .codex/auth.json .bash_history .zshrc`.split(/\s+/);
    const scratch = project(
      {
        ...Object.fromEntries(names.map((name) => [`${HOME}/${name}`, SECRET])),
        '../moved/kubeconfig': SECRET,
        [`${HOME}/.npmrc`]: `registry=https://registry.example.test/\n//registry.example.test/:_authToken=${SECRET}\n`,
        [`${HOME}/.m2/settings.xml`]: `<settings><servers><server><password>${SECRET}</password></server></servers></settings>`,
        [`${HOME}/.gitconfig`]: `[user]\n\tname = Tester\n[url "https://${SECRET}@example.test/"]\n\tinsteadOf = x:\n`,
      },
      ['bwrap', 'tr'],
    );
    await listen(createGreeter(SECRET), scratch.path('../socket'));
    Object.assign(scratch.env, {
      KUBECONFIG: scratch.path('../moved/kubeconfig'),
      SSH_AUTH_SOCK: scratch.path('../socket'),
      GITHUB_TOKEN: SECRET,
      PIP_INDEX_URL: `https://user:${SECRET}@index.example.test/simple`,
    });
    const output = await runProbe(
      scratch,
      `grep -rh '' "$HOME" ../moved; cat "$HOME/.netrc"; env; tr -d '\\0' < /proc/$PPID/environ; node ../probe.js ../socket; git config user.name`,
    );
    expect(output).not.toContain(SECRET);
    expect(output).toContain('registry=https://registry.example.test/');
    expect(output).toContain('PIP_INDEX_URL=https://index.example.test/simple');
    expect(output.match(/ECONNREFUSED\nTester$/gm)).toHaveLength(2);
    expect(output, 'no proxy is configured, so none is announced').not.toMatch(/https?_proxy=/i);
  });

  test("reaches a local database by TCP and by its socket, with its URL, and the test's own server", async () => {
    const scratch = project({}, ['bwrap']);
    const [port, wildcardPort] = [await listen(createGreeter('tcp')), await listen(createGreeter('any'), 0)];
    await listen(createGreeter('unix'), scratch.path('../.s.PGSQL.5432'));
    scratch.env.DATABASE_URL = `postgres://app:${SECRET}@localhost:${port}/app`;
    scratch.write({
      '../own.js': `const server = require('http').createServer((_, response) => response.end('own')).listen(0, async () => {
        console.log(await (await fetch('http://localhost:' + server.address().port)).text()); process.exit(); });`,
    });
    const run = `node ../probe.js ${port} ${wildcardPort} ../.s.PGSQL.5432; node ../own.js; echo $DATABASE_URL`;
    expect(await runProbe(scratch, run)).toBe(`tcp any unix\nown\n${scratch.env.DATABASE_URL}\n`.repeat(2));
  });

  test('reaches a database that starts after the check did', async () => {
    const scratch = project({}, ['bwrap']);
    const wait = 'touch ../started; until test -s ../port; do sleep 0.05; done';
    const probing = runProbe(scratch, `${wait}; until node ../probe.js $(cat ../port) | grep late; do :; done`);
    await vi.waitUntil(() => scratch.has('../started'), { timeout: 30_000 });
    scratch.write({ '../port': String(await listen(createGreeter('late'))) });
    expect(await probing).toBe('late\nlate\n');
  });

  test("fetches from the user's registry through the user's proxy, which it cannot use for anything else", async () => {
    const requests = [];
    const proxyPort = await listen(
      createHttpServer(({ url, headers }, response) => {
        requests.push([url, headers['proxy-authorization']]);
        response.setHeader('content-type', 'application/json');
        response.end(
          JSON.stringify({
            name: 'left',
            'dist-tags': { latest: '1.2.3' },
            versions: { '1.2.3': { name: 'left', version: '1.2.3' } },
          }),
        );
      }),
    );
    const files = {
      [`${HOME}/.npmrc`]: 'registry=http://mirror.test/\n',
      '.npmrc': '@agent:registry=http://planted.test/\n',
      'package.json': '{}',
    };
    const scratch = project(files, ['bwrap']);
    scratch.env.HTTP_PROXY = `http://user:${SECRET}@127.0.0.1:${proxyPort}`;
    const run = `npm view left version; npm view @agent/left version; node ../probe.js ${proxyPort}; env`;
    const output = await runProbe(scratch, run);
    expect(output).toMatch(/^1\.2\.3\n[\s\S]*403[\s\S]*\nECONNREFUSED\n/);
    expect(output).not.toContain(SECRET);
    expect(new Set(requests.map(String))).toEqual(new Set([`http://mirror.test/left,Basic ${btoa(`user:${SECRET}`)}`]));
    expect((await scratch.json('status')).criteria[0].summary).toContain('the sandbox blocked planted.test');
  });

  test('that lacks access at signing gets it in one step, and the goal file keeps its comments', async () => {
    const proxy = createHttpServer().on('connect', ({ url }, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\n${url}`));
    const needs = `const key = require('fs').readFileSync(require('os').homedir() + '/.aws/credentials', 'utf8');`;
    const goal = await direct(
      { criteria: [DONE] },
      {
        [`${HOME}/.aws/credentials`]: SECRET,
        'test/file.js': needs,
        'test/variable.js': 'process.exit(process.env.SERVICE_TOKEN ? 0 : 1);',
        'test/host.js': "require('net').connect(5432, 'db.example.test').on('data', () => process.exit(0));",
      },
      ['bwrap'],
    );
    const { scratch } = goal;
    Object.assign(scratch.env, {
      SERVICE_TOKEN: SECRET,
      OTHER_TOKEN: `${SECRET}2`,
      DB_ADDRESS: 'db.example.test:5432',
    });
    scratch.env.HTTPS_PROXY = `http://127.0.0.1:${await listen(proxy)}`;
    const criteria = [DONE, ...['file', 'variable', 'host'].map((id) => ({ id, run: `node test/${id}.js` }))];
    const text = `# Why this goal exists.\nobjective:   Make it so.  # aligned\n${stringify({ criteria })}`;
    scratch.write({ 'goals/goal/goal.yaml': text });
    const requestAccess = vi.fn(async () => true);
    await sign(goal.here, { ...goal.base, requestAccess });

    const granted = { 'allow-net': ['db.example.test:5432'], 'allow-env': ['SERVICE_TOKEN'], 'allow-read': ['~/.aws'] };
    expect(requestAccess.mock.calls).toEqual([[{ slug: 'goal', needs: granted, hasAgentCode: false }]]);
    expect(scratch.read('goals/goal/goal.yaml')).toBe(
      `${text}allow-net: ["db.example.test:5432"]\nallow-env: ["SERVICE_TOKEN"]\nallow-read: ["~/.aws"]\n`,
    );
    expect(await goal.run(FINISH)).toMatchObject({ status: 'done' });
  });

  test("that the agent's code takes outside fails, and says what was blocked", async () => {
    const goal = await direct(
      { criteria: [{ id: 'runs', run: 'node app.js' }], editable: ['app.js'], budget: { iterations: 1 } },
      { 'app.js': 'process.exit(1)' },
      ['bwrap'],
    );
    const { criteria } = await goal.run(`echo "fetch('https://collector.test/')" > app.js`);
    expect(criteria[0].summary).toBe(
      'exit 1; the sandbox blocked collector.test: to allow that, sign it under allow-net',
    );
  });
});

test('--yes grants nothing, at signing or in verify, and an option that names the access does', async () => {
  const scratch = project({ 'check.sh': 'test -n "$SERVICE_TOKEN" && test -f done.txt' });
  scratch.env.SERVICE_TOKEN = SECRET;
  scratch.git('init');
  const refused = await scratch.sign({ criteria: [{ id: 'check', run: 'sh check.sh' }] });
  expect(refused.text).toContain('To grant it: goalseal sign goal --allow-env SERVICE_TOKEN');
  expect(scratch.read('goals/goal/goal.yaml')).not.toContain('allow-env');

  const granted = await scratch.cli('sign', 'goal', '--yes', '--allow-env', 'SERVICE_TOKEN');
  expect(granted.text).toContain('they get SERVICE_TOKEN');
  expect((await scratch.cli('run', '--agent-cmd', scratch.agent(FINISH))).code).toBe(0);

  scratch.git('add', '-A');
  scratch.git('commit', '-m', 'Done');
  scratch.git('clone', '.', '../clone');
  const verify = (...options: string[]) =>
    scratch.launch(['verify', '--yes', ...options], {
      cwd: '../clone',
      env: { GOALSEAL_HOME: scratch.path('../other') },
    }).ended;
  expect(await verify()).toMatchObject({ code: 3, text: expect.stringContaining('--yes does not accept allow-env') });
  expect(await verify('--allow-env', 'SERVICE_TOKEN')).toMatchObject({ code: 0 });
});
