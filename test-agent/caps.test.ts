import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Wallet } from '../src/agents/api/wallet.ts';
import { capped, MODELS, scripted, use } from '../test/agents/scripted-model.ts';
import type { Call } from '../test-hosts/model/server.ts';

/** The dearest answer that a request allows: nearly a token for each byte, and all the output. */
const greedy = ({ body, text }: Call) => ({
  ...use('read', { path: 'a.txt' }),
  usage: { fresh: Math.floor(text.length * 0.8), cached: 0, output: body.max_tokens },
});

test.each([{ tokens: 55_000 }, { microUsd: 500_000 }])('a call that could pass %j is not made', async (caps) => {
  const { server, takeTurn } = await scripted(greedy, { 'a.txt': 'x'.repeat(1500) });
  const { ending, spend } = await takeTurn({}, { allowance: capped(caps) });
  expect(ending).toMatchObject({ kind: 'failed', overBudget: true });
  expect(spend.tokens).toBe(server.tokens);
  expect(server.calls.at(-1)?.body.max_tokens).toBeLessThan(server.calls[0]?.body.max_tokens);
  expect(caps.tokens ? spend.tokens : spend.microUsd).toBeLessThanOrEqual(caps.tokens ?? caps.microUsd);
});

test('however calls overlap and end, what they could have cost stays within both caps', async () => {
  const model = {
    contextTokens: 1e5,
    maxOutputTokens: 4000,
    microUsdOf: ({ input = 0, output = 0 }) => input + 5 * output,
  };
  const call = fc.record({ input: fc.nat(20_000), share: fc.nat(10), delay: fc.nat(5), lost: fc.boolean() });
  const property = fc.asyncProperty(fc.nat(1e5), fc.nat(2e5), fc.array(call), async (tokens, microUsd, calls) => {
    const wallet = new Wallet({ tokens, microUsd }, () => {});
    const billed = { tokens: 0, microUsd: 0 };
    await Promise.allSettled(
      calls.map(async ({ input, share, delay, lost }) => {
        const hold = await wallet.hold(model, input);
        for (let tick = 0; tick < delay; tick++) await null;
        const usage = { input, cacheRead: 0, cacheWrite: 0, output: Math.floor((hold.maxOutputTokens * share) / 10) };
        billed.tokens += usage.input + usage.output;
        billed.microUsd += model.microUsdOf(usage);
        hold.settle(lost ? 'unknown' : usage);
      }),
    );
    return billed.tokens <= tokens && billed.microUsd <= microUsd;
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a price that the user wrote down outranks the table's", async () => {
  const { scratch, home, takeTurn } = await scripted([{ say: 'Finished.' }]);
  const line = `\uFEFF${MODELS.anthropic}:\r\n  usd: { input: 2, output: 10, cache-read: 1 }\r\n`;
  scratch.write({ [join(home, 'models.yaml')]: line });
  expect((await takeTurn()).spend.microUsd).toBe(100 * 2 + 850 * 1 + 50 * 10);
});

test.each([
  [{ model: MODELS.anthropic }, {}, 'needs a cap'],
  [{ model: MODELS.compatible }, { microUsd: 1e6 }, 'No price is known'],
])('%j does not start under %j', async (choice, caps, message) => {
  const { server, takeTurn } = await scripted([]);
  const { ending } = await takeTurn(choice, { allowance: capped(caps) });
  expect([ending, server.calls]).toEqual([{ kind: 'failed', message: expect.stringContaining(message) }, []]);
});

test('a missing model, key, address or sandbox is named', async () => {
  const { scratch, takeTurn } = await scripted([]);
  await expect(takeTurn({ model: undefined })).rejects.toThrow('needs a model');
  await expect(takeTurn({ model: 'constructor/x' })).rejects.toThrow('does not name a provider');
  Object.assign(scratch.env, { OPENAI_API_KEY: ' ', OPENAI_COMPATIBLE_BASE_URL: 'localhost:1', PATH: '' });
  await expect(takeTurn({ model: MODELS.openai })).rejects.toThrow('OPENAI_API_KEY is not set');
  await expect(takeTurn({ model: MODELS.compatible })).rejects.toThrow('not an http or https address');
  if (process.platform !== 'darwin') await expect(takeTurn({ bypass: false })).rejects.toThrow('no sandbox');
});

test('the command needs a cap, halts when the next call could pass it, and reaches done once it is raised', async () => {
  const script = [use('plan', { steps: ['Make a'] }), use('write', { path: 'a', text: '' }), { say: 'Made it.' }];
  const { scratch, server } = await scripted(script);
  const flags = ['--agent', 'api', '--model', MODELS.openai, '--bypass'];
  const goal = { criteria: [{ id: 'made', run: 'test -f a' }] };
  const uncapped = await scratch.json('start', 'Make a', '--check', 'test -f a', '--name', 'goal', '--yes', ...flags);
  expect(uncapped.error.message).toContain('needs a cap');

  await scratch.sign({ ...goal, budget: { usd: 0.001 } });
  expect(await scratch.json('run', ...flags)).toMatchObject({ reason: 'budget', usage: { iterations: 0, usd: 0 } });
  expect(server.calls).toEqual([]);

  await scratch.sign({ ...goal, budget: { usd: 1 } });
  expect(await scratch.json('resume')).toMatchObject({ status: 'done', usage: { tokens: 4000, usd: 0.002925 } });
  expect((await scratch.json('steps', '--goal', 'goal')).steps).toHaveLength(1);
});
