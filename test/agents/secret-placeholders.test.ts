import { expect, test } from 'vitest';
import { fake } from '../support/secrets.ts';
import { scripted, use } from './scripted-model.ts';

const DONE = { say: 'Finished.' };
const PASSWORD = "correct$&horse'battery";
const VARIABLE_VALUE = 'only in the environment';

test('the model gets no secret, and the files that it rewrites keep their values', async () => {
  const key = fake.privateKey();
  const files = { '.env': `PORT=1\nSMTP_PASS="${PASSWORD}"\n`, 'deploy.pem': key, notes: VARIABLE_VALUE };
  const { scratch, server, takeTurn } = await scripted([], files);
  scratch.env.SERVICE_SECRET = VARIABLE_VALUE;
  const getPage = (index: number) => server.toolResults[index].replace(/^\d+\t/gm, '');
  const getPlaceholder = () => getPage(0).match(/\[redacted .*\]/)[0];
  const steps = [
    () => use('read', { path: '.env' }),
    () => use('read', { path: 'deploy.pem' }),
    () => use('read', { path: 'deploy.pem', from_line: 3, to_line: 3 }),
    () => use('shell', { command: 'cat .env deploy.pem notes' }),
    () => use('search', { pattern: 'SMTP' }),
    () => use('write', { path: '.env', text: getPage(0).replace('PORT=1', 'PORT=2') }),
    () => use('edit', { path: '.env', old_text: `${getPlaceholder()}"`, new_text: `${getPlaceholder()}" # mail` }),
    () => use('write', { path: 'deploy.pem', text: `# deploy\n${getPage(1)}` }),
    () => use('shell', { command: `echo '${getPlaceholder()}' > .env` }),
    () => use('write', { path: '.env', text: 'SMTP_PASS=[redacted password #0123abcd]' }),
  ];
  server.script = () => steps.shift()?.() ?? DONE;
  await takeTurn();

  const results = server.toolResults;
  for (const secret of [PASSWORD, VARIABLE_VALUE, key.split('\n')[2]]) expect(results.join()).not.toContain(secret);
  expect(results.slice(0, 5)).toEqual(Array(5).fill(expect.stringContaining('[redacted ')));
  expect(results.slice(-2)).toEqual(Array(2).fill(expect.stringContaining('is a placeholder for a secret')));
  expect(scratch.read('.env')).toBe(`PORT=2\nSMTP_PASS="${PASSWORD}" # mail\n`);
  expect(scratch.read('deploy.pem').trimEnd()).toBe(`# deploy\n${key.trimEnd()}`);
});
