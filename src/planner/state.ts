/** The facts that hold, one bit each. */
export type State = Int32Array;

export function emptyState(factCount: number): State {
  return new Int32Array((factCount + 31) >> 5);
}

export function has(state: State, fact: number): boolean {
  return (state[fact >> 5]! & (1 << fact)) !== 0;
}

export function add(state: State, fact: number): void {
  state[fact >> 5]! |= 1 << fact;
}

export function remove(state: State, fact: number): void {
  state[fact >> 5]! &= ~(1 << fact);
}

export function hasAll(state: State, facts: readonly number[]): boolean {
  for (let i = 0; i < facts.length; i++) if (!has(state, facts[i]!)) return false;
  return true;
}
