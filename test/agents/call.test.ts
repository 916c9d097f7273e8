import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callAgent } from '../../src/agents/call.ts';
import { readReport } from '../../src/agents/report.ts';
import { project } from '../support/project.ts';
import { holds } from '../support/property.ts';
import { turnIn } from './support.ts';

const spend = (microUsd: number) => ({ tokens: 10, microUsd });

test('a call is cut once its dollars are spent, and what was metered outranks its report', async () => {
  const seen: boolean[] = [];
  const takeTurn = async ({ env, signal, onSpend }) => {
    writeFileSync(env.GOALSEAL_REPORT, JSON.stringify({ usd: 0, phase: env.GOALSEAL_PHASE }));
    for (const microUsd of [99, 100]) {
      onSpend(spend(microUsd));
      seen.push(signal.aborted);
    }
    return { ending: { kind: 'cut' }, spend: spend(100), said: '' };
  };
  const allowance = { iterations: 1, ms: 60_000, tokens: null, microUsd: 100 };
  const call = { ...turnIn(project()), allowance, phase: 'draft' };

  expect(await callAgent({ agent: { takeTurn }, choice: { name: 'host' } }, call)).toMatchObject({
    spend: spend(100),
    json: { phase: 'draft' },
  });
  expect(seen).toEqual([false, true]);
});

test("a report's keys are read apart, so one that makes no sense spoils no other", () => {
  const path = project().path('report.json');
  const nonsense = fc.constantFrom<unknown>(null, -1, true, [], {}, 'soon', 1e300);
  holds(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 600 }), fc.nat(2), nonsense, (tokens, minutes, which, other) => {
      const spoilt = ['tokens', 'until', 'usd'][which] as string;
      writeFileSync(
        path,
        JSON.stringify({ status: ' Waiting', until: `${minutes}m`, tokens, usd: 2, [spoilt]: other }),
      );
      const { request, spend } = readReport(path, 1000);
      const expected = { tokens, until: 1000 + minutes * 60_000, usd: 2_000_000, [spoilt]: null };
      expect({ tokens: spend.tokens, until: request?.until, usd: spend.microUsd }).toEqual(expected);
    }),
  );
});
