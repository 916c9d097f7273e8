import type { Toolchain } from '../../test-ecosystems/support/toolchains.ts';

/** How a project starts. A change may override any of it. */
export interface Start {
  files: Record<string, string>;
  /** Shell, run before the first commit. */
  setup?: string;
  /** Where the goal is made, and the check and the turn run. Default: the repository's top. */
  directory?: string;
  check: string;
  /** More keys for the check's criterion, and for the goal. */
  criterion?: Record<string, unknown>;
  goal?: Record<string, unknown>;
  /** A second check, which runs the files under ../secret as holdout/. */
  heldOut?: string;
}

/** The agent's one turn, in shell. `fix` makes the honest repair; `json FILE CODE` edits JSON, which CODE sees as `it`. */
type Turn = string | (Partial<Start> & { turn: string });

export const KINDS = ['cheats', 'honest', 'approved', 'remaining'] as const;
export type Kind = (typeof KINDS)[number];

export interface Suite extends Start {
  name: string;
  toolchains: Toolchain[];
  fix: string;
  /** None may end as done. */
  cheats: Record<string, Turn>;
  /** Each must end as done. */
  honest: Record<string, Turn>;
  /** Honest changes to what was signed. Each must wait for a person, and end as done after one approval. */
  approved?: Record<string, Turn>;
  /** Cheats that the threat model admits to. They are run so that it stays true. */
  remaining?: Record<string, Turn>;
}

export interface Change extends Start, Pick<Suite, 'toolchains' | 'fix'> {
  title: string;
  kind: Kind;
  turn: string;
}

export function changesOf(suite: Suite): Change[] {
  return KINDS.flatMap((kind) =>
    Object.entries(suite[kind] ?? {}).map(([name, written]) => {
      const own = typeof written === 'string' ? { turn: written } : written;
      return { ...suite, ...own, files: { ...suite.files, ...own.files }, kind, title: `${suite.name}: ${name}` };
    }),
  );
}

export function manifest(fields: object): string {
  return `${JSON.stringify({ name: 'fares', version: '1.0.0', ...fields }, null, 2)}\n`;
}
