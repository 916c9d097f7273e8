import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findIdNumbers } from '../../src/guard/personal.ts';
import { refusalOf } from '../../src/guard/refuse.ts';
import { findSecrets, redact } from '../../src/guard/secrets.ts';
import { holds } from '../support/property.ts';
import { fake, noise } from '../support/secrets.ts';

const ISSUED = [
  fake.githubToken,
  `github_pat_${noise(60)}`,
  `AKIA${noise(16).toUpperCase()}`,
  `glpat-${noise(20)}`,
  `xoxb-${noise(40)}`,
  `AIza${noise(35)}`,
  `sk_live_${noise(24)}`,
  `sk-ant-api03-${noise(70)}`,
  `sk-${noise(48)}`,
  `npm_${noise(36)}`,
  `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`,
];

test('a key with a known prefix goes, wherever it stands, and all around it stays', () => {
  const around = fc.constantFrom(
    ['', ''],
    [' ', '\r\n'],
    ['"', '"'],
    ['?k=', '&'],
    ['a\\n', '\\n'],
    ['a%3D', '%26'],
    ['é(', ')'],
  );
  holds(
    fc.property(fc.constantFrom(...ISSUED), around, fc.lorem(), (key, [before, after], prose) => {
      const result = redact(`${prose} ${before}${key}${after} ${prose}`);
      expect(result.replace(/\[redacted [\w ]+\]/, '*')).toBe(`${prose} ${before}*${after} ${prose}`);
      expect(redact(result)).toBe(result);
    }),
  );
});

test.each([
  'postgres://app:§@db.internal/app',
  'DB_PASSWORD=§',
  '{"password": "§"}',
  '{\\"password\\":\\"§\\"}',
  'The password is §',
  'mysql --password §',
  'api_key: §',
  'client_secret = "§"',
  'https://example.com/feed?token=§&page=2',
  'Authorization: Bearer §',
])('%s loses its value', (line) => {
  expect(redact(line.replace('§', noise(24))).replace(/\[redacted \w+\]/, '§')).toBe(line);
});

test.each([';', '&', ',', '<', '('])('a password with %s in it goes whole', (symbol) => {
  const password = `${noise(4)}${symbol}${noise(8, 'rest')}`;
  expect(redact(`password: "${password}"`)).toBe('password: "[redacted password]"');
  expect(redact(`DB_PASSWORD=${password}`)).toBe('DB_PASSWORD=[redacted password]');
});

test('a private key goes whole: in JSON, with CRLF, and with either end cut off', () => {
  const key = fake.privateKey();
  const lines = key.split('\n');
  for (const form of [
    key,
    JSON.stringify(key).slice(1, -1),
    lines.join('\r\n'),
    lines.slice(0, -1).join('\n'),
    lines.slice(2).join('\n'),
  ]) {
    expect(redact(`key:\n${form} (end)`)).toBe('key:\n[redacted private key] (end)');
  }
});

test('the value of a secret variable goes, whatever its shape, unless it is a common word', () => {
  const env = { DEPLOY_TOKEN: noise(10), DB_PASSWORD: 'postgres', EDITOR: 'a-long-editor-name' };
  expect(redact(`${noise(10)} postgres a-long-editor-name`, env)).toBe(
    '[redacted value of DEPLOY_TOKEN] postgres a-long-editor-name',
  );
});

test.each([
  'The password is required, and a password: at least 12 characters.',
  'password = process.env.DB_PASSWORD2',
  'curl -H "Authorization: Bearer $API_TOKEN" https://user:$PASSWORD@example.com',
  'api_key: YOUR_API_KEY_123',
  'token: readTokenV2(request)',
  'max_tokens: 2000000000000',
  'git checkout sk-add-the-second-fare-zone-v2',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b at http://localhost:3000/@vite',
  'Parse files that start with -----BEGIN PRIVATE KEY----- and end alike.',
  'Bearer authentication is used.',
])('%s holds no secret', (text) => expect(findSecrets(text)).toEqual([]));

test.each([
  [`Her number is ${fake.ssn}.`, 'US Social Security number'],
  [`SSN: ${fake.ssn.replaceAll('-', '')}`, 'government ID number'],
  [`Passport no. X${1234567}`, 'government ID number'],
  [['AB', 12, 34, 56, 'C'].join(' '), 'UK National Insurance number'],
  [`${[111, 444, 777].join('.')}-35`, 'Brazilian CPF'],
  [`110105${19491231}002X`, 'Chinese resident ID'],
  [`${12345678}Z`, 'Spanish DNI'],
])('%s is an ID number', (text, kind) => expect(findIdNumbers(text)).toMatchObject([{ kind }]));

test.each([
  '2026-12-01',
  'call 415-555-0100',
  'part 12-219-09-9999-4',
  '111.444.777-36',
  '12345678A',
  'passport 0.7.0',
  'Social Security 2020-2025',
])('%s is no ID number', (text) => expect(findIdNumbers(text)).toEqual([]));

test('a refusal says what and where, never the value, and options switch it off', () => {
  const text = `A note.\nUse ${fake.githubToken.replace('_', '_\u200b')}`;
  const refusal = refusalOf(text, { what: 'The note' }, { GOALSEAL_GUARD: 'of' });
  expect(refusal?.message).toBe('The note holds a secret, so it was not stored: GitHub token on line 2.');
  expect(refusalOf(text, { what: 'The note' }, { GOALSEAL_GUARD: 'OFF' })).toBeNull();

  const dossier = { what: 'The dossier', personal: true };
  expect(refusalOf(fake.ssn, { what: 'The note' }, {})).toBeNull();
  expect(refusalOf(fake.ssn, dossier, {})?.message).toMatch(/: US Social Security number on line 1\.$/);
  expect(refusalOf(fake.ssn, dossier, { GOALSEAL_GUARD_PERSONAL: 'off' })).toBeNull();
});

test('a key that starts with a slash goes, and the path of a key file stays', () => {
  const key = `/${'k3Jd9/Qx7+Lm2'.repeat(3)}`;
  expect(redact(`said ${key}`, { AWS_SECRET_ACCESS_KEY: key })).toBe('said [redacted value of AWS_SECRET_ACCESS_KEY]');
  expect(redact(`aws_secret_access_key = ${key}`)).toBe('aws_secret_access_key = [redacted token]');
  const path = '/run/secrets/key1.pem';
  expect(redact(`private_key = ${path}`, { PRIVATE_KEY: path })).toBe(`private_key = ${path}`);
});

test('of the 23 letters that can end a Spanish ID number, exactly one makes it one', () => {
  holds(
    fc.property(fc.stringMatching(/^[\dXYZ]\d{7}$/), fc.lorem(), (digits, prose) => {
      const found = [...'TRWAGMYFPDXBNJZSQVHLCKE'].flatMap((letter) => findIdNumbers(`${prose} (${digits}${letter})`));
      expect(found).toEqual([{ kind: 'Spanish DNI', start: prose.length + 2, end: prose.length + 11 }]);
    }),
    50,
  );
});
