import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outwardFacts } from '../../src/goal/contract/facts.ts';
import { holds } from '../support/property.ts';

test('a fact is outward when every giver is, or needs a fact that is', () => {
  const facts = fc.array(fc.constantFrom(...'abcde'), { maxLength: 2 });
  holds(
    fc.property(
      fc.array(fc.record({ id: fc.constant('x'), needs: facts, gives: facts, outward: fc.boolean() })),
      (actions) => {
        const isOutward = (fact: string, way: string[] = []): boolean => {
          const givers = actions.filter(({ gives }) => gives.includes(fact));
          const isGated = ({ outward, needs }) => outward || needs.some((need) => isOutward(need, [...way, fact]));
          return givers.length > 0 && !way.includes(fact) && givers.every(isGated);
        };
        expect([...outwardFacts({ criteria: [], actions })].sort()).toEqual(
          [...'abcde'].filter((fact) => isOutward(fact)),
        );
      },
    ),
  );
});
