import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { findDeniedAccess } from '../../src/checks/denied-access.ts';
import { appendToList } from '../../src/goal/yaml/append.ts';
import { listWithheldVariables } from '../../src/guard/withheld-variables.ts';
import { resolveAccess } from '../../src/process/access.ts';
import { createConfinement } from '../../src/process/confinement/confinement.ts';
import { encodeDnsResponse, parseDnsQuestion } from '../../src/process/network/dns.ts';
import { parseListeners } from '../../src/process/network/loopback-listeners.ts';
import { NetworkPolicy, parseDestinations } from '../../src/process/network/policy.ts';
import { seatbelt } from '../../src/process/sandbox.ts';
import { project } from '../support/project.ts';

const SECRET = 'made-up-7f3a9c51e2';
const SEEDED = { seed: 15, numRuns: 300 };

function confine(homeFiles: Record<string, string>, variables = {}, allowances = {}) {
  const scratch = project(
    Object.fromEntries(Object.entries(homeFiles).map(([name, text]) => [`../a hôme/${name}`, text])),
  );
  const env = { ...scratch.env, ...variables };
  const request = { sandbox: seatbelt, root: scratch.root, env };
  const create = () =>
    createConfinement({ ...request, allowances: { hosts: [], variables: [], paths: [], ...allowances } });
  return { scratch, env, create, confinement: create() };
}

test("secret variables are withheld, except a local database's login and those that are allowed", () => {
  const kept = {
    DATABASE_URL: `postgres://app:${SECRET}@localhost:5432/app`,
    SOCKET_URL: `postgresql://app:${SECRET}@/app?host=/var/run/postgresql`,
    REDIS_URL: `redis://:${SECRET}@127.0.0.1`,
    MYSQL_DSN: `app:${SECRET}@tcp(127.0.0.1:3306)/app`,
    PGHOST: 'localhost',
    PGPASSWORD: SECRET,
    ALLOWED_TOKEN: SECRET,
    DB_HOST: 'db.example.test',
  };
  const withheld = {
    DB_PASSWORD: SECRET,
    GITHUB_TOKEN: SECRET,
    LOOKALIKE_URL: `postgres://app:${SECRET}@localhost.example.test/app`,
    OVERRIDDEN_URL: `postgres://app:${SECRET}@localhost/app?host=db.example.test`,
    SSH_AUTH_SOCK: '/tmp/agent',
  };
  expect(listWithheldVariables({ ...kept, ...withheld }, ['ALLOWED_TOKEN'])).toEqual(Object.keys(withheld));
});

test.each([
  [
    '.npmrc',
    `init-author-url=https://other.test\n@a:registry=https://mirror.test/\n//mirror.test/:_authToken=${SECRET}`,
  ],
  ['.yarnrc', `registry "https://mirror.test"\n"//mirror.test/:_authToken" "${SECRET}"`],
  ['.yarnrc.yml', `npmRegistryServer: "https://mirror.test"\nnpmAuthToken: ${SECRET}`],
  [
    '.config/pip/pip.conf',
    `[global]\n# index-url = https://other.test\nextra-index-url =\n  https://me:${SECRET}@mirror.test/simple`,
  ],
  ['.cargo/config.toml', `[registries.own]\nindex = "sparse+https://mirror.test/"\ntoken = "${SECRET}"`],
  ['.config/go/env', `GOPROXY=https://me:${SECRET}@mirror.test,direct`],
  [
    '.m2/settings.xml',
    `<settings xmlns="https://other.test"><server><password>${SECRET}</password></server><mirror><url>https://mirror.test/m2</url></mirror></settings>`,
  ],
])('the registry in ~/%s is allowed, and the file is shown without its credentials', (name, text) => {
  const { scratch, confinement } = confine({ [name]: text });
  const { content } = confinement.replacedFiles.find(({ path }) => path === scratch.path(`../a hôme/${name}`));
  expect(content).toContain('mirror.test');
  expect(content).not.toContain(SECRET);
  expect(['mirror.test', 'other.test'].map((host) => confinement.network.isAllowed({ host, port: 443 }))).toEqual([
    true,
    false,
  ]);
});

test.skipIf(process.platform === 'win32')('a link that a command made exposes nothing that is hidden', () => {
  const { scratch, env, create } = confine({ '.aws/credentials': `token=${SECRET}\nrest`, '.gradle/caches': '' });
  const [aws, gradle] = [`${env.HOME}/.aws`, `${env.HOME}/.gradle`];
  symlinkSync(`${aws}/credentials`, `${gradle}/gradle.properties`);
  symlinkSync(`${aws}/credentials`, scratch.path('bin'));
  env.PATH = scratch.path('bin');
  const { rules, replacedFiles } = create();
  const writable = [gradle, scratch.root].map((path) => ({ path, mode: 'write' }));
  const resolved = resolveAccess([...rules, ...writable, ...replacedFiles.map((file) => ({ ...file, descriptor: 5 }))]);
  expect(resolved.filter(({ path }) => path.startsWith(aws))).toEqual([
    { path: aws, mode: 'hide' },
    { path: `${aws}/credentials`, mode: 'hide' },
  ]);
});

