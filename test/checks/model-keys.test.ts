import { expect, test } from 'vitest';
import { PROVIDERS } from '../../src/agents/api/providers.ts';
import { signingView } from '../../src/cli/views/contract.ts';
import { modelKeysIn } from '../../src/guard/model-keys.ts';
import { direct } from '../support/direct.ts';
import { DONE, FINISH } from '../support/goals.ts';

const KEY = 'a-dummy-key-of-24-chars';

test("every key of the built-in agent counts, and so does a copy, unless it is allowed or a placeholder's", () => {
  const names = Object.values(PROVIDERS).flatMap(({ keyVariables }) => keyVariables);
  expect(modelKeysIn(Object.fromEntries(names.map((name) => [name, 'x'])))).toEqual(names.toSorted());
  const env = { OPENAI_API_KEY: KEY, HEADER: `Bearer ${KEY}`, GROQ_API_KEY: 'test', NODE_ENV: 'test', DB_TOKEN: 'own' };
  expect(modelKeysIn(env)).toEqual(['GROQ_API_KEY', 'HEADER', 'OPENAI_API_KEY']);
  expect(modelKeysIn(env, ['OPENAI_API_KEY'])).toEqual(['GROQ_API_KEY']);
});

test('only the agent has the key, until the goal names it; signing and a failed check say so', async () => {
  const note = (who: string) => `echo "${who} $OPENAI_API_KEY." >> ../seen`;
  const goal = await direct({ criteria: [DONE] });
  goal.scratch.env.OPENAI_API_KEY = KEY;
  const needsKey = { id: 'key', run: 'test -n "$OPENAI_API_KEY" || { echo Set OPENAI_API_KEY; exit 1; }' };
  const contract = {
    criteria: [{ ...DONE, run: `${note('check')}; ${DONE.run}` }, needsKey],
    sources: [{ id: 'look', run: note('source') }],
    budget: { iterations: 1 },
  };
  await goal.sign(contract);
  expect(signingView(goal.shown[1])).toMatch(/Withheld +OPENAI_API_KEY: .* model-keys/);
  const { criteria } = await goal.run(`${note('agent')}; ${FINISH}`);
  expect(criteria[1].summary).toBe('exit 1; it ran without OPENAI_API_KEY: to allow that, sign it under model-keys');
  expect(new Set(goal.log('seen'))).toEqual(new Set(['check .', 'source .', `agent ${KEY}.`]));

  await goal.sign({ ...contract, 'model-keys': ['OPENAI_API_KEY'], budget: { iterations: 2 } });
  expect(signingView(goal.shown[2])).toContain('they get OPENAI_API_KEY');
  expect(await goal.resume()).toMatchObject({ status: 'done' });
});
