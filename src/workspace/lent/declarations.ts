import { groupBy } from '../../goal/group-by.ts';

/** Reads a project file, either as signed or as it is now. Null is "no such file". */
export type Texts = (path: string) => Promise<string | null>;

/** One lockfile entry. */
export interface Pin {
  name: string;
  version?: string | undefined;
  /** Where it is installed, if the lockfile says. */
  folder?: string;
  /** Whatever fixes its content: a checksum, an address, a patch. */
  source: string;
}

/** What a project asks for at one time. */
export interface Declared {
  pins: Pin[];
  /** Requirements that no lockfile settles, by the name that they are imported under. */
  wanted: Map<string, string>;
}

export interface Installed {
  /** The name that it is asked for by, which for an alias is not its own. */
  key: string;
  name: string;
  version: string;
  folder: string;
}

/**
 * What may differ from signing: for `redeclared`, its very content; for `movable`, which version is installed;
 * for `fixed`, only that it is installed at all.
 */
export type Standing = 'redeclared' | 'movable' | 'fixed' | 'undeclared';

export const UNDECLARED = 'belongs to no package that a lockfile or manifest declares';

export function unexplained(change: 'added' | 'changed'): string {
  return `${change}, but its lockfile entry did not change`;
}

/** Compares what a project asked for at signing with what it asks for now. */
export class Declarations {
  readonly #pins: Record<'signed' | 'now', Map<string, Pin[]>>;
  readonly #needed: Record<'signed' | 'now' | 'byChanges', Set<string>>;
  readonly #changed: string[];

  constructor(signed: Declared, now: Declared, dependenciesOf: (key: string) => string[]) {
    const withDependencies = (keys: Iterable<string>): Set<string> => {
      const all = new Set(keys);
      for (const key of all) for (const dependency of dependenciesOf(key)) all.add(dependency);
      return all;
    };
    this.#changed = [...now.wanted.keys()].filter((key) => now.wanted.get(key) !== signed.wanted.get(key));
    this.#pins = { signed: groupBy(signed.pins, (pin) => pin.name), now: groupBy(now.pins, (pin) => pin.name) };
    this.#needed = {
      signed: withDependencies(signed.wanted.keys()),
      now: withDependencies(now.wanted.keys()),
      byChanges: withDependencies(this.#changed),
    };
  }

  standing({ key, name, version, folder }: Installed): Standing {
    if (this.#pins.now.has(name)) {
      const matching = (pins: Pin[] = []): Pin[] => pins.filter((pin) => (pin.version ?? version) === version);
      const signed = matching(this.#pins.signed.get(name)).map(({ source }) => source);
      const now = matching(this.#pins.now.get(name)).filter((pin) => (pin.folder ?? folder) === folder);
      if (now.length === 0) return 'undeclared';
      return now.some(({ source }) => !signed.includes(source)) ? 'redeclared' : 'movable';
    }
    if (this.#changed.includes(key)) return 'redeclared';
    if (this.#needed.byChanges.has(key)) return 'movable';
    return this.#needed.now.has(key) ? 'fixed' : 'undeclared';
  }

  wasDeclared({ key, name }: Installed): boolean {
    return this.#pins.signed.has(name) || this.#needed.signed.has(key);
  }
}

/** A missing or broken file declares nothing, so it excuses nothing. */
export function parsed<Result>(text: string | null, parse: (text: string) => Result): Result | undefined {
  try {
    return text === null ? undefined : parse(text);
  } catch {
    return undefined;
  }
}
