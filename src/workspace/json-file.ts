import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeUnder } from './no-links.ts';

/** One JSON value in a file that is replaced atomically. It is written only if it differs from what was last read. */
export class JsonFile<Value> {
  #text = '';

  constructor(
    private readonly directory: string,
    private readonly name: string,
    private readonly initial: Value,
  ) {}

  read(): Value {
    const path = join(this.directory, this.name);
    // A power failure can leave a renamed file empty.
    this.#text = (existsSync(path) && readFileSync(path, 'utf8')) || JSON.stringify(this.initial);
    return JSON.parse(this.#text) as Value;
  }

  write(value: Value): void {
    const text = JSON.stringify(value);
    if (text !== this.#text) writeUnder(this.directory, this.name, text);
    this.#text = text;
  }
}
