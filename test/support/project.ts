import { onTestFinished } from 'vitest';
import { type Files, Scratch } from './scratch.ts';

/** A scratch project that is removed when the test ends. */
export function project(files: Files = {}, programs: string[] = []) {
  const scratch = new Scratch(files, programs);
  onTestFinished(() => scratch.remove());
  return scratch;
}
