import { termsOf } from '../../goal/contract/terms.ts';
import { asRefusal, Refusal } from '../../goal/refusal.ts';
import { type GoalState, initialState } from '../../goal/state/state.ts';
import { cardOf, type GoalCard } from '../../goal/views/card.ts';
import { withDrift } from '../../goal/views/health.ts';
import { Chain } from '../../ledger/chain.ts';
import type { Database } from '../../ledger/database.ts';
import { allLeases } from '../../ledger/leases.ts';
import { allEntries, type Place } from '../../ledger/registry.ts';
import { isAlive, stateNow } from '../../loop/liveness.ts';
import { folderIdentity } from '../../workspace/project.ts';
import { actorOf } from '../actor.ts';
import { loadGoalFile } from '../goal-file.ts';
import { surveyOf } from '../horizon/survey.ts';
import { type Caller, Project } from '../project.ts';
import { type Folder, idOf, lookAt } from './board-folders.ts';
import { wasMasked } from './masking.ts';

/** Drafts, moved folders and dead runners leave no mark in the ledger, so they are looked for this often. */
const SURVEY_MS = 2000;
const DRIFT_MS = 60_000;

export interface BoardCard extends GoalCard {
  /** `<project>/<slug>`. */
  ref: string;
  root: string;
  wasMasked: boolean;
  /** Changes whenever there is something new to show of the goal. */
  version: string;
  /** Why the goal cannot be shown as it is. */
  problem: { code: 'gone' | 'unreadable'; message: string } | null;
}

export interface BoardNews {
  changed: BoardCard[];
  removed: string[];
}

interface Listed {
  place: Place;
  slug: string;
  version: string;
  chain?: Chain;
  state(): GoalState;
}

/** Every goal of every project that this user's ledger knows, and of the one where the caller stands. */
export class Board {
  readonly here: Place & { id: string };
  readonly #database: Database;
  readonly #horizons = new Set<string>();
  #cards = new Map<string, BoardCard>();
  #folders = new Map<string, Folder>();
  #seen = { writes: '', surveyedAt: -Infinity };

  /** Whoever holds the board reads held-out checks' output and answers as the person, so an agent is refused. */
  constructor(private readonly caller: Caller) {
    const project = new Project(caller);
    const { kind, name } = actorOf(project);
    if (kind !== 'person') {
      throw new Refusal(
        'person_only',
        `Only a person can open the dashboard, and this command came from inside an agent (${name}).`,
        'Ask the person to run `goalseal ui` in a terminal of their own.',
      );
    }
    const folder = folderIdentity(project.root) ?? '';
    this.here = { root: project.root, folder, id: idOf(folder) };
    this.#database = project.database;
  }

  get cards(): BoardCard[] {
    return [...this.#cards.values()];
  }

  /** What has changed since the last call. While nothing has, it costs one query. */
  refresh(): BoardNews {
    const writes = this.#database.writes();
    const isSurveyDue = performance.now() - this.#seen.surveyedAt > SURVEY_MS;
    if (writes === this.#seen.writes && !isSurveyDue) return { changed: [], removed: [] };
    if (isSurveyDue) this.#folders.clear();
    const before = this.#cards;
    this.#cards = new Map(
      this.#list()
        .map((listed) => this.#cardFor(listed, before))
        .map((card) => [card.ref, card]),
    );
    this.#seen = { writes, surveyedAt: isSurveyDue ? performance.now() : this.#seen.surveyedAt };
    return {
      changed: this.cards.filter((card) => card !== before.get(card.ref)),
      removed: [...before.keys()].filter((ref) => !this.#cards.has(ref)),
    };
  }

  /** `ref` is a card's, or only the project's part of it. No caller ever names a folder. */
  open(ref: string): { project: Project; slug: string } {
    const [id, slug = ''] = ref.split('/');
    const place = [...this.#folders.values()].find((folder) => folder.id === id);
    if (!place || (slug && !this.#cards.has(ref))) {
      throw new Refusal('not_found', `There is no such ${slug ? 'goal' : 'project'}.`, 'Choose one from the overview.');
    }
    if (folderIdentity(place.root) !== place.folder) {
      throw new Refusal('not_found', goneFrom(place.root), 'If it has moved, run `goalseal list` in its new place.');
    }
    return { project: this.#projectAt(place.root), slug };
  }

  #list(): Listed[] {
    const database = this.#database;
    const leases = new Map(allLeases(database).map((lease) => [lease.key, lease]));
    const entries = allEntries(database);
    const signed = entries.flatMap(({ seq, ...entry }): Listed[] => {
      const lease = leases.get(entry.key);
      const version = `${seq} ${lease?.beat.at} ${isAlive(lease)}`;
      const chain = new Chain(database, entry);
      const state = (): GoalState => stateNow(chain.state, lease);
      return seq === null ? [] : [{ place: entry, slug: entry.slug, version, chain, state }];
    });
    const known = new Set(signed.map(({ place, slug }) => `${place.folder}/${slug}`));
    for (const place of [this.here, ...entries]) {
      const key = keyOf(place);
      if (!this.#folders.has(key)) this.#folders.set(key, lookAt(place, known));
    }
    const drafts = [...this.#folders.values()].flatMap((place) =>
      [...place.drafts]
        .filter(([slug]) => !known.has(`${place.folder}/${slug}`))
        .map(([slug, version]) => ({ place, slug, version, state: (): GoalState => draftState(place.root, slug) })),
    );
    return [...signed, ...drafts];
  }

  #cardFor({ place, slug, chain, state, ...listed }: Listed, before: Map<string, BoardCard>): BoardCard {
    const { id, root, isThere } = this.#folders.get(keyOf(place)) as Folder;
    const ref = `${id}/${slug}`;
    // Drift comes with time alone, so a horizon's card does not keep.
    const version = `${listed.version} ${isThere} ${this.#horizons.has(ref) && Math.floor(Date.now() / DRIFT_MS)}`;
    const old = before.get(ref);
    if (old?.version === version && old.root === root) return old;
    try {
      const now = state();
      const card = { ...cardOf(now), ref, root, version, wasMasked: wasMasked(chain, now) };
      if (!isThere) return { ...card, problem: { code: 'gone', message: goneFrom(root) } };
      if (now.horizon) this.#horizons.add(ref);
      const horizon = now.horizon && surveyOf(this.#projectAt(root), slug);
      return { ...card, health: withDrift(card.health, horizon?.drift), problem: null };
    } catch (error) {
      const problem = { code: 'unreadable', message: asRefusal(error).message } as const;
      return { ...cardOf(initialState(slug)), ref, root, version, wasMasked: false, problem };
    }
  }

  #projectAt(root: string): Project {
    return new Project({ ...this.caller, cwd: root }, this.#database);
  }
}

function draftState(root: string, slug: string): GoalState {
  return { ...initialState(slug), terms: termsOf(loadGoalFile(root, slug).contract) };
}

const keyOf = ({ folder, root }: Place): string => `${folder} ${root}`;
const goneFrom = (root: string): string => `Its project is no longer at ${root}.`;
