import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { quoted } from '../../process/quote.ts';
import channel from './injected/channel.text.cjs';
import shim from './injected/shim.text.sh';

/** The files and variables that make runners report to a scratch folder. Nothing is written until a runner asks. */
export class Injection {
  readonly env: NodeJS.ProcessEnv;
  readonly #written = new Set<string>();

  constructor(
    private readonly scratch: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.env = { ...env };
  }

  /** Returns the file's path. */
  write(name: string, text: string): string {
    // Injected code compares this with its own folder, which Node gives with links resolved.
    if (this.#written.size === 0) this.env.GOALSEAL_TESTS = realpathSync.native(this.scratch);
    const path = join(this.env.GOALSEAL_TESTS as string, name);
    if (this.#written.has(name)) return path;
    this.#written.add(name);
    if (name.includes('/')) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
    return path;
  }

  /** Writes a Node script, with the module that it reports through. */
  writeScript(name: string, text: string): string {
    this.write('channel.text.cjs', channel);
    return this.write(`${name}.text.cjs`, text);
  }

  /** Writes a shell script that runs `command`, for a setting that takes a program but no arguments. */
  writeLauncher(name: string, command: readonly string[]): string {
    return this.write(name, `#!/bin/sh\nexec ${quoted(command)} "$@"\n`);
  }

  append(variable: string, value: string, separator: string): void {
    this.env[variable] = this.env[variable] ? this.env[variable] + separator + value : value;
  }

  /**
   * Appends to a variable that scripts often overwrite, as in `PYTHONPATH=src pytest`.
   * A stand-in on PATH for each of `programs` puts the value back.
   */
  appendFirmly(variable: string, value: string, separator: string, programs: readonly string[]): void {
    this.append(variable, value, separator);
    if (process.platform === 'win32') return;
    const folders = this.env.PATH?.split(delimiter) ?? [];
    for (const program of programs.filter((name) => folders.some((folder) => existsSync(join(folder, name))))) {
      const settings = Object.entries({ program, value, separator, home: this.env.GOALSEAL_TESTS as string });
      const head = settings.map(([name, word]) => `goalseal_${name}=${quoted([word])}`).join('\n');
      const bin = dirname(this.write(`bin/${program}`, `#!/bin/sh\n${head}\n${shim.replaceAll('VARIABLE', variable)}`));
      if (folders[0] !== bin) this.env.PATH = [bin, ...folders].join(delimiter);
    }
  }
}
