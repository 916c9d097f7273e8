/** Something new that was observed. */
export interface Signal {
  /** Short, so that a model can cite it. Unique in its goal or series, and never reused. */
  id: string;
  title: string;
  text: string;
  /** When it was written, where the source says so. */
  time: number | null;
  digest: string;
  origins: { source: string; where: string }[];
}

/** One thing that a source showed, which may or may not be new. */
export interface Sighting extends Omit<Signal, 'id' | 'origins'> {
  /** An item is new once. A state is new whenever it differs from its last reading. */
  kind: 'item' | 'state';
  source: string;
  /** What the source knows it by. */
  key: string;
  /** Names by which another source may know the same thing. */
  aliases: string[];
  where: string;
  /** How many secrets and injection attempts the guard took out. */
  guarded?: { redacted: number; withheld: number };
}

/** Every state that a source has now, read or not. One that it had before and does not list is gone. */
export interface Listing {
  kind: 'listing';
  source: string;
  /** How its keys start. Other states were read before an amendment, and their absence is no news. */
  prefix: string;
  keys: string[];
}

export type Reading = Sighting | Listing;

/** What could not be observed, and why. */
export interface Gap {
  source: string;
  problem: string;
}
