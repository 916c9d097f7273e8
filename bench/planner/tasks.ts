import type { Action, Task } from '../../src/planner/task.ts';

/** Whole numbers below `limit`, the same for the same seed. */
export function dice(seed: number) {
  let state = seed;
  return (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / (2 ** 32 / limit));
  };
}

const named = (prefix: string, count: number) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);
const pairs = (items: string[]) => items.flatMap((a) => items.filter((b) => b !== a).map((b) => [a, b] as const));

/** An action that uses up `takes`, and leaves `keeps` as it is. */
function swap(id: string, takes: string[], gives: string[], keeps: string[] = []): Action {
  return { id, needs: [...keeps, ...takes], gives, removes: takes };
}

const travel = (who: string, places: string[]) =>
  pairs(places).map(([from, to]) => swap(`move-${who}-${from}-${to}`, [`${who}-at-${from}`], [`${who}-at-${to}`]));

/** A robot with two hands carries balls to the other room. */
export function gripper(count: number): Task {
  const balls = named('ball', count);
  const actions = travel('robot', ['a', 'b']);
  for (const ball of balls) {
    for (const room of ['a', 'b']) {
      for (const hand of ['left', 'right']) {
        const [down, held, here] = [
          [`${ball}-at-${room}`, `${hand}-free`],
          [`${ball}-in-${hand}`],
          [`robot-at-${room}`],
        ];
        actions.push(swap(`pick-${ball}-${room}-${hand}`, down, held, here));
        actions.push(swap(`drop-${ball}-${room}-${hand}`, held, down, here));
      }
    }
  }
  const facts = ['robot-at-a', 'left-free', 'right-free', ...balls.map((ball) => `${ball}-at-a`)];
  return { facts, want: balls.map((ball) => `${ball}-at-b`), actions };
}

/** One hand turns random towers into other random towers. */
export function blocks(count: number, seed: number): Task {
  const roll = dice(seed);
  const all = named('b', count);
  const towers = () => {
    const left = [...all];
    const facts: string[] = [];
    for (let below: string | undefined; left.length > 0; ) {
      const [block] = left.splice(roll(left.length), 1);
      facts.push(`${block}-on-${below ?? 'table'}`);
      below = left.length > 0 && roll(5) > 0 ? block : undefined;
      if (!below) facts.push(`${block}-clear`);
    }
    return facts;
  };
  const actions = [...all.map((block) => [block, 'table'] as const), ...pairs(all)].flatMap(([block, base]) => {
    const resting = [`${block}-on-${base}`, `${block}-clear`, 'hand-free'];
    const lifted = [`${block}-held`, ...(base === 'table' ? [] : [`${base}-clear`])];
    return [swap(`lift-${block}-${base}`, resting, lifted), swap(`put-${block}-${base}`, lifted, resting)];
  });
  return { facts: ['hand-free', ...towers()], want: towers().filter((fact) => /-on-b/.test(fact)), actions };
}

/** Parcels go by truck inside a city, and by one plane between cities. */
export function logistics(cities: number, count: number, seed: number): Task {
  const roll = dice(seed);
  const towns = named('c', cities);
  const routes = new Map(towns.map((city) => [`truck-${city}`, [`${city}-port`, `${city}-post`]]));
  const places = [...routes.values()].flat();
  routes.set(
    'plane',
    towns.map((city) => `${city}-port`),
  );
  const parcels = named('p', count);
  const actions = [...routes].flatMap(([vehicle, stops]) => [
    ...travel(vehicle, stops),
    ...parcels.flatMap((parcel) =>
      stops.flatMap((stop) => {
        const [out, inside, here] = [[`${parcel}-at-${stop}`], [`${parcel}-in-${vehicle}`], [`${vehicle}-at-${stop}`]];
        return [
          swap(`load-${parcel}-${vehicle}-${stop}`, out, inside, here),
          swap(`unload-${parcel}-${vehicle}-${stop}`, inside, out, here),
        ];
      }),
    ),
  ]);
  const scattered = () => parcels.map((parcel) => `${parcel}-at-${places[roll(places.length)]}`);
  const parked = [...routes].map(([vehicle, stops]) => `${vehicle}-at-${stops[roll(stops.length)]}`);
  return { facts: [...parked, ...scattered()], want: scattered(), actions };
}

/** One lift serves passengers, with two floors for each of them. */
export function elevator(count: number, seed: number): Task {
  const roll = dice(seed);
  const floors = named('f', count * 2);
  const people = named('p', count);
  const rides = people.flatMap((person) => {
    const from = roll(floors.length);
    const to = (from + 1 + roll(floors.length - 1)) % floors.length;
    return [
      swap(`board-${person}`, [], [`${person}-aboard`], [`lift-at-f${from}`]),
      swap(`leave-${person}`, [`${person}-aboard`], [`${person}-served`], [`lift-at-f${to}`]),
    ];
  });
  const actions = [...travel('lift', floors), ...rides];
  return { facts: ['lift-at-f0'], want: people.map((person) => `${person}-served`), actions };
}

/**
 * Packages that depend on each other, ten actions each. There are two ways to build, three to test and two to
 * publish, and a new version number voids the build.
 */
export function release(actionCount: number, seed: number): Task {
  const roll = dice(seed);
  const packages = named('pkg', actionCount / 10);
  const actions = packages.flatMap((name, index) => {
    const own = (facts: string) => (facts ? facts.split(' ').map((fact) => `${name}-${fact}`) : []);
    const step = (id: string, needs: string, gives: string, cost: number, others: string[] = []): Action => ({
      id: `${id}-${name}`,
      needs: [...own(needs), ...others],
      gives: own(gives),
      cost: cost + roll(cost + 1),
    });
    const upstream = [...new Set(named('', Math.min(index, 2)).map(() => `pkg${roll(index)}-built`))];
    return [
      step('install', '', 'installed', 2),
      { ...step('bump', '', 'versioned', 1), removes: own('built') },
      step('build', 'installed', 'built', 4, upstream),
      step('build-remotely', '', 'built', 8, upstream),
      step('lint', 'installed', 'linted', 2),
      step('unit-test', 'built', 'tested', 4),
      step('full-check', 'built installed', 'tested linted', 6),
      step('test-remotely', 'versioned', 'tested', 7),
      step('publish', 'built tested linted versioned', 'published', 2),
      step('publish-by-hand', 'built tested versioned', 'published', 6),
    ];
  });
  return { facts: [], want: packages.map((name) => `${name}-published`), actions };
}
