import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tagged } from '../src/goal/markup.ts';
import { readResult } from '../src/tools/results/store.ts';
import { MODELS, scripted, use } from '../test/agents/scripted-model.ts';
import type { Call } from '../test-hosts/model/server.ts';
import type { Reply } from '../test-hosts/model/wire.ts';
import { callsAndResults } from './requests.ts';

const CONTEXT_TOKENS = 32_000;
const BYTES_PER_TOKEN = 3.5;
const STEPS = Array.from({ length: 12 }, (_, at) => (at === 6 ? 'Rotate the ledger' : `Do part ${at + 1}`));
const CRITERIA = tagged('criteria', '- fares: `npm test`: NOT MET');

// The other three formats take a shorter run, which is still long enough for two compactions.
test.each([
  [MODELS.anthropic, 200, 6],
  [MODELS.openai, 40, 2],
  [MODELS.google, 40, 2],
  [MODELS.compatible, 40, 2],
])('%s: in %i turns step 7 of 12 is never forgotten, and requests stay bounded', async (model, turns, compactions) => {
  const toMark = [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12];
  const requests: Call[] = [];
  let [turn, summaries] = [0, 0];

  // This model's summaries hold nothing of use, and it passes over step 7 until it is told that the step is open.
  function reply(call: Call): Reply {
    if (call.text.includes('about to be compacted')) return { say: `Summary ${++summaries}.` };
    requests.push(call);
    if (++turn === 1) return use('plan', { steps: STEPS });
    const step = turn % Math.floor(turns / 12) === 0 && toMark.shift();
    if (step) return use('plan', { step, status: 'completed' });
    if (turn < turns)
      return { ...use('read', { path: 'big.txt', from_line: turn, to_line: turn + 49 }), think: 'signed' };
    const isTold = call.text.includes('steps of the plan are still open') && !call.text.includes('12 of 12');
    return isTold ? use('plan', { step: 7, status: 'completed' }) : { say: 'Finished.' };
  }

  const big = Array.from({ length: 300 }, (_, at) => `Line ${at + 1} ${'word '.repeat(20)}`).join('\n');
  const { scratch, server, home, takeTurn } = await scripted(
    (call) => ({
      ...reply(call),
      usage: { fresh: Math.ceil(call.text.length / BYTES_PER_TOKEN), cached: 0, output: 40 },
    }),
    { 'big.txt': big },
  );
  scratch.write({ [join(home, 'models.yaml')]: `${model}: { context: ${CONTEXT_TOKENS} }` });
  const { said, spend } = await takeTurn({ model }, { briefing: `Mend the fares.\n\n${CRITERIA}` });

  expect([said, spend.tokens, requests.length]).toEqual(['Finished.', server.tokens, turns + 2]);
  expect(server.toolResults.at(-1)).toBe('12 of 12 completed.');
  expect(summaries).toBeGreaterThanOrEqual(compactions);
  expect(Math.max(...server.calls.map(({ text }) => text.length))).toBeLessThan(
    (CONTEXT_TOKENS - 8000) * BYTES_PER_TOKEN,
  );
  for (const call of requests.slice(1)) {
    const { calls, results } = callsAndResults(call);
    expect([calls.length > 0, results]).toEqual([true, calls]);
    expect(['Mend the fares.', '7. [pending] Rotate the ledger'].filter((text) => !call.text.includes(text))).toEqual(
      [],
    );
  }

  // Signed reasoning goes back to the provider, but not once what came before it has changed.
  const firstAfter = requests.findIndex(({ text }) => text.includes('Summary 1.'));
  const [before = '', after = ''] = [requests[firstAfter - 1]?.text, requests[firstAfter]?.text];
  if (model === MODELS.anthropic || model === MODELS.openai) {
    expect([before.includes('"signed"'), after.includes('"signed"')]).toEqual([true, false]);
  }
  expect(after.match(/fares: `npm test`/g)).toHaveLength(2);

  // Each stored record names the one before it, back to the first lines that were read.
  let [record, records] = [requests.at(-1)?.text ?? '', 0];
  const idIn = (text: string) => text.match(/with id (\w{16}) has it/)?.[1];
  for (let id = idIn(record); id; id = idIn(record), records++) record = readResult({ home, env: {} }, id);
  expect([records, record.includes('Line 2 word')]).toEqual([summaries, true]);
});
