import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mail, mbox, watched } from './support.ts';

test('a message is one signal in every kind of mailbox, and stays old when it is marked as read', async () => {
  const message = mail('=?ISO-8859-1?Q?Caf=E9?=', 'From here on, fares rise.', 'Message-ID: <1@example.com>\n');
  const { look, scratch } = watched({
    'Mail/new/1': message,
    'Mail/tmp/2': mail('Half written'),
    'one.eml': `\ufeff${message.replaceAll('\n', '\r\n')}`,
    'all.mbox': mbox(message.replace('From here', '>From here')),
  });
  const sources = ['all.mbox', 'Mail', 'one.eml'].map((mailbox) => ({ mailbox }));
  expect((await look(...sources)).signals).toMatchObject([
    {
      title: 'Café',
      text: 'From: Desk <desk@example.com>\n\nFrom here on, fares rise.',
      time: Date.UTC(2026, 11, 1, 9),
      origins: [{ where: 'all.mbox#1' }, { where: 'Mail/new/1' }, { where: 'one.eml' }],
    },
  ]);
  rmSync(scratch.path('Mail/new/1'));
  scratch.write({ 'Mail/cur/1:2,S': message });
  expect(await look(...sources)).toMatchObject({ fresh: 0, gaps: [] });
});

test('a malformed message spoils only itself, and HTML mail is read as it is shown', async () => {
  const html = mail('Offer', '<p>Seen</p><p hidden>Unseen</p>', 'Content-Type: text/html\n');
  const { look } = watched({ box: mbox(mail('First', 'From now on we meet at 9:30.'), '\x01\x02 no headers', html) });
  const { signals, problems } = await look({ mailbox: 'box' });
  expect(signals.map(({ text }) => text.split('\n').at(-1))).toEqual(['Seen', 'From now on we meet at 9:30.']);
  expect(problems).toEqual([expect.stringMatching(/^box#2 was skipped: the message is malformed/)]);
});
