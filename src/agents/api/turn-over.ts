import type { TurnEnding } from '../../goal/state/turn.ts';

/** Thrown where an agent cannot go on: it has no model to ask, or no budget to ask with. */
export class TurnOver extends Error {
  constructor(readonly ending: Extract<TurnEnding, { message: string }>) {
    super(ending.message);
  }
}
