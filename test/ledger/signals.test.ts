import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit, signalById, signalsOf } from '../../src/ledger/signals.ts';
import { watched } from '../sources/support.ts';
import { holds } from '../support/property.ts';

const sighting = (kind, source, key, text = '') => ({
  kind,
  source,
  key,
  aliases: [key],
  where: key,
  title: key,
  text,
  time: null,
  digest: text,
});
const name = fc.constantFrom('a', 'b', 'c');

test('an item is new once, whichever sources show it and when, and keeps them all', () => {
  const { database } = watched();
  let run = 0;
  holds(
    fc.property(fc.array(fc.array(fc.tuple(name, name, name))), (batches) => {
      const stream = `goal-${run++}`;
      const ids = new Map();
      batches.forEach((batch, at) => {
        const expected = [...new Set(batch.map(([, key]) => key))].filter((key) => !ids.has(key));
        const { fresh } = admit(
          database,
          stream,
          `${stream}/${at}`,
          batch.map((seen) => sighting('item', ...seen)),
        );
        const signals = signalsOf(database, `${stream}/${at}`);
        expect([fresh, signals.map(({ title }) => title)]).toEqual([expected.length, expected]);
        for (const { title, id } of signals) ids.set(title, id);
      });
      for (const [key, id] of ids) {
        const sources = new Set(batches.flat().flatMap(([source, seen]) => (seen === key ? [source] : [])));
        expect(signalById(database, stream, id)?.origins.map(({ source }) => source)).toEqual([...sources].sort());
      }
    }),
    40,
  );
});

test('a state is new, under a new id, exactly when it differs from the last reading', () => {
  const { database } = watched();
  let run = 0;
  holds(
    fc.property(fc.array(fc.option(name)), (states) => {
      const stream = `goal-${run++}`;
      const signals = states.flatMap((text, at) => {
        const readings = ['one', 'two'].map((source) =>
          text ? sighting('state', source, 'file', text) : { kind: 'listing', source, prefix: '', keys: [] },
        );
        admit(database, stream, `${stream}/${at}`, readings);
        return signalsOf(database, `${stream}/${at}`);
      });
      expect(signals.map(({ text }) => text || null)).toEqual(
        states.filter((text, at) => text !== (states[at - 1] ?? null)),
      );
      expect(new Set(signals.map(({ id }) => id)).size).toBe(signals.length);
      for (const { origins } of signals) expect(origins).toHaveLength(2);
    }),
    40,
  );
});

test('what a failed transaction admitted is still new afterwards', () => {
  const { database } = watched();
  const take = () => admit(database, 'goal', 'batch', [sighting('item', 'feed', 'a'), sighting('item', 'feed', 'b')]);
  expect(() => database.transaction(() => take() && JSON.parse('{'))).toThrow();
  expect(take()).toEqual({ fresh: 2 });
  expect(signalsOf(database, 'batch', 1)).toMatchObject([{ title: 'a' }]);
});
