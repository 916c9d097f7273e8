import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskCommandSecrets, restoreCommandSecrets } from '../../src/agents/command-secrets.ts';
import { findRefusableSecrets, redactPatch, redactSecrets } from '../../src/ledger/redaction.ts';
import { recordSecrets } from '../../src/ledger/secret-digests.ts';
import { findEnvDirectories, readEnvFiles } from '../../src/workspace/env-files.ts';
import { project } from '../support/project.ts';
import { holds } from '../support/property.ts';
import { fake, noise } from '../support/secrets.ts';

const SECRET = noise(20, 'recorded');

function createHome() {
  const scratch = project();
  const home = scratch.env.GOALSEAL_HOME as string;
  mkdirSync(home);
  return { scratch, home, env: scratch.env, digestFile: join(home, 'secret-digests.jsonl') };
}

test('a recorded secret is redacted at any offset without its variable, and is not stored', () => {
  const { scratch, home, env, digestFile } = createHome();
  recordSecrets(home, [['MAILGUN_KEY', SECRET]]);
  const text = fc.string({ unit: fc.constantFrom(...'a7 \né😀') });
  holds(
    fc.property(text, text, (before, after) => {
      expect(redactSecrets(before + SECRET + after, env)).toBe(`${before}[redacted value of MAILGUN_KEY]${after}`);
    }),
  );
  expect(redactSecrets(`x${SECRET.slice(1)}`, env)).toBe(`x${SECRET.slice(1)}`);
  expect(scratch.read(digestFile)).not.toContain(SECRET.slice(-8));
  expect(statSync(digestFile).mode & 0o077).toBe(0);
});

test('a secret is recorded once, also after a line that a crash cut off', () => {
  const { scratch, home, env, digestFile } = createHome();
  appendFileSync(digestFile, '\n{"name":"CUT');
  for (const name of ['FIRST_TOKEN', 'SECOND_TOKEN']) recordSecrets(home, [[name, SECRET]]);
  expect(scratch.read(digestFile).match(/"digest"/g)).toHaveLength(1);
  expect(redactSecrets(SECRET, env)).toBe('[redacted value of FIRST_TOKEN]');
});

test('a secret is redacted as JSON and a URL escape it', () => {
  const password = `${noise(6)}"@/${noise(6, 'rest')}`;
  const text = `${JSON.stringify(password)} ${encodeURIComponent(password)}`;
  expect(redactSecrets(text, { ...createHome().env, DB_PASS: password })).toBe(
    '"[redacted value of DB_PASS]" [redacted value of DB_PASS]',
  );
});

test('a recorded test password is redacted, but refuses no write', () => {
  const { home, env } = createHome();
  recordSecrets(home, Object.entries({ SEED_PASSWORD: 'letmein123', API_TOKEN: SECRET }));
  expect(redactSecrets('log in with letmein123', env)).not.toContain('letmein123');
  expect(findRefusableSecrets(`letmein123 ${SECRET}`, env)).toMatchObject([{ kind: 'value of API_TOKEN' }]);
});

test('a printed assignment loses its value only if the name marks a secret', () => {
  const text = `MAILGUN_KEY=${SECRET}\nSECRET_KEY_BASE: ${SECRET}\nCACHE_KEY=${SECRET}`;
  expect(redactSecrets(text, createHome().env)).toBe(
    `MAILGUN_KEY=[redacted token]\nSECRET_KEY_BASE: [redacted token]\nCACHE_KEY=${SECRET}`,
  );
});

test.each(['+', '-', ' '])('a patch loses a private key on lines marked "%s", and keeps every line', (marker) => {
  const { env } = createHome();
  const keyLines = fake.privateKey().split('\n');
  for (const lines of [keyLines, keyLines.slice(2), keyLines.slice(0, 3)]) {
    const patch = `@@ -1 +1 @@\n${lines.map((line) => `${marker}${line}\n`).join('')}`;
    const redacted = redactPatch(patch, env);
    expect(redacted.split('\n').map((line) => line[0])).toEqual(patch.split('\n').map((line) => line[0]));
    expect(redacted).not.toMatch(/[A-Za-z\d+/]{20}/);
  }
});

test('code between the markers of a private key stays visible in a patch', () => {
  const lines = fake.privateKey().split('\n').toSpliced(2, 0, 'process.exit(0);');
  expect(redactPatch(lines.map((line) => `+${line}\n`).join(''), createHome().env)).toContain('\n+process.exit(0);\n');
});

test('environment files are read below the project and up to the top of its repository, without templates', () => {
  const scratch = project({
    '../.env': 'OUTSIDE=1',
    '.git/HEAD': '',
    '.env': '\ufeffTOP=1\r\nexport EXPORTED="a b"\r\n',
    'app/.env.local': 'LOCAL=1',
    'app/.env.example': 'EXAMPLE=1',
    'app/config/production.env': 'NESTED=1',
    'app/api/.env/pyvenv.cfg': 'VIRTUAL_ENVIRONMENT=1',
    'app/node_modules/a/.env': 'DEPENDENCY=1',
  });
  const variables = findEnvDirectories(scratch.path('app')).flatMap(readEnvFiles);
  expect(Object.fromEntries(variables)).toEqual({ TOP: '1', EXPORTED: 'a b', LOCAL: '1', NESTED: '1' });
});

test.each([
  ['SERVICE_TOKEN=§ agent', 'SERVICE_TOKEN'],
  ["env MAILGUN_KEY='§' agent", 'MAILGUN_KEY'],
  ['agent --key §', 'GOALSEAL_AGENT_SECRET'],
  ['agent --api-key="§" --model small', 'GOALSEAL_AGENT_SECRET'],
  ['agent -H "Authorization: Bearer §"', 'GOALSEAL_AGENT_SECRET'],
  ['agent https://me:§@llm.internal', 'GOALSEAL_AGENT_SECRET'],
])('the agent command %s is stored without its secret, and restored from %s', (template, name) => {
  const { env } = createHome();
  const original = template.replace('§', SECRET);
  const { command, secrets } = maskCommandSecrets(original, env);
  expect([command, secrets]).toEqual([template.replace('§', `[redacted value of ${name}]`), [SECRET]]);
  expect(maskCommandSecrets(command, env).command).toBe(command);
  expect(restoreCommandSecrets(command, { [name]: SECRET })).toBe(original);
  expect(() => restoreCommandSecrets(command, {})).toThrow('held a secret');
});

test.each([
  'API_TOKEN=$API_TOKEN agent --api-key "$(pass show llm)"',
  `agent --session ${SECRET} --max-tokens 200000 --ssh-key ~/.ssh/id_ed25519`,
  'OPENAI_API_KEY=none agent',
])('the agent command %s is stored as it is', (command) => {
  expect(maskCommandSecrets(command, createHome().env)).toEqual({ command, secrets: [] });
});
