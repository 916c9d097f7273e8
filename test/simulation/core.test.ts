import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { decide } from '../../src/goal/machine/decide.ts';
import { foresee } from '../../src/goal/machine/evolve.ts';
import { Refusal } from '../../src/goal/refusal.ts';
import { nameOf, standing } from '../../src/goal/state/standing.ts';
import { initialState } from '../../src/goal/state/state.ts';
import { PERSON } from '../support/story.ts';
import { Auditor } from './auditor.ts';
import { World } from './world.ts';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const HISTORIES = Number(process.env.HISTORIES ?? 1000);
const STEPS = 120;
/** Of the status after each step of seeds 1 to 1000, as goalseal 0.1.0 decided them. Change it only with the rules or the world. */
const RELEASED_STATUS_DIGEST = '4389fce3daa82ac92a3eaeec847165b8b1ac77d78e66039ded111400b6218f86';

/** Plays seeded histories until one breaks a rule. A `flaw` bends the core. */
function simulate({ decide: decideWith = decide, after = (state) => state } = {}, only?: string) {
  const seen = new Set<string>();
  const statusHash = createHash('sha256');
  for (let seed = FIRST_SEED; seed < FIRST_SEED + HISTORIES; seed++) {
    const [world, auditor] = [new World(seed), new Auditor()];
    let state = initialState('goal');
    for (let step = 1, ended = 0; step <= STEPS && ended < 10; step++) {
      const move = world.next(state);
      const decision = decideWith(state, move.command, move);
      const events = decision instanceof Refusal ? [] : decision;
      const next = after(foresee(state, events, move));
      const broken = auditor.audit(state, move, events, next).filter((rule) => rule === (only ?? rule));
      if (broken.length > 0) return { failure: `SEED=${seed}, step ${step} (${move.command.type}): ${broken}`, seen };
      state = next;
      statusHash.update(`${nameOf(state.standing)}\n`);
      ended += Number(['done', 'cancelled'].includes(state.standing.status));
    }
    for (const name of auditor.seen) seen.add(name);
  }
  return { failure: null, seen, statusDigest: statusHash.digest('hex') };
}

test(`no rule breaks in ${HISTORIES} histories, which reach every kind of ending and authority`, { timeout: 0 }, () => {
  const { failure, seen, statusDigest } = simulate();
  expect(failure).toBeNull();
  if (FIRST_SEED === 1 && HISTORIES === 1000) expect(statusDigest).toBe(RELEASED_STATUS_DIGEST);
  const reached =
    'done cancelled paused approval confirmation blocked disputed unknown_effect until budget stalled stopped interrupted scope agent_failed';
  expect([...seen]).toEqual(expect.arrayContaining([...reached.split(' '), 'approval authority', 'grant authority']));
});

const seeing = (bend) => ({
  decide: (state, command, stamp) => decide({ ...state, ...bend(state, command) }, command, stamp),
});
const hearing = (bend) => ({
  decide: (state, command, stamp) => decide(state, { ...command, ...bend(command) }, stamp),
});
const stamping = (bend) => ({
  decide: (state, command, stamp) => decide(state, command, { ...stamp, ...bend(stamp, state) }),
});
const whenReady = (...statuses) =>
  seeing((state) => statuses.includes(state.standing.status) && { standing: standing('ready') });

const FLAWS = {
  'nothing runs unsigned': seeing(
    ({ signature }) => !signature && { standing: standing('ready'), signature: { revision: 0 } },
  ),
  'only a person answers': stamping(({ actor }) => actor.kind === 'agent' && { actor: PERSON }),
  'only the lease holder writes': stamping(({ actor }, { generation }) => ({ actor: { ...actor, generation } })),
  'a stop wins': hearing(({ type }) => type === 'stop' && { type: 'pause' }),
  'only a person lifts a halt': whenReady('halted'),
  'an ending is final': whenReady('done', 'cancelled'),
  'done is proved': seeing(({ terms }) => ({
    terms: { ...terms, criteria: terms.criteria.map((one) => ({ ...one, by: 'runtime' })) },
  })),
  'unknown usage stays unknown': { after: (state) => ({ ...state, usage: { ...state.usage, unknown: [] } }) },
  'usage never falls': { after: (state) => (state.leased ? state : { ...state, usage: { ...state.usage, ms: 0 } }) },
  'the kill switch is clear': hearing(({ killSwitch }) => killSwitch === 'unreadable' && { killSwitch: 'clear' }),
  'the clock has not jumped back': seeing(() => ({ updatedAt: 0 })),
  'there is authority': seeing(({ gate }) => ({
    gate: { ...gate, grants: gate.grants.map((grant) => ({ ...grant, count: 1 })) },
  })),
  'there is budget': seeing(({ usage }) => ({ usage: { ...usage, iterations: usage.iterations - 1 } })),
  'nothing is replayed': seeing(({ gate }) => ({ gate: { ...gate, unsettled: null } })),
  'outward needs are sealed': seeing(({ evidence }) => ({
    evidence: evidence.map((one) => ({ ...one, sealed: true })),
  })),
};

test.each(Object.keys(FLAWS))('a core that forgets that %s is caught', (rule) => {
  expect(simulate(FLAWS[rule], rule).failure).toContain(rule);
});
