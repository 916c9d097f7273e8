import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { win32 } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { slugFrom } from '../../src/goal/slug.ts';
import { Chain } from '../../src/ledger/chain.ts';
import { Database } from '../../src/ledger/database.ts';
import { runtime } from '../../src/loop/runner.ts';
import { LedgerSigner } from '../../src/operations/fleet/ledger-signatures.ts';
import { idOf, ledgerRefOf, readAnswer, readOrder } from '../../src/operations/fleet/order.ts';
import { RemoteLedger, type TrustAnchor } from '../../src/operations/fleet/remote-ledger.ts';
import { toIgnorePattern } from '../../src/operations/fleet/setup-output.ts';
import { project } from '../support/project.ts';
import { holds } from '../support/property.ts';
import { backlog, opened } from './support.ts';

// What needs a Temporal server is in test-fleet/.

const NO_SCREEN = { filterSnapshot: async (snapshot: string) => snapshot, refuseSecrets: async () => {} };

test('without the optional package, the fleet says how to get it', () => {
  const scratch = project();
  const isNeeded = (path: string) => !/grammars|bytecode/.test(path);
  cpSync('dist', scratch.path('../installed/dist'), { recursive: true, filter: isNeeded });
  cpSync('package.json', scratch.path('../installed/package.json'));
  const args = ['../installed/dist/goalseal.cjs', 'fleet', 'status'];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: scratch.root, env: scratch.env });
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('npm ci --prefix fleet')]);
});

test('a ledger travels in pieces, and whoever pushes first shuts the other out', async () => {
  const scratch = await backlog({ a: {} });
  const ledgers = scratch.path('../ledgers.git');
  scratch.git('init', '-q', '--bare', ledgers);
  const order = { slug: 'a', repository: ledgers, ledgers, commit: '0'.repeat(40), prefix: '' };
  const first = opened(scratch).enrol('a');
  const firstLedger = new RemoteLedger(order, first.database, scratch.env);
  await firstLedger.push(first, NO_SCREEN);
  first.execute({ type: 'pause' }, runtime());
  await firstLedger.push(first, NO_SCREEN);
  const piece = JSON.parse(scratch.git('-C', ledgers, 'show', `${firstLedger.tip}:rows.json`));
  expect(piece.tables.events).toHaveLength(1);
  expect(piece.tables.blobs).toBeUndefined();

  const database = new Database(scratch.path('../elsewhere'));
  onTestFinished(() => database.close());
  const secondLedger = new RemoteLedger(order, database, scratch.env);
  const second = new Chain(database, await secondLedger.fetch({ checkpoint: firstLedger.tip }));
  expect(second.head().hash).toBe(first.head().hash);
  await secondLedger.push(second, NO_SCREEN);
  await expect(firstLedger.push(first, NO_SCREEN)).rejects.toThrow('rejected');
});

