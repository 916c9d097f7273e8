import fc from 'fast-check';

/** Checks a property from a fixed seed, so that a failure repeats. Set SEED to try another. */
export function holds<Values>(property: fc.IProperty<Values>, numRuns = 200) {
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns });
}
