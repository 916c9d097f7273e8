import { expect, test } from 'vitest';
import { viewOf } from '../../src/goal/views/view.ts';
import { after, iteration, running } from '../support/story.ts';

test('a cut turn makes the totals unknown, and what was measured stays as a lower bound', () => {
  const whole = after(running(), ...iteration({ spend: { tokens: 1000, microUsd: 250_000 } }));
  expect(viewOf(whole).usage).toMatchObject({ tokens: 1000, usd: 0.25, atLeast: { tokens: 1000, usd: 0.25 } });

  const spend = { tokens: 500, microUsd: null, partial: true };
  const cut = after(whole, ...iteration({ ending: { kind: 'cut' }, spend }));
  expect(viewOf(cut).usage).toMatchObject({ tokens: null, usd: null, atLeast: { tokens: 1500, usd: 0.25 } });
});
