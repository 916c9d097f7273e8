import type { OwnAgent } from '../agents/agent.ts';
import type { Actor } from '../goal/machine/events.ts';
import { Refusal } from '../goal/refusal.ts';
import { isFinal } from '../goal/state/standing.ts';
import { type GoalState, initialState } from '../goal/state/state.ts';
import { listOf, oneLine } from '../goal/text.ts';
import { Chain } from '../ledger/chain.ts';
import { Database } from '../ledger/database.ts';
import { homeFolder } from '../ledger/home.ts';
import {
  atWork,
  entriesIn,
  entryWithId,
  type GoalEntry,
  hasEntriesIn,
  type Place,
  register,
  relocate,
} from '../ledger/registry.ts';
import { markedGoalId } from '../workspace/goal-folder.ts';
import { refuseToOverwriteNotes } from '../workspace/overwrite.ts';
import { findRoot, folderIdentity, hasGoalFile, namesInGoals } from '../workspace/project.ts';

/** Where a request comes from. */
export interface Caller {
  cwd: string;
  env: NodeJS.ProcessEnv;
  channel: Actor['channel'];
  /** Where the surface knows who is asking. */
  actor?: Actor;
  /** The agent that a program using the library has brought along. */
  ownAgent?: OwnAgent;
}

/** The goals of one folder: those in the ledger, and drafts that so far are only files. Looking creates nothing. */
export class Project {
  readonly home: string;
  readonly root: string;
  readonly #place: Place;
  #database: Database | undefined;
  #chains: Map<string, Chain | null> | undefined;

  /** A process that opens many projects lends them one `database`. */
  constructor(
    readonly caller: Caller,
    database?: Database,
  ) {
    this.#database = database;
    this.home = homeFolder(caller.env);
    const hasLedger = Database.exists(this.home);
    this.root = findRoot(
      caller.cwd,
      (folder) => hasLedger && hasEntriesIn(this.database, folderIdentity(folder) ?? ''),
    );
    this.#place = { root: this.root, folder: folderIdentity(this.root) ?? '' };
  }

  get database(): Database {
    this.#database ??= new Database(this.home);
    return this.#database;
  }

  /** For a caller that outlives its request. */
  close(): void {
    this.#database?.close();
  }

  get slugs(): string[] {
    return [...this.#goals().keys()];
  }

  /** Null for a draft that the ledger has not seen. */
  chainOf(slug: string): Chain | null {
    return this.#goals().get(slug) ?? null;
  }

  stateOf(slug: string): GoalState {
    return this.chainOf(slug)?.state ?? initialState(slug);
  }

  noticeDraft(slug: string): void {
    this.#goals().set(slug, this.chainOf(slug));
  }

  /** Call it when a goal has gained or lost its worktree. */
  reread(): void {
    this.#chains = undefined;
  }

  enrol(slug: string): Chain {
    if (!this.chainOf(slug)) refuseToOverwriteNotes(this.root, slug);
    const chain = this.chainOf(slug) ?? new Chain(this.database, register(this.database, slug, this.#place));
    this.#goals().set(slug, chain);
    return chain;
  }

  /** The goal that was named, or else the only one that can be meant. Open goals that pass `prefer` come first. */
  pick(named: string | undefined, prefer = (state: GoalState): boolean => state.signature !== null): string {
    if (named !== undefined) return this.#resolve(named);
    const states = this.slugs.map((slug) => this.stateOf(slug));
    const open = states.filter(({ standing }) => !isFinal(standing));
    const latest = states.toSorted((a, b) => b.updatedAt - a.updatedAt).slice(0, 1);
    const candidates = [open.filter(prefer), open, latest].find((group) => group.length > 0) ?? [];
    const slugs = candidates.map(({ slug }) => slug);
    if (slugs.length > 1)
      throw new Refusal('bad_input', `Several goals are open: ${listOf(slugs)}.`, 'Name the one that you mean.');
    if (slugs[0] !== undefined) return slugs[0];
    throw new Refusal(
      'not_found',
      `${this.root} has no goal yet.`,
      'Make one: `goalseal start "OBJECTIVE" --check "COMMAND"`.',
    );
  }

  // A shell completes goals/<slug>/goal.yaml, and some file systems change case or accents.
  #resolve(named: string): string {
    const tidy = (name: string): string => name.normalize('NFC').toLowerCase();
    const name = named.replace(/^(?:.*[/\\])?goals[/\\]|[/\\](?:goal\.yaml)?$/g, '');
    const slug = this.#goals().has(name) ? name : this.slugs.find((other) => tidy(other) === tidy(name));
    if (slug !== undefined) return slug;
    const next = this.slugs.length > 0 ? `Its goals are: ${listOf(this.slugs, 10)}.` : 'Make one with `goalseal new`.';
    throw new Refusal('not_found', `${this.root} has no goal named "${oneLine(named, 80)}".`, next);
  }

  #goals(): Map<string, Chain | null> {
    if (this.#chains) return this.#chains;
    const hasLedger = Database.exists(this.home);
    // A move is recorded when it is first seen, or a later copy would pass for the project itself.
    const chainFor = (entry: GoalEntry): Chain => {
      const hasMoved = entry.root !== this.root && entry.folder === this.#place.folder;
      return new Chain(this.database, atWork(hasMoved ? relocate(this.database, entry, this.#place) : entry));
    };
    const chains = new Map<string, Chain | null>();
    for (const entry of hasLedger ? entriesIn(this.database, this.#place.folder) : [])
      chains.set(entry.slug, chainFor(entry));
    for (const slug of namesInGoals(this.root, chains)) {
      if (!hasGoalFile(this.root, slug)) continue;
      const moved = hasLedger ? this.#movedHere(slug) : undefined;
      chains.set(slug, moved ? chainFor(moved) : null);
    }
    this.#chains = chains;
    return chains;
  }

  /** A project that moved to another disk is a new folder. It is no copy if nothing is left where it came from. */
  #movedHere(slug: string): GoalEntry | undefined {
    const entry = entryWithId(this.database, markedGoalId(this.root, slug) ?? '');
    if (entry?.slug !== slug || folderIdentity(entry.root) === entry.folder) return undefined;
    return relocate(this.database, entry, this.#place);
  }
}
