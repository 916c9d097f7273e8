import { resolve } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { type Access, resolveAccess, ruleAt } from '../../process/access.ts';
import { realPathOf } from '../../workspace/paths.ts';

/** Where one agent may read and write. Its file tools and its shell's sandbox are held to the same rules. */
export class Authority {
  /** Of two rules for one path, the later counts. */
  constructor(
    readonly root: string,
    readonly rules: () => Access[],
  ) {}

  /** The real path of what a model named. The file tools see only the places that have a rule. */
  toRead(named: string): string {
    const path = this.#resolve(named);
    if (this.#modeOf(path) !== 'hide') return path;
    throw new Refusal('bad_input', `${oneLine(named, 200)} is outside what you may read.`, 'Keep to the project.');
  }

  toWrite(named: string): string {
    const path = this.#resolve(named);
    if (this.#modeOf(path) === 'write' && !/[/\\]\.git(?:[/\\]|$)/i.test(path.slice(this.root.length))) return path;
    const why =
      "It is outside your part of the project, or it is git's, goalseal's, an agent host's or a working sub-agent's.";
    throw new Refusal('bad_input', `You may not write ${oneLine(named, 200)}.`, why);
  }

  #resolve(named: string): string {
    return realPathOf(resolve(this.root, named));
  }

  #modeOf(path: string): Access['mode'] {
    return ruleAt(resolveAccess(this.rules()), path)?.mode ?? 'hide';
  }
}
