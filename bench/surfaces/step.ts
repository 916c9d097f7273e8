/** One thing that a user does. A list of them is a story that can be told again, with a new `round` each time. */
export interface Step {
  /** Its row in the table. A step without one only prepares the next, off the clock. */
  name?: string;
  run(round: number): unknown;
}

/** The goal with the long history, which every story may look at. */
export const LONG = 'long';

/** A word that the projects hold in names and in text. */
export const WORD = 'parse';

export const TASK = { want: ['b'], actions: [{ id: 'a', gives: ['b'] }] };