test('a ledger commit after the checkpoint counts only if a known shift signed its goal, parent and tree', async () => {
  const scratch = await backlog({ a: {} });
  const ledgers = scratch.path('../ledgers.git');
  scratch.git('init', '-q', '--bare', ledgers);
  const remoteGit = (...args: string[]) => scratch.git('-C', ledgers, ...args).trim();
  const order = { slug: 'a', repository: ledgers, ledgers, commit: '0'.repeat(40), prefix: '' };
  const chain = opened(scratch).enrol('a');
  const ledger = new RemoteLedger(order, chain.database, scratch.env);
  await ledger.push(chain, NO_SCREEN);
  const first = ledger.tip;
  chain.execute({ type: 'pause' }, runtime());
  await ledger.push(chain, NO_SCREEN);
  const second = ledger.tip;
  const signers = [new LedgerSigner().publicKey, ledger.signer.publicKey];

  let homeCount = 0;
  const fetchAt = async (tip: string, anchor: TrustAnchor, fetchedOrder = order) => {
    remoteGit('update-ref', ledgerRefOf(fetchedOrder), tip);
    const database = new Database(scratch.path(`../home-${homeCount++}`));
    onTestFinished(() => database.close());
    return new Chain(database, await new RemoteLedger(fetchedOrder, database, scratch.env).fetch(anchor)).head().hash;
  };
  const copySignature = (tree: string, ...parents: string[]) => {
    const message = remoteGit('log', '-1', '--format=%s', second);
    return remoteGit('commit-tree', '-m', message, ...parents.flatMap((parent) => ['-p', parent]), `${tree}^{tree}`);
  };
  const anchor = { checkpoint: first, signers };
  const unsigned = 'no known worker of this goal signed';

  expect(await fetchAt(second, anchor)).toBe(chain.head().hash);
  expect(await fetchAt(second, { checkpoint: '', signers })).toBe(chain.head().hash);
  await expect(fetchAt(second, { checkpoint: first, signers: signers.slice(0, 1) })).rejects.toThrow(unsigned);
  await expect(fetchAt(second, { checkpoint: '' })).rejects.toMatchObject({
    next: expect.stringContaining(`--trust-ledger ${second}`),
  });
  await expect(fetchAt(copySignature(first, first), anchor)).rejects.toThrow(unsigned);
  await expect(fetchAt(copySignature(second, second), anchor)).rejects.toMatchObject({
    next: expect.stringContaining(`Reset the ref to ${second}`),
  });
  await expect(fetchAt(copySignature(second, first, second), anchor)).rejects.toThrow(unsigned);
  await expect(fetchAt(first, { checkpoint: second, signers })).rejects.toThrow('wound back');
  // 0.1.0 signed nothing, and its checkpoint alone vouches for its commits.
  const unsignedTip = remoteGit('commit-tree', '-m', 'paused', '-p', first, `${second}^{tree}`);
  expect(await fetchAt(unsignedTip, { checkpoint: unsignedTip })).toBe(chain.head().hash);
  const otherOrder = { ...order, commit: '1'.repeat(40) };
  await expect(fetchAt(second, { checkpoint: '', signers }, otherOrder)).rejects.toThrow(unsigned);
});

test("the ignore pattern for a set-up's file matches that file and no other", () => {
  const scratch = project();
  scratch.git('init', '-q');
  const name = fc.string({ unit: fc.constantFrom(...'ab*?[]!# -\\'), minLength: 1, maxLength: 4 });
  const names = [...new Set(fc.sample(name, { numRuns: 300, seed: 1 }))];
  const ignored = names.filter((_, index) => index % 2 === 0);
  scratch.write({ '.git/info/exclude': ignored.map(toIgnorePattern).join('\n') });
  const input = [...names, ...names.map((each) => `sub/${each}`)].join('\0');
  const options = { cwd: scratch.root, env: scratch.env, input };
  const { stdout } = spawnSync('git', ['check-ignore', '--no-index', '-z', '--stdin'], options);
  expect(String(stdout).split('\0').slice(0, -1)).toEqual(ignored);
});

const sent = (value: unknown) => ({ text: JSON.stringify(value), signature: '' });

test('an order reads back as it was sent, with an id that can name a ref, and never leads out of its clone', () => {
  const text = fc.string({ unit: 'grapheme' });
  const prefix = fc.string({ unit: fc.constantFrom('a', '..', '/', '\\', 'C:/'), maxLength: 4 });
  holds(
    fc.property(text.map(slugFrom), text, prefix, (slug, repository, prefix) => {
      const order = { slug, repository, ledgers: repository, commit: 'a'.repeat(40), prefix };
      const leaves = win32.isAbsolute(prefix) || prefix.split(/[/\\]/).includes('..');
      if (leaves) expect(() => readOrder(sent(order))).toThrow('cannot read');
      else expect(readOrder(sent(order))).toEqual(order);
      expect(idOf(order)).toMatch(/^[a-z\d]+(-[a-z\d]+)+$/);
    }),
  );
});

test('an answer is read only in the shapes that this version sends', () => {
  const kind = fc.constantFrom('approve', 'settle', 'resume', 'grant');
  holds(
    fc.property(
      fc.record({ kind, happened: fc.boolean(), words: fc.string() }, { requiredKeys: ['kind'] }),
      (reply) => {
        const answer = { id: 'a', head: '', reply: { ...reply } };
        const shape = [reply.kind, ...Object.keys(reply).filter((key) => key !== 'kind')].join(' ');
        if (['approve', 'settle happened', 'resume', 'resume words'].includes(shape))
          expect(readAnswer(sent(answer))).toEqual(answer);
        else expect(() => readAnswer(sent(answer))).toThrow('cannot read');
      },
    ),
  );
});
