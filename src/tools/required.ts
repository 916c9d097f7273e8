import { Refusal } from '../goal/refusal.ts';

/** For an argument that only some of a tool's commands need. */
export function required<Value>(value: Value | undefined, name: string, command: string): Value {
  if (value !== undefined) return value;
  throw new Refusal('bad_input', `${command} needs ${name}.`, 'Add it and call again.');
}