test('a policy allows loopback and its destinations, but not the proxy or Docker on loopback', () => {
  const destinations = ['*.example.test', 'db.test:5432', 'localhost:2376'].flatMap(parseDestinations);
  const policy = new NetworkPolicy(destinations, { https_proxy: 'localhost:3128', NO_PROXY: '.example.test' });
  const allowed = ['a.example.test', 'db.test:5432', 'localhost:5432', '[::1]:80', 'localhost:2376'];
  const denied = [
    'example.test',
    'a.b.example.test',
    'a.example.test:22',
    'db.test',
    'localhost:3128',
    'localhost:2375',
  ];
  expect([...allowed, ...denied].filter((host) => policy.allowsHost(host))).toEqual(allowed);
  const getProxyPort = (host: string) => policy.getUpstreamProxy({ host, port: 443 }, 'https')?.port;
  expect(['db.test', 'a.example.test', 'localhost'].map(getProxyPort)).toEqual(['3128', undefined, undefined]);
});

test('the macOS profile hides files and sockets, and allows only loopback', () => {
  const { scratch, confinement } = confine({ '.netrc': SECRET });
  const argv = seatbelt.wrap('true', scratch.root, confinement.rules, { offline: true, deniedPorts: [3128] });
  const parameter = argv.find((word) => word.endsWith(`=${scratch.env.HOME}/.netrc`)).split('=')[0];
  expect(argv[2]).toContain(`(deny file-read-data file-write* (subpath (param "${parameter}")))`);
  expect(argv[2]).toContain(`(deny network-outbound (remote unix-socket (subpath (param "${parameter}"))))`);
  expect(argv[2]).toContain(
    '(deny network-outbound)\n(allow network-outbound (remote ip "localhost:*"))\n(deny network-outbound (remote ip "localhost:3128"))',
  );
});

test.each([
  ['Error: connect ENETUNREACH 192.0.2.7:8080', [], { 'allow-net': ['192.0.2.7:8080'] }],
  ['OSError: [Errno 101] Network is unreachable', [], { 'allow-net': ['*'] }],
  ["HTTPConnectionPool(host='api.test', port=8080)", ['api.test', 'api.test.lan'], { 'allow-net': ['api.test:8080'] }],
  ['ssh: Could not resolve hostname git.test', ['git.test'], { 'allow-net': ['git.test:22'] }],
  ['connect ECONNREFUSED 127.77.0.1:9000 (granted.test:9000)', [], { 'allow-net': ['granted.test:9000'] }],
  ['Unable to locate credentials', [], { 'allow-read': ['~/.aws'] }],
  ['npm error code E401', [], { 'allow-read': ['~/.npmrc'] }],
  ["KeyError: 'SERVICE_TOKEN'", [], { 'allow-env': ['SERVICE_TOKEN'] }],
  ['expected status code 200 to be 401, in .npmrc', ['nowhere.invalid'], {}],
])('the output "%s" names what the check lacked', (output, blockedHosts, expected) => {
  const files = { '.aws/credentials': SECRET, '.npmrc': `_authToken=${SECRET}` };
  const { env, confinement } = confine(files, { SERVICE_TOKEN: SECRET }, { hosts: ['granted.test'] });
  expect(findDeniedAccess(confinement, env, { source: 'npm test', output, blockedHosts })).toEqual(expected);
});

test('only listeners that accept on loopback are mirrored', () => {
  const rows = ['0100007F:1538 0A', '070200C0:0050 0A', '0100007F:9C40 01', `${'0'.repeat(24)}01000000:18EB 0A`];
  const table = rows.map((row, index) => `  ${index}: ${row.replace(' ', ' 00000000:0000 ')} 0`).join('\n');
  expect(parseListeners(table)).toEqual([
    { host: '127.0.0.1', port: 5432 },
    { host: '::1', port: 6379 },
  ]);
});

test('a DNS response repeats the id and question of any query that parses', () => {
  const labels = fc.array(fc.stringMatching(/^[a-z\d-]{1,63}$/), { minLength: 1, maxLength: 3 });
  const encodeQuery = (name: string[]) =>
    Buffer.from([
      7,
      9,
      ...Array(10).fill(0),
      ...name.flatMap((label) => [label.length, ...Buffer.from(label)]),
      0,
      0,
      1,
      0,
      1,
    ]);
  fc.assert(
    fc.property(labels, fc.nat(), (name, cut) => {
      const query = encodeQuery(name);
      const response = encodeDnsResponse(parseDnsQuestion(query), '127.77.0.1');
      expect(parseDnsQuestion(response).name).toBe(name.join('.'));
      expect([...response.subarray(0, 2), ...response.subarray(-4)]).toEqual([7, 9, 127, 77, 0, 1]);
      expect(parseDnsQuestion(query.subarray(0, cut % query.length))).toBeNull();
    }),
    SEEDED,
  );
});

test('appending to a YAML list changes nothing else, and keeps comments', () => {
  const lists = [
    '',
    'list: []\n',
    'list: [a] # note\n',
    'list:\n  - a # note\n',
    'list:\n- "a"\n',
    'list:\n  - >-\n    a\n',
  ];
  const sources = fc
    .tuple(
      fc.constantFrom(...lists),
      fc.constantFrom('', 'last: 1', 'last: |\n  text\n', 'last: 1\n...\n'),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(([list, rest, lineEnd]) => `# note\nfirst: 1\n${list}${rest}`.replaceAll('\n', lineEnd));
  fc.assert(
    fc.property(
      fc.oneof(sources, fc.constant('{"first": 1}')),
      fc.array(fc.string(), { minLength: 1 }),
      (source, values) => {
        const [before, edited] = [parse(source), appendToList(source, 'list', values)];
        expect(parse(edited)).toEqual({ ...before, list: [...(before.list ?? []), ...values] });
        expect(edited.split('# note').length).toBeGreaterThanOrEqual(source.split('# note').length);
      },
    ),
    SEEDED,
  );
});
