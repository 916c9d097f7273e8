import type { Author } from '../../goal/views/preview-words.ts';
import { listCommittedChanges, readReflogSince } from '../../workspace/reflog.ts';
import type { Goal } from '../goal.ts';
import { type Attribution, attributeTurn, findClosingSnapshot } from './attribute-turn.ts';

/** A change of the files, from one snapshot to another. */
interface SnapshotRange {
  from: string;
  to: string;
}

/** Who changed what in a stretch of a goal's history. */
export class Authorship {
  /** The changes that `rewind` keeps, oldest first. */
  readonly userEdits: SnapshotRange[] = [];
  /** Paths that both the user and the agent may have changed within a turn. */
  readonly contestedPaths = new Set<string>();
  readonly #agentPaths = new Set<string>();
  readonly #unknownPaths = new Set<string>();
  readonly #agentReflogEntries = new Set<string>();
  #reflogStart: string | undefined;

  /** Whether a turn changed files before goalseal recorded who did. */
  #hasUnattributedTurn = false;

  /** Reads the events after `afterSeq`, and up to `lastSeq`. */
  constructor(
    private readonly goal: Goal,
    afterSeq: number,
    lastSeq = Infinity,
  ) {
    const { chain } = goal;
    const turns = chain.since(afterSeq, 'turn_finished').map(({ seq, result }) => ({ seq, ...result }));
    const events = [...chain.since(afterSeq, 'edited'), ...chain.since(afterSeq, 'session_worked'), ...turns];
    for (const event of events.filter(({ seq }) => seq <= lastSeq).sort((a, b) => a.seq - b.seq)) {
      if ('from' in event) this.userEdits.push(event);
      else if (event.attribution) this.#addTurn(goal.document<Attribution>(event.attribution));
      else this.#hasUnattributedTurn ||= event.changed.total > 0;
    }
  }

  #addTurn({ keptEdit, agent, unknown, contested, reflog }: Attribution): void {
    if (keptEdit) this.userEdits.push(keptEdit);
    for (const path of agent) this.#agentPaths.add(path);
    for (const path of [...unknown, ...contested]) this.#unknownPaths.add(path);
    for (const path of contested) this.contestedPaths.add(path);
    for (const cursor of reflog?.agent ?? []) this.#agentReflogEntries.add(cursor);
    this.#reflogStart ??= reflog?.start;
  }

  /** For a path that not only the user changed. What a check wrote, or anyone while it ran, is in no turn. */
  getAuthor(path: string): Author {
    return this.#agentPaths.has(path) && !this.#unknownPaths.has(path) ? 'agent' : 'unknown';
  }

  get hasAgentChanges(): boolean {
    return this.#agentPaths.size + this.#unknownPaths.size > 0;
  }

  /** The paths that only the user changed. */
  async listUserPaths(): Promise<Set<string>> {
    const paths = new Set<string>();
    for (const { from, to } of this.#hasUnattributedTurn ? [] : this.userEdits) {
      for (const { path } of await this.goal.snapshots.store.changes(from, to)) {
        if (!this.#agentPaths.has(path) && !this.#unknownPaths.has(path)) paths.add(path);
      }
    }
    return paths;
  }

  /** Adds the changes since the last event, up to the snapshot `current`. A turn may be open. */
  async addUnrecorded(current: string): Promise<void> {
    const { goal } = this;
    const { effects, snapshot, session, standing } = goal.state;
    if (current === snapshot) return;
    const turnId = effects[0]?.id ?? (session && standing.status === 'running' ? '' : null);
    const turnEnd = turnId === null ? snapshot : (findClosingSnapshot(goal, turnId) ?? current);
    if (turnId !== null) this.#addTurn(await attributeTurn(goal, { turnId, from: snapshot, to: turnEnd }, current));
    this.userEdits.push({ from: turnEnd, to: current });
  }

  /** The object that the user last committed for each path, since the first turn began. */
  async readCommittedObjects(): Promise<Map<string, string | undefined>> {
    const { root } = this.goal;
    const entries = this.#reflogStart === undefined ? [] : await readReflogSince(root, this.#reflogStart);
    const objects = new Map<string, string | undefined>();
    for (const entry of entries) {
      if (!entry.isCommit || this.#agentReflogEntries.has(entry.cursor)) continue;
      for (const { path, after } of await listCommittedChanges(root, entry)) objects.set(path, after?.object);
    }
    return objects;
  }
}
