import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Draft } from './draft.ts';
import type { Installed } from './merge.ts';

/** What goalseal put into one folder. With it, a later version can take out what an earlier one wrote. */
export class InstallRecord {
  readonly #path: string;

  constructor(
    private readonly home: string,
    folder: string,
  ) {
    this.#path = join(home, 'setup', `${hash('sha256', folder).slice(0, 16)}.json`);
  }

  /** Null where there is none, or none that can be read. The wanted pieces then stand in for it. */
  read(): Installed | null {
    try {
      const { pieces, made, blanks } = JSON.parse(readFileSync(this.#path, 'utf8'));
      return { pieces: [...pieces], made: [...made], blanks: { ...blanks } };
    } catch {
      return null;
    }
  }

  get writtenAt(): number | null {
    return existsSync(this.#path) ? statSync(this.#path).mtimeMs : null;
  }

  write(installed: Installed): void {
    if (isDeepStrictEqual(this.read(), installed)) return;
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    const draft = new Draft(this.#path);
    draft.text = JSON.stringify(installed);
    draft.save();
  }

  delete(): void {
    rmSync(this.#path, { force: true });
  }
}
