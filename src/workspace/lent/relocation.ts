import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { literally } from '../../goal/text.ts';
import { realPlace } from './places.ts';
import { type Loan, loansOf, projectPathOf } from './walk.ts';

const LONGEST_SHEBANG = 127;

/** Turns mentions of the project into mentions of its copy. */
export class Relocation {
  readonly #loans: Loan[];
  readonly #moves = new Map<string, string>();
  readonly #mention: RegExp;

  constructor(
    readonly root: string,
    readonly copy: string,
    lent: readonly string[],
  ) {
    this.#loans = loansOf(root, lent);
    for (const { path, place } of [
      ...[root, realpathSync.native(root)].map((place) => ({ path: '', place })),
      ...this.#loans,
    ]) {
      // Windows paths also appear with forward slashes, and escaped in source code.
      for (const slash of ['/', '\\\\', '\\']) {
        this.#moves.set(resolve(place).replaceAll('\\', slash), join(copy, path).replaceAll('\\', slash));
      }
    }
    // The copy may lie inside the project, and a mention of it needs no moving.
    this.#moves.set(copy, copy);
    const places = [...this.#moves.keys()].sort((a, b) => b.length - a.length);
    this.#mention = new RegExp(`(?<![\\w.-])(?:${places.map(literally).join('|')})(?=$|[/\\\\:;,'"\\r\\n]| -)`, 'g');
  }

  text(text: string): string {
    return text.replace(this.#mention, (place) => this.#moves.get(place) ?? place);
  }

  /** A shebang cannot hold a space or a long path, so those get a header that both sh and Python can read. */
  script(text: string): string {
    const moved = this.text(text);
    const [line, python = '', options] = moved.match(/^#!(.*\/(?:python|pypy)[\d.]*)( -.*)?\n/) ?? [];
    if (!line || !python.startsWith(this.copy) || (!python.includes(' ') && line.length <= LONGEST_SHEBANG))
      return moved;
    const quoted = python.replace(/["$`\\]/g, '\\$&');
    return `#!/bin/sh\n'''exec' "${quoted}"${options ?? ''} "$0" "$@"\n' '''\n${moved.slice(line.length)}`;
  }

  /** What the copy of a link points at. A link that leaves the project and comes back is followed to its end. */
  linkTarget({ path, place }: Loan): string {
    const target = resolve(realpathSync.native(dirname(place)), readlinkSync(place));
    const inRealFolder = join(realPlace(dirname(target)) ?? dirname(target), basename(target));
    for (const candidate of [target, inRealFolder, realPlace(target) ?? target]) {
      const inside = projectPathOf(this.root, this.#loans, candidate);
      if (inside !== null) return relative(dirname(join(this.copy, path)), join(this.copy, inside)) || '.';
    }
    return target;
  }
}
